import { type Command, InvalidArgumentError, Option } from "commander";
import { PsifiError } from "../io/errors.ts";
import { jsonIn } from "../io/json.ts";

/** The flags behind `ReadOptions`. */
export function withReadOptions(command: Command): Command {
  return command
    .optionsGroup("Reading transcripts:")
    .option("--patient <[name=]role>", "which role is the patient, for all inputs or the one named", repeated)
    .option("--therapist <[name=]role>", "which role is the therapist; the other speaker is the patient", repeated)
    .option("--setting-by <fields>", "split an input into settings by columns, metadata or `folder`", commaList)
    .option("--profile-by <field>", "the field that pairs conversations across runs")
    .option("--skip-invalid", "count bad records and go on")
    .option("--conversation-column <names>", "in a table, the column or columns that name the conversation")
    .option("--speaker-column <name>", "the column that names the speaker")
    .option("--text-column <name>", "the column that holds the words")
    .option("--turn-column <name>", "the column that orders the rows")
    .optionsGroup("Options:");
}

/** The flags that name a command's own LLM. */
export function withLlmOptions(command: Command): Command {
  return command
    .optionsGroup("LLM (the key is read from OPENAI_API_KEY):")
    .option("--model <name>", "the model to ask")
    .option("--base-url <url>", "an OpenAI-compatible server (default: OPENAI_BASE_URL, or OpenAI)")
    .addOption(storedAs("parameters", "--param <key=value>", "a field of every request, such as seed=1", parameter))
    .addOption(storedAs("headers", "--header <name=value>", "an HTTP header, such as Azure's api-key", header))
    .option("--concurrency <n>", "calls in flight at once (default: 8)", wholeNumber(1))
    .option("--timeout <seconds>", "how long one call may take, up to 300 (default: 120)", wholeNumber(1))
    .option("--dry-run", "count the calls and tokens, and send nothing")
    .optionsGroup("Options:");
}

/** The flags behind `MeasureOptions`. */
export function withMeasureOptions(command: Command): Command {
  command
    .optionsGroup("Measuring:")
    .option("--method <name>", "standard (default) or psi-bench")
    .option("--labeler <name>", "builtin (default), llm, given or none")
    .option("--emotion", "have --labeler llm label emotion too")
    .option("--lexicon <kind=file>", "your own absolutist, depressive or nonfluency list", assignments(String))
    .option("--turns <n>", "score the first n patient turns, up to 40 (default: 16)", wholeNumber(1))
    .option("--jobs <n>", "threads to work on (default: one a core, up to 8)", wholeNumber(1));
  return withLlmOptions(withReadOptions(command));
}

/** The flags behind `ScoreOptions`. */
export function withScoreOptions(command: Command): Command {
  command
    .optionsGroup("Scoring:")
    .option("--baseline <name|path>", "the people to compare with; a,b makes a panel (default: people)")
    .option("--quote-baseline", "let findings quote words from your own baseline")
    .option("--dimensions <names>", "only these of nep, valence, diversity, length, markers", commaList)
    .option("--seed <n>", "seeds every resample (default: 0)", wholeNumber(0))
    .option("--note <text>", "recorded in the result");
  return withMeasureOptions(withOwnBaselineOptions(command));
}

/** The flags behind `OwnBaselineOptions`. */
export function withOwnBaselineOptions(command: Command): Command {
  return command
    .option(
      "--baseline-where <field=value>",
      "only those of your own people who have this value",
      assignments(String, true),
    )
    .option("--baseline-closing-turns <n>", "leave this many turns, the goodbyes, off your own people", wholeNumber(0));
}

/** A repeatable flag that is named for one item, and whose library option is named for them all. */
function storedAs<Value>(
  name: string,
  flags: string,
  description: string,
  parse: (text: string, earlier?: Value) => Value,
): Option {
  return Object.assign(new Option(flags, description).argParser(parse), { attributeName: () => name });
}

/** The value is JSON if it can be. Keys are sorted, so that the flags' order changes no name or cache key. */
function parameter(text: string, earlier: Record<string, unknown> = {}): Record<string, unknown> {
  const [, key, value] = text.match(/^\s*([^=\s]+)\s*=(.+)$/s) ?? [];
  if (!key) throw new InvalidArgumentError("It must have the form KEY=VALUE.");
  if (["model", "messages", "stream"].includes(key)) throw new InvalidArgumentError(`psifi sets "${key}" itself.`);
  const json = jsonIn(value);
  if (json === undefined && /^\s*[[{]/.test(value)) {
    throw new InvalidArgumentError(`Its value is not valid JSON. Quote it for the shell: '${key}={"a": 1}'.`);
  }
  const all = Object.entries({ ...earlier, [key]: json === undefined ? value : json });
  return Object.fromEntries(all.sort(([one], [other]) => (one < other ? -1 : 1)));
}

/** `NAME=VALUE`, or `NAME: VALUE` as curl takes it. */
function header(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = text.match(/^\s*([\w-]+)\s*[=:](.*)$/s) ?? [];
  // Commander's own error would print the argument, which may be a key.
  if (!name) throw new PsifiError("--header must have the form NAME=VALUE.");
  return { ...earlier, [name.toLowerCase()]: value.trim() };
}

export function wholeNumber(least: number): (value: string) => number {
  return (value) => {
    if (!/^\d+$/.test(value.trim()) || Number(value) < least) {
      throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
    }
    return Number(value);
  };
}

export function decimal(value: string): number {
  if (value.trim() === "" || !Number.isFinite(Number(value))) throw new InvalidArgumentError("It must be a number.");
  return Number(value);
}

/** `a,b`, or the option given more than once. */
export function commaList(value: string, earlier: string[] = []): string[] {
  const items = value.split(",").map((item) => item.trim());
  return [...earlier, ...items.filter(Boolean)];
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** `KEY=VALUE`, given once for each key. */
export function assignments<Value>(
  parse: (value: string) => Value,
  keepsCase = false,
): (text: string, earlier?: Record<string, Value>) => Record<string, Value> {
  return (text, earlier) => {
    const equals = text.indexOf("=");
    if (equals < 1) throw new InvalidArgumentError("It must have the form NAME=VALUE.");
    const key = text.slice(0, equals).trim();
    return { ...earlier, [keepsCase ? key : key.toLowerCase()]: parse(text.slice(equals + 1)) };
  };
}
