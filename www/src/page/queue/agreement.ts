/** How the results compare with the labels in the file. */
import type { ModelInfo } from "../../runtime/types";
import { headlineF1 } from "../table/f1";
import type { Row } from "./run";

export interface Agreement {
  /** Rows whose label the model has. */
  compared: number;
  /** `matrix[file's label][result's label]`, in the model's order. */
  matrix: number[][];
  accuracy: number;
  f1: number;
  /** NaN where there is nothing to divide by. */
  flagPrecision: number;
  flagRecall: number;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export function measureAgreement(info: ModelInfo, rows: readonly Row[]): Agreement {
  const names = info.labels.map(({ name }) => name);
  const matrix = names.map(() => names.map(() => 0));
  let [flagged, suspect, caught] = [0, 0, 0];
  for (const { truth, result } of rows) {
    if (truth === undefined) continue;
    matrix[names.indexOf(truth)]![names.indexOf(result.label)]!++;
    const [isFlagged, isSuspect] = [result.decision === "flag", truth !== info.benign];
    flagged += Number(isFlagged);
    suspect += Number(isSuspect);
    caught += Number(isFlagged && isSuspect);
  }
  const agreed = matrix.map((row, label) => row[label]!);
  const compared = sum(matrix.map(sum));
  return {
    compared,
    matrix,
    accuracy: sum(agreed) / compared,
    f1: headlineF1(matrix, names.indexOf(info.benign)),
    flagPrecision: caught / flagged,
    flagRecall: caught / suspect,
  };
}
