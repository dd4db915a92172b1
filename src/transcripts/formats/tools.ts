import { basename, resolve, sep } from "node:path";
import type { Dialect } from "../batch.ts";
import { asText, type Fields, fieldAt } from "../fields.ts";
import type { RoleRules } from "../roles.ts";
import { veraMhDialect } from "./vera-mh.ts";

type Recogniser = (fields: Fields, path: string, rules: RoleRules) => Dialect | undefined;

const PSI_BENCH_SIMULATORS = /^(eeyore|patient[-_]?psi|roleplay[-_]?doh)$/i;
const PSI_BENCH_DATASETS = /^(esc|hope|annomi)$/i;

function psiBenchRow(fields: Fields): Dialect | undefined {
  const { psi, backend_llm, session_id, dataset } = fields;
  if (!psi || !backend_llm || session_id === undefined) return undefined;
  return {
    format: "PSI-Bench",
    why: 'it has "psi", "backend_llm" and "session_id"',
    patient: ["assistant"],
    profile: [dataset, session_id].map(asText).filter(Boolean).join("/"),
    setting: `${asText(psi)}/${asText(backend_llm)}`,
  };
}

/** Anyone may call a file `session_1.json`, so a simulator or a dataset of PSI-Bench's must be in the path too. */
function psiBenchTree(_fields: Fields, path: string, { patient, therapist }: RoleRules): Dialect | undefined {
  const session_id = /^session_(\d+)\.json(\.gz)?$/.exec(basename(path))?.[1];
  if (!session_id) return undefined;
  const [dataset, backend_llm, psi] = resolve(path).split(sep).reverse().slice(1);
  // `hope` is a common name for a folder, and does not outweigh what the user says.
  const isDenied = therapist.includes("assistant") || (patient.length > 0 && !patient.includes("assistant"));
  if (!PSI_BENCH_SIMULATORS.test(psi) && (isDenied || !PSI_BENCH_DATASETS.test(dataset))) return undefined;
  const fields = { psi, backend_llm, dataset, session_id };
  const dialect = psiBenchRow(fields);
  return dialect && { ...dialect, why: "its path is simulator/model/dataset/session_N.json", fields };
}

function esconv(fields: Fields): Dialect | undefined {
  if (!("emotion_type" in fields && "problem_type" in fields)) return undefined;
  return { format: "ESConv", why: 'it has "emotion_type" and "problem_type"', patient: ["usr", "speaker"] };
}

function mindEval({ member_attributes, member_profile }: Fields): Dialect | undefined {
  const profile = member_attributes ?? member_profile;
  return profile ? { format: "MindEval", why: "it has a member's profile", patient: ["user"], profile } : undefined;
}

function emoAgent(fields: Fields): Dialect | undefined {
  if (!("initial_test_score" in fields || "degree deepen" in fields)) return undefined;
  return { format: "EmoAgent", why: "it has EmoAgent's test scores", patient: ["assistant"] };
}

function patientHub(fields: Fields): Dialect | undefined {
  return "num_turns" in fields && typeof fields.profile === "object"
    ? { format: "PatientHub", why: 'it has a "profile" and "num_turns"' }
    : undefined;
}

function inspect(fields: Fields): Dialect | undefined {
  return "epoch" in fields && "input" in fields
    ? { format: "Inspect", why: 'it is a sample with an "epoch" and an "input"', profile: fields.id }
    : undefined;
}

function promptfoo(fields: Fields): Dialect | undefined {
  if (!("promptIdx" in fields || "testCase" in fields)) return undefined;
  return {
    format: "promptfoo",
    why: "it is a result with a test case",
    profile: fieldAt(fields, "testCase.vars") ?? fields.vars,
  };
}

const RECOGNISERS: Recogniser[] = [
  psiBenchRow,
  psiBenchTree,
  veraMhDialect,
  esconv,
  mindEval,
  emoAgent,
  patientHub,
  inspect,
  promptfoo,
];

export function findDialect(fields: Fields, path: string, rules: RoleRules): Dialect | undefined {
  for (const recognise of RECOGNISERS) {
    const dialect = recognise(fields, path, rules);
    if (dialect) return dialect;
  }
  return undefined;
}
