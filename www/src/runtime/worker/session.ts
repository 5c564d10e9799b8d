import init, {
  Gathering,
  Model,
  check_claim_count,
  is_index,
  join_indexes,
  max_text_bytes,
  tally_groups,
  text_keys,
} from "claimsift:engine";

import type { Chunks, Claim, Judged, Members, Opened, Operations, Texts, Trial } from "../protocol";
import type { Batch, FoundClaims, Group, Kernel, ModelInfo, Result, Span } from "../types";
import { Accelerator } from "./accelerator";
import { readIn } from "./model-file";

/** The part of a bundle's manifest that callers are told about. */
interface Manifest extends Omit<ModelInfo, "benign" | "prevalence"> {
  benign: number;
  calibration: { prevalence: number };
}

/** Enough of a file's start to tell an index from a table. */
const START_BYTES = 64;

async function bytesOf(file: Blob): Promise<Uint8Array> {
  return new Uint8Array(await file.arrayBuffer());
}

/** One worker's model, on the CPU and perhaps on a GPU too. */
export class Session implements Operations {
  #model!: Model;
  #gathering: Gathering | undefined;
  readonly #gpu = new Accelerator();
  readonly #onProgress: (share: number) => void;

  constructor(onProgress: (share: number) => void) {
    this.#onProgress = onProgress;
  }

  get hasGpu(): boolean {
    return this.#gpu.isOpen;
  }

  async boot(module: WebAssembly.Module): Promise<number> {
    await init({ module_or_path: module });
    return max_text_bytes();
  }

  async open(chunks: Chunks, kernel: Kernel | undefined): Promise<Opened> {
    this.#model = new Model(await readIn(chunks), kernel);
    const manifest = JSON.parse(this.#model.manifest()) as Manifest;
    const { about, labels, thresholds, tested_languages, reads_context } = manifest;
    const benign = labels[manifest.benign]!.name;
    const { prevalence } = manifest.calibration;
    return {
      info: { about, labels, benign, thresholds, prevalence, tested_languages, reads_context },
      hasMatcher: this.#model.has_matcher(),
      kernel: this.#model.kernel() as Kernel,
      chunks,
    };
  }

  openGpu(bundle: Blob, trial?: Trial): Promise<void> {
    return this.#gpu.open(this.#model, bundle, trial);
  }

  read({ texts, contexts }: Texts, inFull = true): Promise<Uint8Array> {
    return this.#gpu.encode(
      texts.length,
      (gpu) => gpu.read(this.#model, texts, contexts, inFull),
      () => this.#model.read(texts, contexts, inFull),
    );
  }

  async label(posts: Texts, explain: boolean, candidates: number): Promise<Omit<Batch, "start">> {
    const readings = this.check(await this.read(posts, false), candidates);
    const results = this.#judge(readings, candidates);
    for (const [index, result] of explain ? results.entries() : []) {
      result.spans = await this.#explain(posts.texts[index]!, posts.contexts[index]!);
    }
    return { results, readings, keys: this.#model.reading_keys(readings) };
  }

  check(readings: Uint8Array, candidates: number): Uint8Array {
    return this.#model.check(readings, candidates);
  }

  judge(readings: Uint8Array[], candidates: number, mayEncode: boolean): (Judged | undefined)[] {
    return readings.map((packed) => {
      const needsEncoder = this.#model.needs_encoder(packed, candidates);
      if (needsEncoder && !mayEncode) return undefined;
      const changed = needsEncoder ? this.check(packed, candidates) : undefined;
      return { results: this.#judge(changed ?? packed, candidates), changed };
    });
  }

  tokenIds(text: string, context: string): number[][] {
    return JSON.parse(this.#model.token_ids(text, context)) as number[][];
  }

  textKeys(texts: string[]): string[] {
    return text_keys(texts);
  }

  async borrowMatcher(bundle: Blob | undefined): Promise<void> {
    this.#model.borrow_matcher(bundle && (await bytesOf(bundle)));
  }

  async isIndex(file: Blob): Promise<boolean> {
    return is_index(await bytesOf(file.slice(0, START_BYTES)));
  }

  async openIndex(file: Blob): Promise<{ count: number } | { claims: Claim[] }> {
    return JSON.parse(this.#model.open_index(await bytesOf(file))) as { count: number } | { claims: Claim[] };
  }

  checkClaimCount(count: number): void {
    check_claim_count(count);
  }

  indexClaims(claims: Claim[]): Uint8Array {
    return this.#model.index_claims(JSON.stringify(claims));
  }

  joinIndexes(indexes: Uint8Array[]): Blob {
    return new Blob([join_indexes(indexes) as BlobPart]);
  }

  async setClaims(indexes: Blob[]): Promise<void> {
    this.#model.set_claims(await Promise.all(indexes.map(bytesOf)));
  }

  searchClaims(words: string, limit: number): FoundClaims {
    return JSON.parse(this.#model.search_claims(words, limit)) as FoundClaims;
  }

  setDismissals(json: string): void {
    this.#model.set_dismissals(json);
  }

  withVectors(readings: Uint8Array): Uint8Array {
    return this.#model.with_vectors(readings);
  }

  gather(readings: Uint8Array): void {
    (this.#gathering ??= new Gathering(this.#model)).add(this.#model, readings);
  }

  groups(): Members[] {
    return JSON.parse(this.#gathering?.groups(this.#onProgress) ?? "[]") as Members[];
  }

  tally(groups: string, results: string): Group[] {
    return JSON.parse(tally_groups(groups, results)) as Group[];
  }

  checkCorrections(json: string): void {
    this.#model.check_corrections(json);
  }

  setCorrections(json: string, readings: Uint8Array): void {
    this.#model.set_corrections(json, readings);
  }

  setThreshold(threshold: number | undefined): void {
    this.#model.set_threshold(threshold);
  }

  setPrevalence(prevalence: number | undefined): void {
    this.#model.set_prevalence(prevalence);
  }

  setShortcut(isAllowed: boolean): void {
    this.#model.set_shortcut(isAllowed);
  }

  #judge(readings: Uint8Array, candidates: number): Result[] {
    return JSON.parse(this.#model.judge(readings, candidates)) as Result[];
  }

  async #explain(text: string, context: string): Promise<Span[]> {
    const json = await this.#gpu.encode(
      text.split(/\s+/).length,
      (gpu) => gpu.explain(this.#model, text, context),
      () => this.#model.explain(text, context),
    );
    return JSON.parse(json) as Span[];
  }
}
