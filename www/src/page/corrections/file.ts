/** The corrections file, which `claimsift label --corrections` and `claimsift train` read too. */
import type { Correction, ModelInfo } from "../../runtime/types";
import { findLabel } from "../model/model";
import type { Source } from "../source";
import { runJob } from "../table/job";
import { shorten } from "../wording";
import { isWebLink } from "./link";

export function writeCorrections(corrections: readonly Correction[]): Promise<Blob> {
  const rows = corrections.map(({ text, label, note, link }) => [text, label, note ?? "", link ?? ""]);
  return runJob("writeRows", [["text", "label", "note", "link"], ...rows]);
}

/** Throws at the first row that is no correction for this model. */
export function correctionsIn({ name, header, posts }: Source, info: ModelInfo): Correction[] {
  const column = (wanted: string): number => header.findIndex((name) => name.trim().toLowerCase() === wanted);
  const [noteColumn, linkColumn] = [column("note"), column("link")];
  return posts.map(({ text, label: given, cells }, index) => {
    const refusal = (cause: string): Error => new Error(`${name}, correction ${index + 1}: ${cause}`);
    const label = findLabel(info, given ?? "");
    const link = cells[linkColumn]?.trim() || undefined;
    if (text.trim() === "") throw refusal("it has no text; give it one, or remove the row");
    if (label === undefined) {
      const cause = given ? `the model has no label “${shorten(given, 60)}”` : "it has no label";
      throw refusal(`${cause}; use one of ${info.labels.map(({ name }) => name).join(", ")}`);
    }
    if (link && !isWebLink(link)) throw refusal("its link must start with http:// or https://");
    return { text, label, note: cells[noteColumn]?.trim() || undefined, link };
  });
}
