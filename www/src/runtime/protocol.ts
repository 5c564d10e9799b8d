/** What the page's thread and a worker say to each other. A worker has one request at a time. */
import type { Batch, Kernel, ModelInfo, Result } from "./types";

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

export interface Opened {
  info: ModelInfo;
  /** The name of the CPU's kernel. */
  kernel: Kernel;
  bytes: ArrayBuffer;
}

export interface Operations {
  /** Returns the most bytes that a text may have. */
  boot(module: WebAssembly.Module): Promise<number>;
  /** A buffer is moved to the worker and back, since copying a model would delay the first label. */
  open(model: Blob | ArrayBuffer, kernel: Kernel | undefined): Promise<Opened>;
  /** Without a trial, any adapter that works is taken. */
  openGpu(model: Blob, trial?: Trial): Promise<void>;
  read(posts: Texts): Promise<Uint8Array>;
  label(posts: Texts, explain: boolean): Promise<Omit<Batch, "start">>;
  judge(readings: Uint8Array[]): Result[][];
  tokenIds(text: string, context: string): number[][];
  textKeys(texts: string[]): string[];
  checkCorrections(json: string): void;
  setCorrections(json: string, readings: Uint8Array): void;
  setThreshold(threshold: number | undefined): void;
  setPrevalence(prevalence: number | undefined): void;
}

export interface Request<Name extends keyof Operations = keyof Operations> {
  name: Name;
  parameters: Parameters<Operations[Name]>;
}

export type Reply =
  | { kind: "done"; value: unknown; hasGpu: boolean }
  | { kind: "refused"; code: "input" | "model"; message: string }
  | { kind: "crashed"; message: string };

/** A bare `ArrayBuffer` in a message is moved. Typed arrays are copied. */
export function movable(values: readonly unknown[]): ArrayBuffer[] {
  return values.filter((value) => value instanceof ArrayBuffer);
}
