/** Corrections in IndexedDB. They are text, filed by label set, so they outlive a change of model. */
import type { Correction, ModelInfo } from "../../runtime/types";
import { keysUnder, transact } from "../database";

export interface Entry extends Correction {
  /** When it was made, in milliseconds since 1970. */
  time: number;
}

/** By text: the new entry, or undefined to delete it. */
export type Changes = Map<string, Entry | undefined>;

export function labelSet(info: ModelInfo): string {
  return JSON.stringify(info.labels.map(({ name }) => name).sort());
}

export async function readEntries(labels: string): Promise<Entry[]> {
  const request = await transact("corrections", "readonly", (store) => store.getAll(keysUnder(labels)));
  return request.result as Entry[];
}

export function writeChanges(labels: string, changes: Changes): Promise<void> {
  return transact("corrections", "readwrite", (store) => {
    for (const [text, entry] of changes) {
      if (entry) store.put({ ...entry, labels });
      else store.delete([labels, text]);
    }
    // Otherwise the browser waits for this page to hear each answer, and drops the changes if it closes first.
    store.transaction.commit();
  });
}
