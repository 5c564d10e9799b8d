/** Judges batches again from their readings. */
import { checkReadings } from "./claims/claim-set";
import { abortable } from "./errors";
import type { Pool } from "./pool";
import type { Settings } from "./settings";
import { type Batch, ClaimsiftError } from "./types";

const BATCHES_PER_REJUDGING = 64;
/** For readings of which some took the shortcut, the same after the encoder's work, which thus outlives an abort. */
const encoded = new WeakMap<Uint8Array, Uint8Array>();

export async function rejudge(
  pool: Pool,
  batches: Batch[],
  settings: Settings,
  signal: AbortSignal | undefined,
): Promise<Batch[]> {
  const given = batches.map((batch) => batch.readings);
  const checked = await abortable(checkReadings(pool, given, settings, signal), signal);
  const latest = (readings: Uint8Array) => encoded.get(readings) ?? readings;
  // Encoding is slow, so each batch that needs it is a task of its own, which any worker may take.
  const judge = (from: number, count: number, bulk: boolean) =>
    pool.run({
      bulk,
      onCpu: bulk,
      signal,
      settings: () => settings,
      run: (link) =>
        link.call("judge", checked.slice(from, from + count).map(latest), settings.candidates ?? 0, bulk),
    });
  const parts = [];
  for (let from = 0; from < batches.length; from += BATCHES_PER_REJUDGING) {
    parts.push(judge(from, BATCHES_PER_REJUDGING, false));
  }
  const judged = (await abortable(Promise.all(parts), signal)).flat();
  const renew = async (batch: Batch, index: number): Promise<Batch> => {
    const before = checked[index]!;
    const { results, changed: readings = latest(before) } =
      judged[index] ?? (await judge(index, 1, true))[0]!;
    encoded.set(before, readings);
    if (results.length !== batch.results.length) {
      throw new ClaimsiftError("input", "a batch's results no longer match its readings; pass it as it came");
    }
    results.forEach((result, row) => (result.id = batch.results[row]!.id));
    return { ...batch, results, readings };
  };
  return abortable(Promise.all(batches.map(renew)), signal);
}
