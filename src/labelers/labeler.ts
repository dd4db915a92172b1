import type { ScannedText } from "../text/scan.ts";
import type { Conversation } from "../transcripts/conversation.ts";
import type { TurnLabels } from "../transcripts/labels.ts";

/**
 * Labels a conversation's first patient turns, one result for each of `turns`, which are those turns scanned.
 * A turn's labels never depend on later turns, so cutting a conversation short changes none.
 */
export type Labeler = (turns: readonly ScannedText[], conversation: Conversation) => TurnLabels[];
