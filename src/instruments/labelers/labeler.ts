import type { Conversation } from "../../transcripts/conversation.ts";
import type { LabelSet, TurnLabels } from "../../transcripts/labels.ts";
import { LABEL_SET_NAMES } from "../../transcripts/labels.ts";
import type { PatientTurn } from "../measurements.ts";

export interface Labeler {
  /** The name in signatures. What a released version gives never changes. */
  version: string;
  labelSets: readonly LabelSet[];
  /** A sentence for a paper's methods, with the figures of docs/model-card.md. */
  accuracy?: string;
  /** For each turn of one conversation. Labels never depend on later turns, so cutting the conversation changes none. */
  label(turns: readonly PatientTurn[]): TurnLabels[];
}

/** The labels that are already in the input. */
export const givenLabeler: Labeler = {
  version: "given",
  labelSets: LABEL_SET_NAMES,
  label: (turns) => turns.map(({ given }) => given),
};

export const noLabeler: Labeler = { version: "none", labelSets: [], label: () => [] };

/** An LLM's name in a signature is `llm:MODEL:HASH`. Its labels are put on the messages before they are measured. */
export function isLlmLabeler(version: string): boolean {
  return version.startsWith("llm:");
}

/** A copy whose patient turns carry `labels`, in order, and no older ones: two labelers' work is never mixed. */
export function relabelled(conversation: Conversation, labels: readonly (TurnLabels | undefined)[]): Conversation {
  let turn = 0;
  const messages = conversation.messages.map(({ role, content }) => ({
    role,
    content,
    ...(role === "patient" && labels[turn++]),
  }));
  return { ...conversation, messages };
}
