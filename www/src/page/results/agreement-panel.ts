/** Scores and the confusion matrix, for a file that has labels. */
import type { ModelInfo } from "../../runtime/types";
import { type Child, byId, fill, make } from "../dom";
import { displayName } from "../model/model";
import { type Agreement, measureAgreement } from "../queue/agreement";
import type { Run } from "../queue/run";
import { count, number, shorten } from "../wording";

const percent = (share: number): string => (Number.isNaN(share) ? "–" : `${(100 * share).toFixed(1)}%`);
const note = (text: string): HTMLElement => make("p", { className: "quiet" }, text);

function figures(info: ModelInfo, agreement: Agreement): HTMLElement {
  const pairs = Object.entries({
    "Labels that agree": percent(agreement.accuracy),
    [info.labels.length > 2 ? "Macro F1" : "F1"]: Number.isNaN(agreement.f1) ? "–" : agreement.f1.toFixed(3),
    "Flags that are right": percent(agreement.flagPrecision),
    "Suspect posts flagged": percent(agreement.flagRecall),
  });
  const items = pairs.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]);
  return make("dl", { className: "figures" }, ...items);
}

function confusionMatrix(info: ModelInfo, { matrix }: Agreement): Child[] {
  const names = info.labels.map(({ name }) => displayName(info, name));
  // Many long names do not fit along the top, so they are numbered as their keys are.
  const isNumbered = names.length > 2;
  const heading = (scope: string, label: number): HTMLElement =>
    make("th", { scope }, isNumbered ? String(label + 1) : names[label]);
  const rows = matrix.map((counts, truth) => {
    const cells = counts.map((posts, label) =>
      make("td", { className: label === truth ? "agreed" : "" }, number(posts)),
    );
    return make("tr", {}, heading("row", truth), ...cells);
  });
  const table = make(
    "table",
    { className: "matrix" },
    make("caption", {}, "Down: the file’s label. Across: the result."),
    make("thead", {}, make("tr", {}, make("td", {}), ...names.map((_, label) => heading("col", label)))),
    make("tbody", {}, ...rows),
  );
  return [
    make(
      "div",
      { className: "table-scroll", tabIndex: 0, role: "group", ariaLabel: "Confusion matrix" },
      table,
    ),
    isNumbered && note(names.map((name, label) => `${label + 1}\u00a0${name}`).join(" · ")),
  ];
}

export function showAgreement({ rows, model: { info } }: Run): void {
  const hasLabels = rows.some(({ post }) => post.label !== null);
  byId("agreement").hidden = byId("only-disputed").hidden = !hasLabels;
  if (!hasLabels) return;
  const agreement = measureAgreement(info, rows);
  const leftOut = rows.length - agreement.compared;
  const unknown = rows.find(({ post, truth }) => post.label !== null && truth === undefined)?.post.label;
  const names = info.labels.map(({ name }) => name).join(", ");
  const why = unknown
    ? `the model has no label “${shorten(unknown, 40)}”, only ${names}`
    : "no label is given";
  fill(
    byId("agreement-body"),
    ...(agreement.compared > 0 ? [figures(info, agreement), ...confusionMatrix(info, agreement)] : []),
    leftOut > 0 && note(`${count(leftOut, "post")} left out: ${why}.`),
    rows.some(({ result }) => result.correction) && note("These figures include your corrections."),
  );
}
