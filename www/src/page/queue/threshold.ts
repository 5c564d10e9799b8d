import { withThreshold } from "../../element/threshold";
import type { ModelInfo, Result } from "../../runtime/types";
import { likeliestSuspect } from "../model/model";

/**
 * A result under the user's threshold for flagging. From there up the element's rule holds. Below it a
 * post stays worth a look, so that moving the slider never empties that part of the queue.
 */
export function underThreshold(info: ModelInfo, result: Result, threshold: number | undefined): Result {
  if (threshold === undefined) return result;
  if (result.score < threshold)
    return result.decision === "flag" ? { ...result, decision: "review" } : result;
  const moved = withThreshold(result, threshold);
  return moved.decision === "flag" ? { ...moved, label: likeliestSuspect(info, result) } : moved;
}
