import type { ModelInfo, Reason, Result } from "../../runtime/types";
import { likeliestSuspect } from "../model/model";

const UNREAD: Reason[] = ["empty", "link_only"];
const DOUBTS: Reason[] = ["too_short", "untested_language", "unfamiliar"];

/**
 * A result under the user's threshold in place of the model's. As in the core crate, a doubt holds a
 * post back from `flag` unless a correction got it there.
 */
export function underThreshold(info: ModelInfo, result: Result, threshold: number | undefined): Result {
  const has = (reasons: Reason[]): boolean => result.reasons.some((reason) => reasons.includes(reason));
  if (threshold === undefined) return result;
  if (result.score < threshold)
    return result.decision === "flag" ? { ...result, decision: "review" } : result;
  if (result.decision === "flag" || has(UNREAD)) return result;
  if (has(DOUBTS)) return { ...result, decision: "review" };
  const reasons = result.reasons.filter((reason) => reason !== "uncertain");
  return { ...result, label: likeliestSuspect(info, result), decision: "flag", reasons };
}
