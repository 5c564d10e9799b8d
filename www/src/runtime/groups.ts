/** Gathers the posts that say the same thing, from the readings that their batches hold. */
import type { During } from "./changes";
import type { Parts } from "./parts";
import type { Pool } from "./pool";
import type { Members } from "./protocol";
import type { Settings } from "./settings";
import type { Batch, Group, SetupOptions } from "./types";

export async function group(
  { changes, matchers, pool }: Parts,
  batches: readonly Batch[],
  options?: SetupOptions,
): Promise<Group[]> {
  const given = [...batches];
  const settings = await changes.make(
    (old, during) => matchers.require("groups", old, during("matcher")),
    options,
  );
  const members = await changes.inStages((during) => gather(pool, given, settings, during), options);
  return tally(pool, members, given);
}

/** The comparison is one long call that needs much memory, so it has a worker of its own. */
function gather(
  pool: Pool,
  batches: readonly Batch[],
  settings: Settings,
  during: During,
): Promise<Members[]> {
  const [encoding, comparing] = [during("encode"), during("compare")];
  const total = batches.reduce((sum, { results }) => sum + results.length, 0);
  // All workers share the encoding of the posts that took the shortcut.
  const task = { bulk: true, onCpu: true, signal: encoding.signal, settings: () => settings };
  const encoded = batches.map(({ readings }) =>
    pool.run({ ...task, run: (link) => link.call("withVectors", readings) }),
  );
  // A failure is reported when its batch's turn comes.
  void Promise.allSettled(encoded);
  return pool.runAlone({ matcher: settings.matcher }, encoding.signal, async (link) => {
    let loaded = 0;
    for (const [index, { results }] of batches.entries()) {
      await link.call("gather", await encoded[index]!);
      encoding.onProgress({ loaded: (loaded += results.length), total });
    }
    link.onProgress = (share) => comparing.onProgress({ loaded: Math.round(share * total), total });
    link.onProgress(0);
    return link.call("groups");
  });
}

export function tally(pool: Pool, groups: readonly Members[], batches: readonly Batch[]): Promise<Group[]> {
  const judged = batches.flatMap(({ results }) =>
    results.map(({ decision, matches }) => ({ decision, matches })),
  );
  const json = [JSON.stringify(groups), JSON.stringify(judged)] as const;
  return pool.run({ onCpu: true, run: (link) => link.call("tally", ...json) });
}
