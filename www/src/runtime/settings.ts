/** What results are judged by. A change makes a new object, so workers compare by identity. */
import type { ClaimSet } from "./claims/claim-set";
import type { Correction } from "./types";

export interface Settings {
  threshold?: number | undefined;
  prevalence?: number | undefined;
  candidates?: number | undefined;
  shortcut?: boolean | undefined;
  /** The bundle whose matcher is borrowed. */
  matcher?: Blob | undefined;
  claims?: ClaimSet | undefined;
  /** As JSON. */
  dismissals?: string | undefined;
  corrections?: CorrectionSet | undefined;
}

export interface CorrectionSet {
  examples: readonly Correction[];
  /** Each text's reading, with its length in front, so that no text is encoded twice. */
  readings: ReadonlyMap<string, Uint8Array>;
  /** The examples and their readings as the engine takes them. */
  json: string;
  packed: Uint8Array;
}
