import { PsifiError } from "../../src/io/errors.ts";
import { readSettings } from "../../src/transcripts/read.ts";

const isEmpty = (value) => (typeof value === "object" ? Object.keys(value).length === 0 : !value);
const withoutEmpty = (object) => Object.fromEntries(Object.entries(object).filter(([, value]) => !isEmpty(value)));

/** What reading gives, in the shape of a case's `.expected.json`. */
export async function outcome(folder, name, options = {}) {
  try {
    const settings = await readSettings([`${folder}/${name}`], options);
    const brief = settings.map(({ name, conversations, notes }) => ({
      name,
      conversations: conversations.map(withoutEmpty),
      notes: withoutEmpty({ ...notes, readers: undefined }),
    }));
    return { settings: JSON.parse(JSON.stringify(brief).replaceAll(`${folder}/`, "")) };
  } catch (error) {
    if (!(error instanceof PsifiError)) throw error;
    return { error: error.message.replaceAll(`${folder}/`, "") };
  }
}
