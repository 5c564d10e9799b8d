/** Which rows are shown, and in what order. */
import type { Row } from "./run";

export interface View {
  /** A decision, or `all`. */
  decision: string;
  search: string;
  /** `marked`, `unmarked`, `disputed`, `label:NAME`, or `all`. */
  only: string;
  order: string;
}

const searchable = new WeakMap<Row, string>();

/** Letter case and accents do not matter, and neither does the dot on a Turkish i. */
function fold(text: string): string {
  return text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("ı", "i");
}

function contains(row: Row, words: string[]): boolean {
  const text = searchable.get(row) ?? fold(row.post.text);
  searchable.set(row, text);
  return words.every((word) => text.includes(word) || row.post.id.toLowerCase() === word);
}

function passes(row: Row, only: string, isMarked: (row: Row) => boolean): boolean {
  if (only === "marked" || only === "unmarked") return isMarked(row) === (only === "marked");
  if (only === "disputed") return row.truth !== undefined && row.truth !== row.result.label;
  return only === "all" || only === `label:${row.result.label}`;
}

/** The rows that the search and the second filter let through, whatever their decision. */
export function narrow(rows: readonly Row[], view: View, isMarked: (row: Row) => boolean): Row[] {
  const words = fold(view.search).match(/\S+/g);
  return rows.filter((row) => passes(row, view.only, isMarked) && (!words || contains(row, words)));
}

const KEYS: Record<string, (row: Row) => number> = {
  highest: ({ result }) => -result.score,
  lowest: ({ result }) => result.score,
  doubtful: ({ result }) => Math.abs(result.score - 0.5),
};

/** Equal rows stay in the source's order. */
export function rank(rows: readonly Row[], { decision, order }: View): Row[] {
  const ranked = rows.filter(({ result }) => decision === "all" || result.decision === decision);
  const key = KEYS[order];
  return key ? ranked.sort((a, b) => key(a) - key(b)) : ranked;
}

/** `kept` in place and then the rest, so that what the user has passed never moves under them. */
export function after(kept: readonly Row[], ranked: readonly Row[]): Row[] {
  const isKept = new Set(kept);
  return kept.concat(ranked.filter((row) => !isKept.has(row)));
}
