/** Items of one kind on the device, in step with other tabs. Each has its own record, so no tab overwrites another's. */
import { keysUnder, storageFault, transact } from "../database";
import type { Step } from "../history";
import { askBeforeLeaving } from "../leaving";
import { dismiss, warn } from "../notices";
import { Signal } from "../signal";

/** Of the records. One of a later version is left as it is, and not shown. */
const VERSION = 1;

interface Stored<Item> {
  version: number;
  id: string;
  item: Item;
}

type Store = "claims" | "dismissals";

/** With the words of the notice, for a dialog that covers it. They are empty once all is saved. */
export const notSaved = new Signal<string>();
/** The notice of each kind of item that has unsaved changes. */
const faults = new Map<string, string>();

function setFault(kind: string, message?: string): void {
  const topic = `records of ${kind}` as const;
  if (message) {
    faults.set(kind, message);
    warn(topic, message);
  } else {
    faults.delete(kind);
    dismiss(topic);
  }
  notSaved.emit([...faults.values()][0] ?? "");
}

export class Records<Item> {
  readonly changed = new Signal();

  readonly #store: Store;
  readonly #kind: string;
  readonly #items = new Map<string, Item>();
  /** Changes that storage has not confirmed. They are tried again with each later one. */
  readonly #unsaved = new Map<string, Item | undefined>();
  readonly #tabs: BroadcastChannel;

  constructor(store: Store, kind: string) {
    this.#store = store;
    this.#kind = kind;
    this.#tabs = new BroadcastChannel(`claimsift-${store}-${kind}`);
    this.#tabs.onmessage = ({ data: id }: MessageEvent<string>) => void this.#read([kind, id], [id]);
    askBeforeLeaving(() => this.#unsaved.size > 0);
    void this.#read(keysUnder(kind), []);
  }

  get items(): ReadonlyMap<string, Item> {
    return this.#items;
  }

  /** Stores an item, or deletes it if there is none. */
  set(id: string, item: Item | undefined): void {
    this.#hold(id, item);
    this.#unsaved.set(id, item);
    this.#save().then(
      () => setFault(this.#kind),
      (error: unknown) => {
        const effect = "They apply until you close the page.";
        setFault(
          this.#kind,
          `Your changes to the fact-checks cannot be saved: ${storageFault(error)}. ${effect}`,
        );
      },
    );
    this.changed.emit();
  }

  /** As `set`, for the history. Redoing brings back what undoing replaced, even if another tab wrote it. */
  change(id: string, item: Item | undefined): Pick<Step, "undo" | "redo"> {
    let next = item;
    const swap = (): void => {
      const replaced = this.#items.get(id);
      this.set(id, next);
      next = replaced;
    };
    swap();
    return { undo: swap, redo: swap };
  }

  /**
   * Stores an item anew after a change in place that only saves work, unless another tab has deleted it.
   * Other tabs are not told, since two with different models would then answer each other for ever.
   */
  async refresh(id: string): Promise<void> {
    const [key, item] = [[this.#kind, id], this.#items.get(id)];
    if (item === undefined) return;
    await transact(this.#store, "readwrite", (store) => {
      const request = store.count(key);
      request.onsuccess = () => request.result > 0 && store.put({ version: VERSION, id, item }, key);
    }).catch(() => {});
  }

  #hold(id: string, item: Item | undefined): void {
    if (item === undefined) this.#items.delete(id);
    else this.#items.set(id, item);
  }

  async #save(): Promise<void> {
    const saving = [...this.#unsaved];
    await transact(this.#store, "readwrite", (store) => {
      for (const [id, item] of saving) {
        if (item === undefined) store.delete([this.#kind, id]);
        else store.put({ version: VERSION, id, item } satisfies Stored<Item>, [this.#kind, id]);
      }
      store.transaction.commit();
    });
    for (const [id, item] of saving) {
      if (this.#unsaved.get(id) === item) this.#unsaved.delete(id);
      this.#tabs.postMessage(id);
    }
  }

  /** `replaced` are the ids that are gone if storage lacks them. Where it is refused, the first change says so. */
  async #read(keys: IDBValidKey | IDBKeyRange, replaced: string[]): Promise<void> {
    const request = await transact(this.#store, "readonly", (store) => store.getAll(keys)).catch(() => {});
    if (!request) return;
    for (const id of replaced) this.#items.delete(id);
    for (const { version, id, item } of request.result as Stored<Item>[]) {
      if (version <= VERSION) this.#items.set(id, item);
      else
        warn(
          "records of a later version",
          "Some fact-checks were saved by a newer version of this page. Reload to use them.",
        );
    }
    for (const [id, item] of this.#unsaved) this.#hold(id, item);
    this.changed.emit();
  }
}

/** The newest first. */
export function byTime<Item extends { time: number }>(records: Records<Item>): [string, Item][] {
  return [...records.items].sort(([, a], [, b]) => b.time - a.time);
}
