/** The heading of the results: what is being labelled, and how far that has come. */
import { byId, fill, make } from "../dom";
import { announce } from "../notices";
import type { Run } from "../queue/run";
import { count, decisionText, duration, number, scoreText } from "../wording";

function stateText({ rows, source, model, isLabelling, milliseconds }: Run): string {
  const total = source.posts.length;
  const share = `${number(rows.length)} of ${count(total, "post")}`;
  if (isLabelling) {
    const left = (milliseconds / rows.length) * (total - rows.length);
    return rows.length > 0 && milliseconds > 2000 ? `${share}, about ${duration(left)} left` : share;
  }
  if (rows.length < total) return `Stopped at ${share}`;
  return `${count(total, "post")} labelled in ${duration(milliseconds)} by the ${model.name} model`;
}

export function showProgress(run: Run): void {
  const { rows, source, isLabelling } = run;
  const bar = byId("progress", "progress");
  bar.value = rows.length / source.posts.length;
  bar.hidden = byId("cancel").hidden = !isLabelling;
  byId("resume").hidden = isLabelling || rows.length === source.posts.length;
  byId("source-name").textContent = source.name;
  byId("run-state").textContent = stateText(run);
  fill(byId("file-warnings"), ...source.warnings.map((warning) => make("li", {}, warning)));
}

export function announceOutcome(run: Run): void {
  const [only, second] = run.rows;
  if (only && !second && run.source.posts.length === 1) {
    return announce(`${decisionText(run.model, only.result)}. Score ${scoreText(only.result.score)}.`);
  }
  const total = (decision: string): string =>
    number(run.rows.filter(({ result }) => result.decision === decision).length);
  announce(
    `${stateText(run)}: ${total("flag")} flagged, ${total("review")} worth a look, ${total("pass")} passed.`,
  );
}
