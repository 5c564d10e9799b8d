import { abortable } from "./errors";
import { type Posts, checkCorrections, checkPosts, checkPrevalence, checkThreshold } from "./input";
import { Lists } from "./lists";
import type { Pool } from "./pool";
import { type Settings, correctionSet, splitReadings, withoutRepeats } from "./settings";
import type * as Api from "./types";
import {
  type Batch,
  type CallOptions,
  ClaimsiftError,
  type Correction,
  type Post,
  type Result,
} from "./types";

const BATCHES_PER_REJUDGING = 64;

interface Parts {
  pool: Pool;
  maxTextBytes: number;
  model: Api.ModelInfo;
  build: Api.Build;
  kernel: Api.Kernel;
  stored: Promise<boolean>;
  settings: Settings;
  /** The model's bytes, where the backend is to be chosen by a trial. */
  trialModel: Promise<Blob> | undefined;
}

export class PooledClassifier implements Api.Classifier {
  readonly model: Api.ModelInfo;
  readonly build: Api.Build;
  readonly kernel: Api.Kernel;
  readonly stored: Promise<boolean>;
  readonly #pool: Pool;
  readonly #lists: Lists;
  readonly #maxTextBytes: number;
  /** The settings once every change asked for so far has been made or refused. */
  #settings: Promise<Settings>;
  /** The settings after the last change that has been made. */
  #inForce: Settings;
  #hasWarnedOfContext = false;

  constructor(parts: Parts) {
    ({ model: this.model, build: this.build, kernel: this.kernel, stored: this.stored } = parts);
    ({ pool: this.#pool, maxTextBytes: this.#maxTextBytes } = parts);
    this.#lists = new Lists(parts.pool, parts.trialModel);
    this.#inForce = parts.settings;
    this.#settings = Promise.resolve(this.#inForce);
  }

  get backend(): Api.Backend {
    return this.#pool.hasGpu ? "webgpu" : "wasm";
  }

  label(post: Post, options?: Api.LabelOptions): Promise<Result>;
  label(posts: readonly Post[], options?: Api.LabelOptions): Promise<Result[]>;
  async label(input: Post | readonly Post[], options: Api.LabelOptions = {}): Promise<Result | Result[]> {
    const isList = Array.isArray(input);
    const posts = checkPosts(isList ? input : [input], this.#maxTextBytes);
    const { threshold } = options;
    checkThreshold(threshold);
    const usual = await abortable(this.#settings, options.signal);
    const settings = threshold === undefined ? usual : { ...usual, threshold };
    const results = [];
    for await (const { batch } of this.#batches(posts, options, () => settings))
      results.push(...batch.results);
    return isList ? results : results[0]!;
  }

  async *stream(input: readonly Post[], { signal }: CallOptions = {}): AsyncIterable<Batch> {
    const posts = checkPosts(input, this.#maxTextBytes);
    for await (let { batch, settings } of this.#batches(posts, { signal }, () => this.#inForce)) {
      // A batch that a correction overtook must not arrive after the caller has re-ranked the others.
      for (let latest; (latest = await abortable(this.#settings, signal)) !== settings; settings = latest) {
        batch = (await this.#rejudge([batch], latest, signal))[0]!;
      }
      yield batch;
    }
  }

  async rejudge(batches: readonly Batch[], { signal }: CallOptions = {}): Promise<Batch[]> {
    const given = [...batches];
    return this.#rejudge(given, await abortable(this.#settings, signal), signal);
  }

  async teach(examples: readonly Correction[]): Promise<void> {
    const added = checkCorrections(examples, this.#maxTextBytes);
    await this.#change((old) => this.#withCorrections(old, [...(old.corrections?.examples ?? []), ...added]));
  }

  async setCorrections(examples: readonly Correction[]): Promise<void> {
    const checked = checkCorrections(examples, this.#maxTextBytes);
    await this.#change((old) => this.#withCorrections(old, checked));
  }

  async setThreshold(threshold: number | undefined): Promise<void> {
    checkThreshold(threshold);
    await this.#change((old) => ({ ...old, threshold }));
  }

  async setPrevalence(prevalence: number | undefined): Promise<void> {
    checkPrevalence(prevalence);
    await this.#change((old) => ({ ...old, prevalence }));
  }

  async tokenIds(post: Post): Promise<number[][]> {
    const { texts, contexts } = checkPosts([post], this.#maxTextBytes);
    return this.#pool.run({ run: (link) => link.call("tokenIds", texts[0]!, contexts[0]!) });
  }

  async textKeys(posts: readonly Post[]): Promise<string[]> {
    const { texts } = checkPosts(posts, this.#maxTextBytes);
    return this.#pool.run({ run: (link) => link.call("textKeys", texts) });
  }

  dispose(): void {
    this.#pool.end(new ClaimsiftError("disposed", "this classifier was disposed of; load another"));
  }

  #batches(
    posts: Posts,
    { explain = false, signal }: Api.LabelOptions,
    settings: () => Settings,
  ): AsyncIterable<{ batch: Batch; settings: Settings }> {
    this.#warnOfMissingContext(posts);
    return this.#lists.run(posts, { explain, signal, settings }, async (link, { start, texts }, used) => {
      const { results, readings, keys } = await link.call("label", texts, explain);
      results.forEach((result, index) => (result.id = posts.ids[start + index]!));
      return { batch: { start, results, readings, keys }, settings: used };
    });
  }

  #warnOfMissingContext({ contexts }: Posts): void {
    if (!this.model.reads_context || this.#hasWarnedOfContext) return;
    if (contexts.length === 0 || contexts.some((context) => context.trim() !== "")) return;
    this.#hasWarnedOfContext = true;
    console.warn(
      "claimsift: this model was trained with a context beside each text, and these texts have none, so their " +
        "scores may be wrong; pass { text, context }, or set the element's context attribute",
    );
  }

  async #rejudge(batches: Batch[], settings: Settings, signal: AbortSignal | undefined): Promise<Batch[]> {
    const groups = [];
    for (let from = 0; from < batches.length; from += BATCHES_PER_REJUDGING) {
      const readings = batches.slice(from, from + BATCHES_PER_REJUDGING).map((batch) => batch.readings);
      groups.push(
        this.#pool.run({ signal, settings: () => settings, run: (link) => link.call("judge", readings) }),
      );
    }
    const judged = (await abortable(Promise.all(groups), signal)).flat();
    return batches.map((batch, index) => {
      const results = judged[index]!;
      if (results.length !== batch.results.length) {
        throw new ClaimsiftError(
          "input",
          "a batch's results no longer match its readings; pass it as it came",
        );
      }
      results.forEach((result, row) => (result.id = batch.results[row]!.id));
      return { ...batch, results };
    });
  }

  /** Changes are made in the order asked for, and each holds only once a worker has accepted it. */
  async #change(next: (old: Settings) => Settings | Promise<Settings>): Promise<void> {
    const changed = this.#settings.then(async (old) => {
      const settings = await next(old);
      await this.#pool.run({ settings: () => settings, run: () => Promise.resolve() });
      return (this.#inForce = settings);
    });
    this.#settings = changed.catch(() => this.#inForce);
    await changed;
  }

  async #withCorrections(old: Settings, all: Correction[]): Promise<Settings> {
    const examples = withoutRepeats(all);
    await this.#pool.run({ run: (link) => link.call("checkCorrections", JSON.stringify(examples)) });
    const known = new Map(old.corrections?.readings);
    const texts = examples.map(({ text }) => text).filter((text) => !known.has(text));
    const unread = { texts, contexts: texts.map(() => "") };
    const read = this.#lists.run(unread, {}, async (link, part) => ({
      start: part.start,
      readings: splitReadings(await link.call("read", part.texts)),
    }));
    for await (const { start, readings } of read) {
      readings.forEach((reading, index) => known.set(texts[start + index]!, reading));
    }
    return { ...old, corrections: correctionSet(examples, known) };
  }
}
