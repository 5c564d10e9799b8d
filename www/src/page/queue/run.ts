/** One list of posts under one model: labelling it, and judging it again when the settings change. */
import type { Batch, Result } from "../../runtime/types";
import { type Model, findLabel } from "../model/model";
import type { Source, SourcePost } from "../source";
import { underThreshold } from "./threshold";

export interface Row {
  index: number;
  post: SourcePost;
  /** The file's label in the model's spelling, where the model has it. */
  truth: string | undefined;
  result: Result;
}

interface Listener {
  changed(): void;
  /** The stream has ended, whether finished or cancelled. */
  stopped(): void;
  /** With the rows whose decision changed. */
  rejudged(moved: Row[]): void;
  failed(error: unknown): void;
}

/** A batch as the model judged it, and the rows that show it. */
interface Part {
  batch: Batch;
  rows: Row[];
}

export class Run {
  readonly model: Model;
  readonly source: Source;
  /** The posts labelled so far, in the source's order. */
  readonly rows: Row[] = [];

  readonly #listener: Listener;
  readonly #parts: Part[] = [];
  readonly #stale = new Set<Part>();
  readonly #ended = new AbortController();
  #threshold: number | undefined;
  #stream: { stop: AbortController; began: number; isOutdated: boolean } | undefined;
  #milliseconds = 0;
  #rejudging: Promise<void> | undefined;

  constructor(model: Model, source: Source, threshold: number | undefined, listener: Listener) {
    this.model = model;
    this.source = source;
    this.#threshold = threshold;
    this.#listener = listener;
  }

  get isLabelling(): boolean {
    return this.#stream !== undefined;
  }

  /** The time spent labelling. */
  get milliseconds(): number {
    return this.#milliseconds + (this.#stream ? performance.now() - this.#stream.began : 0);
  }

  /** Labels the posts that have no result yet. */
  async label(): Promise<void> {
    const stream = { stop: new AbortController(), began: performance.now(), isOutdated: false };
    const { signal } = stream.stop;
    this.#stream = stream;
    this.#listener.changed();
    const posts = this.source.posts.slice(this.rows.length).map(({ id, text }) => ({ id, text }));
    try {
      for await (const batch of this.model.classifier.stream(posts, { signal })) {
        if (signal.aborted) break;
        const part = this.#append(batch);
        // A batch may have been under way when the settings changed.
        if (stream.isOutdated) this.#rejudge([part]);
        this.#listener.changed();
      }
    } catch (error) {
      if (!signal.aborted) this.#listener.failed(error);
    }
    this.#milliseconds = this.milliseconds;
    this.#stream = undefined;
    if (!this.#ended.signal.aborted) this.#listener.stopped();
  }

  cancel(): void {
    this.#stream?.stop.abort();
  }

  end(): void {
    this.#ended.abort();
    this.cancel();
  }

  setThreshold(threshold: number | undefined): void {
    this.#threshold = threshold;
    for (const part of this.#parts) this.#show(part);
    this.#listener.changed();
  }

  /** Call after a change to the classifier's corrections or prevalence. */
  rejudge(): void {
    if (this.#stream) this.#stream.isOutdated = true;
    this.#rejudge(this.#parts);
  }

  /** Resolves once every row reflects the present settings. */
  async settled(): Promise<void> {
    await this.#rejudging;
  }

  #append(batch: Batch): Part {
    const { info } = this.model;
    const rows = batch.results.map((result, offset): Row => {
      const index = this.rows.length + offset;
      const post = this.source.posts[index]!;
      return { index, post, truth: post.label === null ? undefined : findLabel(info, post.label), result };
    });
    const part = { batch, rows };
    this.rows.push(...rows);
    this.#parts.push(part);
    this.#show(part);
    return part;
  }

  /** Returns the rows whose decision changed. */
  #show({ batch, rows }: Part): Row[] {
    return rows.filter((row, offset) => {
      const before = row.result.decision;
      row.result = underThreshold(this.model.info, batch.results[offset]!, this.#threshold);
      return row.result.decision !== before;
    });
  }

  /** Changes that arrive while one round is under way share the next. */
  #rejudge(parts: readonly Part[]): void {
    for (const part of parts) this.#stale.add(part);
    if (this.#stale.size > 0) this.#rejudging ??= this.#drainStale();
  }

  async #drainStale(): Promise<void> {
    const { signal } = this.#ended;
    try {
      while (this.#stale.size > 0) {
        const parts = [...this.#stale];
        this.#stale.clear();
        const old = parts.map(({ batch }) => batch);
        const batches = await this.model.classifier.rejudge(old, { signal });
        signal.throwIfAborted();
        parts.forEach((part, index) => (part.batch = batches[index]!));
        this.#listener.rejudged(parts.flatMap((part) => this.#show(part)));
      }
    } catch (error) {
      if (!signal.aborted) this.#listener.failed(error);
    }
    this.#rejudging = undefined;
  }
}
