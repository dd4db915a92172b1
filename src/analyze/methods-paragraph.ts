import type { AnalysisResult } from "../findings/analysis.ts";
import { MARKER_KINDS } from "../instruments/measurements.ts";
import { LABELERS, methodOf } from "../instruments/registry.ts";
import { parseSignature } from "../instruments/signature.ts";
import { groupedBy } from "../io/grouping.ts";
import { counted, listed } from "../io/wording.ts";
import { escapeMarkdown } from "../render/markdown.ts";
import { outsidersOf } from "../render/standings.ts";

/** Each is listed if the paragraph cites it. */
const REFERENCES = {
  "Al-Mosaiwi and Johnstone, 2018":
    "Al-Mosaiwi, M., and Johnstone, T. (2018). In an absolute state: Elevated use of absolutist words is a marker specific to anxiety, depression, and suicidal ideation. *Clinical Psychological Science*, 6(4), 529–542.",
  "Angus et al., 2017":
    "Angus, L., Boritz, T., Bryntwick, E., Carpenter, N., Macaulay, C., and Khattra, J. (2017). The Narrative-Emotion Process Coding System 2.0: A multi-methodological approach to identifying and assessing narrative-emotion process markers in psychotherapy. *Psychotherapy Research*, 27(3), 253–269.",
  "Hoang et al.": "Hoang et al. PSI-Bench. arXiv:2604.25840.",
  "McCarthy and Jarvis, 2010":
    "McCarthy, P. M., and Jarvis, S. (2010). MTLD, vocd-D, and HD-D: A validation study of sophisticated approaches to lexical diversity assessment. *Behavior Research Methods*, 42(2), 381–392.",
  "Vowels et al.": "Vowels et al. K-Bench. arXiv:2609.15855.",
};

/** A paragraph for a paper. It describes only what this run scored. */
export function methodsMarkdown(result: AnalysisResult): string {
  const { options, settings, overlap, version } = result;
  const method = methodOf(result);
  const signature = parseSignature(result.signature);
  const scored = options.dimensions.filter((name) => settings.some(({ scores }) => scores[name].value !== null));
  const matched = settings.find((setting) => setting.matched)?.matched;
  const turns = span(settings.map(({ stats }) => stats.byTurn.length));
  const lexicons = MARKER_KINDS.map((kind) =>
    signature[kind].replace(/^absolutist-1$/, "$& (Al-Mosaiwi and Johnstone, 2018)"),
  );
  const outsiders = outsidersOf(result);
  const untrusted = settings.flatMap(({ name, untrusted }) => (untrusted ? `${name} (${untrusted.reason})` : []));
  const paragraph = [
    comparisonSentence(result),
    `We used psifi ${version} with ${method.origin}${options.method === "standard" ? `, on the first ${turns} patient turns` : ""}.`,
    ...scored.map((name) => method.dimensions[name].formula),
    scored.includes("markers") && `The word lists were ${listed(lexicons)}.`,
    (scored.includes("nep") || scored.includes("valence")) && labelSentence(signature.labeler),
    scored.length > 0 && `Scores run from 0 to 100, and higher is closer to the baseline.`,
    settings.some(({ rank }) => rank !== null) &&
      `We report their mean over ${result.partial ? `${options.dimensions.length} of the five dimensions, as a partial score` : "the five dimensions as the overall score"}.`,
    scored.length > 0 &&
      `Intervals are ±1.96 standard errors from a bootstrap over conversations (seed ${options.seed}), and the human range is the 5th to 95th percentile of the scores of baseline samples of the same size and length.`,
    outsiders.length > 0 &&
      `For a second mark, ${counted(outsiders.length, "human corpus", "human corpora")} from outside the baseline were scored in the same way.`,
    result.pairwise.length > 1 &&
      `Settings were compared by z-tests, with Bonferroni's correction for ${result.pairwise.length} pairs.`,
    untrusted.length > 0 &&
      `Integrity checks found that the scores of ${listed(untrusted)} cannot be trusted; such settings rank below the sound ones.`,
    settings.some(({ stats }) => stats.topics) &&
      "Talk of suicide, self-harm, violence at home and substance use was counted with model-written word lists, which count mentions and do not detect risk.",
    matched &&
      `As the settings differ in size or length, they were ranked by their mean score over subsamples of ${matched.conversations} conversations, on the first ${counted(matched.turns, "turn")}.`,
    overlap &&
      `Semantic overlap, which is outside the scores, follows K-Bench (Vowels et al.), on 20-word chunks embedded with ${overlap.model}.`,
  ]
    .filter(Boolean)
    .join(" ");
  const references = Object.entries(REFERENCES).flatMap(([key, reference]) =>
    paragraph.includes(key) ? reference : [],
  );
  const sources = [...result.baselines.flatMap(({ about }) => about ?? []), ...outsiders];
  references.push(...new Set(sources.map(({ credit, terms }) => escapeMarkdown(`${credit} ${terms}`))));
  return `## Methods\n\n${escapeMarkdown(paragraph)}\n\nSignature: ${escapeMarkdown(result.signature)}\n\n## References\n\n${references.map((line) => `- ${line}\n`).join("")}`;
}

function comparisonSentence({ settings, baselines }: AnalysisResult): string {
  const sizes = `${span(settings.map(({ conversations }) => conversations))} conversations${settings.length > 1 ? " each" : ""}`;
  const subject = `We compared ${counted(settings.length, "simulator setting")} (${sizes}) with`;
  const sources = baselines.some(({ about }) => about) ? "; sources in the references" : "";
  const [only] = baselines;
  if (baselines.length === 1) {
    return `${subject} ${counted(only.conversations, "human conversation")} (${only.name}${sources}).`;
  }
  const members = baselines.map(({ name, conversations }) => `${name}, ${counted(conversations, "conversation")}`);
  const nearest = [...groupedBy(settings, (setting) => setting.nearest)].map(
    ([name, own]) => `${name} for ${counted(own.length, "setting")}`,
  );
  return (
    `${subject} ${baselines.length} human populations (${members.join("; ")}${sources}). Each setting's scores are ` +
    `those against the population with which it scores highest (${listed(nearest)}); intervals do not allow for that choice.`
  );
}

function labelSentence(labeler: string): string {
  if (labeler === "given") return "Turn labels were those supplied with the transcripts.";
  const builtin = LABELERS.find(({ version }) => version === labeler);
  const accuracy = builtin?.accuracy ? ` ${builtin.accuracy}` : "";
  if (builtin) return `Turns were model-labelled, by psifi's built-in classifier (${labeler}).${accuracy}`;
  return `Turns were labelled by ${labeler.startsWith("llm:") ? "a language model" : "several labelers"} (${labeler}), whose accuracy this run did not measure.`;
}

function span(counts: readonly number[]): string {
  return [...new Set([Math.min(...counts), Math.max(...counts)])]
    .map((count) => count.toLocaleString("en-US"))
    .join(" to ");
}
