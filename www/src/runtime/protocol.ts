/** What the page's thread and a worker say to each other. A worker has one request at a time. */
import type { Batch, FoundClaims, Group, Kernel, ModelInfo, Result } from "./types";

/**
 * A file's bytes as they arrived, or a blob that is still to be read. Joining a model's would take as long as its
 * download from a fast server.
 */
export type Chunks = (ArrayBuffer | Blob)[];

/** Posts as two lists of one length. An empty context stands for none. */
export interface Texts {
  texts: string[];
  contexts: string[];
}

/** What a GPU must beat: `workers` workers on wasm, on these texts. */
export interface Trial {
  sample: Texts;
  workers: number;
}

/** A checked claim as the core crate spells it. It goes from one part of that crate to another untouched. */
export type Claim = Record<string, unknown>;

/** The part of a group that no setting changes. */
export type Members = Pick<Group, "posts" | "typical">;

export interface Opened {
  info: ModelInfo;
  hasMatcher: boolean;
  /** The name of the CPU's kernel. */
  kernel: Kernel;
  chunks: Chunks;
}

export interface Judged {
  results: Result[];
  /** The readings, where these settings had the encoder read some that took the shortcut. */
  changed: Uint8Array | undefined;
}

export interface Operations {
  /** Returns the most bytes that a text may have. */
  boot(module: WebAssembly.Module): Promise<number>;
  /** Chunks are moved to the worker and back, since copying a model would delay the first label. */
  open(model: Chunks, kernel: Kernel | undefined): Promise<Opened>;
  /** Without a trial, any adapter that works is taken. */
  openGpu(model: Blob, trial?: Trial): Promise<void>;
  read(posts: Texts): Promise<Uint8Array>;
  /** The readings that it returns have been checked. */
  label(posts: Texts, explain: boolean, candidates: number): Promise<Omit<Batch, "start">>;
  /** Keeps in readings what the claims say of them, which makes judging them quick. */
  check(readings: Uint8Array, candidates: number): Uint8Array;
  /** Unless it `mayEncode`, it gives nothing for a batch that needs the encoder. */
  judge(readings: Uint8Array[], candidates: number, mayEncode: boolean): (Judged | undefined)[];
  tokenIds(text: string, context: string): number[][];
  textKeys(texts: string[]): string[];
  /** Drops the claims and the corrections. */
  borrowMatcher(bundle: Blob | undefined): Promise<void>;
  isIndex(file: Blob): Promise<boolean>;
  /** Verifies an index, and gives back its claims if they need encoding for this matcher. */
  openIndex(file: Blob): Promise<{ count: number } | { claims: Claim[] }>;
  checkClaimCount(count: number): void;
  indexClaims(claims: Claim[]): Uint8Array;
  joinIndexes(indexes: Uint8Array[]): Blob;
  /** If it fails, there are no claims. */
  setClaims(indexes: Blob[]): Promise<void>;
  searchClaims(words: string, limit: number): FoundClaims;
  setDismissals(json: string): void;
  withVectors(readings: Uint8Array): Uint8Array;
  /** Adds posts to those that `groups` compares. A worker never forgets them. */
  gather(readings: Uint8Array): void;
  /** It reports its progress. */
  groups(): Members[];
  /** Both are JSON. */
  tally(groups: string, results: string): Group[];
  checkCorrections(json: string): void;
  setCorrections(json: string, readings: Uint8Array): void;
  setThreshold(threshold: number | undefined): void;
  setPrevalence(prevalence: number | undefined): void;
  setShortcut(isAllowed: boolean): void;
}

export interface Request<Name extends keyof Operations = keyof Operations> {
  name: Name;
  parameters: Parameters<Operations[Name]>;
}

export type Reply =
  | { kind: "done"; value: unknown; hasGpu: boolean }
  | { kind: "progress"; share: number }
  | { kind: "refused"; code: "input" | "model"; message: string }
  | { kind: "crashed"; message: string };

/** Bare `ArrayBuffer`s in a message are moved. Typed arrays are copied. */
export function movable(values: readonly unknown[]): ArrayBuffer[] {
  return values.flat().filter((value) => value instanceof ArrayBuffer);
}
