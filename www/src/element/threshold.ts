import { ClaimsiftError, type Decision, type Result } from "../runtime/types";

export function parseThreshold(attribute: string | null): number | undefined {
  if (attribute === null) return undefined;
  const threshold = Number(attribute.trim() || NaN);
  if (threshold >= 0 && threshold <= 1) return threshold;
  throw new ClaimsiftError("input", `the threshold is "${attribute}", and must be from 0 to 1, such as 0.8`);
}

/** The result under a site's own cut. A text that the model cannot vouch for is still never flagged. */
export function withThreshold(result: Result, threshold: number | undefined): Result {
  if (threshold === undefined) return result;
  const reasons = result.reasons.filter((reason) => reason !== "uncertain");
  let decision: Decision = "flag";
  if (result.score < threshold) decision = "pass";
  else if (result.correction && result.decision === "flag") decision = "flag";
  else if (reasons.includes("empty") || reasons.includes("link_only")) decision = "pass";
  else if (reasons.some((reason) => reason !== "correction")) decision = "review";
  return { ...result, decision, reasons };
}
