/** Judges batches again from their readings. */
import { checkReadings } from "./claims/claim-set";
import { abortable } from "./errors";
import type { Link } from "./link";
import type { Pool } from "./pool";
import type { Settings } from "./settings";
import { type Batch, ClaimsiftError } from "./types";

const BATCHES_PER_REJUDGING = 64;

export async function rejudge(
  pool: Pool,
  batches: Batch[],
  settings: Settings,
  signal: AbortSignal | undefined,
): Promise<Batch[]> {
  const given = batches.map((batch) => batch.readings);
  const checked = await abortable(checkReadings(pool, given, settings, signal), signal);
  const parts = [];
  for (let from = 0; from < batches.length; from += BATCHES_PER_REJUDGING) {
    const readings = checked.slice(from, from + BATCHES_PER_REJUDGING);
    const run = (link: Link) => link.call("judge", readings, settings.candidates ?? 0);
    parts.push(pool.run({ signal, settings: () => settings, run }));
  }
  const judged = (await abortable(Promise.all(parts), signal)).flat();
  return batches.map((batch, index) => {
    const { results, changed } = judged[index]!;
    if (results.length !== batch.results.length) {
      throw new ClaimsiftError("input", "a batch's results no longer match its readings; pass it as it came");
    }
    results.forEach((result, row) => (result.id = batch.results[row]!.id));
    return { ...batch, results, readings: changed ?? checked[index]! };
  });
}
