/** A post's text, with the words that drove its score highlighted. */
import type { Span } from "../../runtime/types";
import { type Child, button, fill, make } from "../dom";

const RIGHT_TO_LEFT = new Set(["ar", "fa", "he", "ur", "yi"]);
const FOLD_CHARACTERS = 900;
const FOLD_LINES = 12;

export function highlight(paragraph: HTMLElement, text: string, spans: readonly Span[]): void {
  const parts: Child[] = [];
  let done = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start < done) continue;
    parts.push(text.slice(done, start), make("mark", {}, text.slice(start, end)));
    done = end;
  }
  fill(paragraph, ...parts, text.slice(done));
}

/** The paragraph, and a button that unfolds it if it is long. */
export function postText(text: string, language: string): [HTMLElement, Child] {
  // "auto" goes by the first letter, which in a reply is that of a Latin handle.
  const dir = RIGHT_TO_LEFT.has(language) ? "rtl" : "auto";
  const paragraph = make("p", { className: "text", dir, lang: language === "und" ? "" : language }, text);
  const isLong = text.length > FOLD_CHARACTERS || text.split("\n").length > FOLD_LINES;
  if (!isLong) return [paragraph, undefined];
  paragraph.classList.add("folded");
  const toggle = button("Show all", "link", () => {
    toggle.textContent = paragraph.classList.toggle("folded") ? "Show all" : "Show less";
  });
  return [paragraph, toggle];
}
