/** How the results compare with the labels in the file. */
import type { ModelInfo } from "../../runtime/types";
import type { Row } from "./run";

export interface Agreement {
  /** Rows whose label the model has. */
  compared: number;
  /** `matrix[file's label][result's label]`, in the model's order. */
  matrix: number[][];
  accuracy: number;
  /** Of the label that is not benign; with several, the mean over all labels that occur. */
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
  const f1s = matrix
    .map((row, label) => (2 * agreed[label]!) / (sum(row) + sum(matrix.map((other) => other[label]!))))
    .filter((f1, label) => !Number.isNaN(f1) && (names.length > 2 || names[label] !== info.benign));
  const compared = sum(matrix.map(sum));
  return {
    compared,
    matrix,
    accuracy: sum(agreed) / compared,
    f1: sum(f1s) / f1s.length,
    flagPrecision: caught / flagged,
    flagRecall: caught / suspect,
  };
}
