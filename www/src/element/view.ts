/** What the element shows. Everything from a text, a model or a correction goes in as text. */
import type { ModelInfo, Result } from "../runtime/types";
import type { Phrase } from "./wording";

export type State =
  { kind: "idle" | "pending" | "error" } | { kind: "result"; result: Result; model: ModelInfo };

type Say = (phrase: Phrase) => string;

const ICONS = { flag: "⚑", review: "?", pass: "✓", unjudged: "–", error: "!", pending: "" };
const PERCENT = new Intl.NumberFormat(undefined, { style: "percent" });

function part(name: string, ...content: (Node | string)[]): HTMLElement {
  const element = document.createElement("span");
  element.setAttribute("part", name);
  element.hidden = content.every((item) => item === "");
  element.append(...content);
  return element;
}

function box(kind: keyof typeof ICONS, say: Say, ...details: HTMLElement[]): HTMLElement {
  const icon = part("icon", ICONS[kind]);
  icon.setAttribute("aria-hidden", "true");
  const element = part(
    `box ${kind}`,
    icon,
    ...[part("message", say(kind)), ...details].flatMap((p) => [p, " "]),
  );
  // Emptying a phrase, as in wording-pass="", hides that kind of result.
  element.hidden = say(kind) === "";
  // Only outcomes are announced, and not the wait after each key.
  if (kind === "pending") element.setAttribute("aria-hidden", "true");
  return element;
}

function note({ correction }: Result, say: Say): HTMLElement {
  const text = document.createElement("bdi");
  text.textContent = correction?.note ?? "";
  if (!correction?.link) return part("note", correction?.note ? text : "");
  // The engine accepts only http and https links.
  const link = Object.assign(document.createElement("a"), { href: correction.link, target: "_blank" });
  link.rel = "noreferrer";
  link.setAttribute("part", "link");
  link.textContent = say("source");
  return part("note", text, " ", link);
}

function resultBox(result: Result, model: ModelInfo, say: Say): HTMLElement {
  const { decision, reasons } = result;
  const why = part("reasons", reasons.map(say).join(" "));
  const isLimited = reasons.some((reason) => ["empty", "too_short", "link_only"].includes(reason));
  if (decision === "pass" && isLimited && !result.correction) return box("unjudged", say, why);
  // With two labels, the decision already says which.
  const isKind = model.labels.length > 2 && result.label !== model.benign;
  const label = isKind ? model.labels.find(({ name }) => name === result.label)?.display : "";
  const score = say("score").replace("{score}", PERCENT.format(result.score));
  return box(decision, say, part("label", label ?? ""), part("score", score), why, note(result, say));
}

export function render(state: State, say: Say): HTMLElement[] {
  if (state.kind === "result") return [resultBox(state.result, state.model, say)];
  return state.kind === "idle" ? [] : [box(state.kind, say)];
}
