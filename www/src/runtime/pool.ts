import { abortable, hasCode } from "./errors";
import type { Link } from "./link";
import type { Settings } from "./settings";
import type { ClaimsiftError } from "./types";

/** Workers beyond the first give their memory back after this long without work. */
const IDLE_MS = 30_000;

export interface Task<T> {
  /** Part of a long list: it waits for other tasks, and may start more workers. */
  bulk?: boolean;
  /** A GPU is no help with it, so it may go to any worker even where one has a GPU. */
  onCpu?: boolean;
  /** What the worker must judge by, asked when the task's turn comes, with what that worker has now. */
  settings?: ((applied: Settings) => Settings) | undefined;
  /** A task that is aborted before its turn never runs. */
  signal?: AbortSignal | undefined;
  run(link: Link, settings: Settings): Promise<T>;
}

export interface Workers {
  start(): Link;
  /** Loads the model in a worker that has just started. */
  prepare(link: Link): Promise<void>;
}

interface Queued {
  task: Task<unknown>;
  resolve(value: unknown): void;
  reject(error: unknown): void;
  retried?: boolean;
}

interface Seat {
  link: Link;
  prepared: boolean;
  busy: boolean;
  applied: Settings;
  retirement?: ReturnType<typeof setTimeout>;
}

/** Gives tasks to workers, and a crashed worker's task to another, once. */
export class Pool {
  readonly #workers: Workers;
  readonly #urgent: Queued[] = [];
  readonly #bulk: Queued[] = [];
  #seats: Seat[];
  #limit: number;
  #ended: ClaimsiftError | undefined;

  constructor(first: Link, workers: Workers, limit: number) {
    this.#seats = [{ link: first, prepared: true, busy: false, applied: {} }];
    this.#workers = workers;
    this.#limit = limit;
  }

  get limit(): number {
    return this.#limit;
  }

  get hasGpu(): boolean {
    return this.#seats.some((seat) => seat.link.hasGpu);
  }

  run<T>(task: Task<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      this.#queueOf(task).push({ task, resolve, reject });
      this.#dispatch();
    });
  }

  /** Gives a task a new worker, so that it holds up no other. The worker ends with it, or when `signal` aborts. */
  runAlone<T>(settings: Settings, signal: AbortSignal, run: (link: Link) => Promise<T>): Promise<T> {
    const link = this.#workers.start();
    const work = async (): Promise<T> => {
      await this.#workers.prepare(link);
      await apply(settings, { link, applied: {} });
      return run(link);
    };
    return abortable(work(), signal).finally(() => link.end());
  }

  end(reason: ClaimsiftError): void {
    this.#ended = reason;
    for (const seat of this.#seats.splice(0)) seat.link.end(reason);
    for (const queued of [...this.#urgent.splice(0), ...this.#bulk.splice(0)]) queued.reject(reason);
  }

  #queueOf(task: Task<unknown>): Queued[] {
    return task.bulk ? this.#bulk : this.#urgent;
  }

  #dispatch(): void {
    for (;;) {
      const queue = this.#urgent.length > 0 ? this.#urgent : this.#bulk;
      const queued = queue[0];
      if (!queued) return;
      if (queued.task.signal?.aborted) {
        queue.shift();
        queued.reject(queued.task.signal.reason);
        continue;
      }
      const seat = this.#freeSeat(queued.task);
      if (!seat) return;
      queue.shift();
      void this.#work(seat, queued);
    }
  }

  #freeSeat({ onCpu }: Task<unknown>): Seat | undefined {
    this.#seats = this.#seats.filter((seat) => !seat.link.failure);
    // A GPU is kept only where it beats all workers together.
    const gpu = this.#seats.find((seat) => seat.link.hasGpu);
    if (gpu && !onCpu) return gpu.busy ? undefined : gpu;
    const free = this.#seats.find((seat) => !seat.busy);
    const isWorthAnother = this.#seats.length < this.#limit && this.#bulk.length > 1;
    if (free || !(this.#seats.length === 0 || isWorthAnother)) return free;
    const seat = { link: this.#workers.start(), prepared: false, busy: false, applied: {} };
    this.#seats.push(seat);
    return seat;
  }

  async #work(seat: Seat, queued: Queued): Promise<void> {
    const { task } = queued;
    seat.busy = true;
    clearTimeout(seat.retirement);
    try {
      if (!seat.prepared) await this.#workers.prepare(seat.link);
      seat.prepared = true;
      const settings = task.settings?.(seat.applied) ?? seat.applied;
      await apply(settings, seat);
      queued.resolve(await task.run(seat.link, settings));
    } catch (error) {
      if (!seat.prepared) {
        // Most likely memory is short, so no more workers than there are now.
        seat.link.end();
        this.#limit = Math.max(1, this.#seats.length - 1);
      }
      if ((hasCode(error, "worker") || !seat.prepared) && !queued.retried && !this.#ended) {
        this.#queueOf(task).unshift({ ...queued, retried: true });
      } else {
        queued.reject(error);
      }
    }
    seat.busy = false;
    seat.retirement = setTimeout(() => this.#retire(seat), IDLE_MS);
    // In Node a timer is an object, which would keep the process alive.
    if (typeof seat.retirement === "object") seat.retirement.unref();
    this.#dispatch();
  }

  #retire(seat: Seat): void {
    const others = this.#seats.filter((other) => other !== seat && !other.link.failure);
    if (others.length > 0 && !seat.link.hasGpu) seat.link.end();
  }
}

/** `applied` stays true to what the engine holds, also where that refuses a setting. */
async function apply(
  { threshold, prevalence, shortcut, matcher, claims, dismissals, corrections }: Settings,
  { link, applied }: Pick<Seat, "link" | "applied">,
): Promise<void> {
  if (matcher !== applied.matcher) {
    await link.call("borrowMatcher", matcher);
    applied.matcher = matcher;
    applied.claims = applied.corrections = undefined;
  }
  if (claims !== applied.claims) {
    applied.claims = undefined;
    await link.call("setClaims", claims?.lists.map(({ index }) => index) ?? []);
    applied.claims = claims;
  }
  if (dismissals !== applied.dismissals) {
    await link.call("setDismissals", dismissals ?? "[]");
    applied.dismissals = dismissals;
  }
  if (threshold !== applied.threshold) {
    await link.call("setThreshold", threshold);
    applied.threshold = threshold;
  }
  if (!Object.is(prevalence, applied.prevalence)) {
    await link.call("setPrevalence", prevalence);
    applied.prevalence = prevalence;
  }
  if (shortcut !== applied.shortcut) {
    await link.call("setShortcut", shortcut !== false);
    applied.shortcut = shortcut;
  }
  if (corrections !== applied.corrections) {
    await link.call("setCorrections", corrections?.json ?? "[]", corrections?.packed ?? new Uint8Array());
    applied.corrections = corrections;
  }
}
