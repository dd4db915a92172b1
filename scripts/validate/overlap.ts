/** Prints the figures in docs/overlap.md. It needs @huggingface/transformers, and downloads the model. */
import { analyze } from "../../src/index.ts";
import { markdownTable } from "../../src/render/markdown.ts";
import { seededRandom, shuffle } from "../../src/stats/random.ts";
import { SIMULATORS, transcripts } from "./data.ts";

const people = shuffle(transcripts("esconv"), seededRandom("held out"));
const inputs = [
  { name: "esconv, 60 held out", conversations: people.slice(0, 60) },
  ...SIMULATORS.map((name) => ({ name, conversations: transcripts(name) })),
];
const { overlap } = await analyze(inputs, {
  baseline: { name: "esconv", conversations: people.slice(60) },
  embeddings: "local",
});

const rows = (overlap?.settings ?? []).map((setting) =>
  "reason" in setting
    ? [setting.name, setting.reason]
    : [
        setting.name,
        ...[setting.toHuman, setting.fromHuman, setting.mmd, setting.frechet].map(
          ({ value, human }) => `${value.toFixed(3)} (${human.toFixed(3)})`,
        ),
      ],
);
console.log(markdownTable(["Setting", "To people", "From people", "MMD", "Fréchet"], rows));
