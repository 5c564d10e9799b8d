/** The histogram with its threshold, and the prevalence setting. */
import { byId, fill, make } from "../dom";
import type { Queue } from "../queue/queue";
import type { Run } from "../queue/run";
import { recall, remember } from "../settings";
import { count, number } from "../wording";

const BINS = 20;

/** `onChange` is called when the user changes what the whole list is judged by. */
export function setUpScoresPanel(queue: Queue, onChange: () => void): void {
  const slider = byId("threshold", "input");
  const prevalence = byId("prevalence", "select");
  const setThreshold = (threshold: number | undefined): void => {
    queue.setThreshold(threshold);
    onChange();
  };
  const applyPrevalence = (): void => queue.setPrevalence(Number(prevalence.value) || undefined);

  slider.oninput = () => setThreshold(slider.valueAsNumber);
  byId("reset-threshold").onclick = () => {
    setThreshold(undefined);
    slider.focus();
  };
  prevalence.onchange = () => {
    remember("prevalence", prevalence.value);
    applyPrevalence();
    onChange();
  };
  prevalence.value = recall("prevalence") ?? "own";
  applyPrevalence();
}

export function showScores({ rows, model }: Run, chosen: number | undefined): void {
  const threshold = chosen ?? model.info.thresholds.flag;
  const bins = new Array<number>(BINS).fill(0);
  for (const { result } of rows) bins[Math.max(0, Math.min(Math.floor(result.score * BINS), BINS - 1))]!++;
  const tallest = Math.max(1, ...bins);
  const bars = bins.map((posts, bin) => {
    const bar = make("div", { className: (bin + 0.5) / BINS >= threshold ? "above" : "" });
    // Most posts score near 0; on a linear scale the few that matter would not show.
    bar.style.height = posts === 0 ? "0" : `${Math.max(3, 85 * Math.sqrt(posts / tallest))}%`;
    return bar;
  });
  const above = rows.filter(({ result }) => result.score >= threshold).length;
  fill(byId("bars"), ...bars);
  byId("bars").ariaLabel =
    `Histogram of scores: ${number(above)} of ${count(rows.length, "post")} reach the threshold`;
  byId("threshold", "input").value = byId("threshold-value").textContent = threshold.toFixed(2);
  byId("reset-threshold").hidden = chosen === undefined;
  byId("own-prevalence").textContent =
    `As in training: ${Math.round(model.info.prevalence * 100) || "under 1"} in 100`;
}
