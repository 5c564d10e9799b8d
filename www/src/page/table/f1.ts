/** The command's F1. It comes from the module that read the file, so it needs no further download. */
import { tableWasm } from "claimsift:page";
import init, { headline_f1 } from "claimsift:table";

let loading: Promise<unknown> | undefined;

/** Must have resolved before `headlineF1` is called. */
export async function loadF1(): Promise<void> {
  await (loading ??= init({ module_or_path: tableWasm })).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
}

/** Of the label that is not benign; with several, macro F1. NaN where only the benign label occurs. */
export function headlineF1(matrix: number[][], benign: number): number {
  return headline_f1(JSON.stringify(matrix), benign) ?? NaN;
}
