/** Messages to and from the table worker. The shapes are those of the `claimsift-web-table` crate. */
import type { Result } from "../../runtime/types";
import type { Source } from "../source";

/** Answers to the reader's questions. */
export type Choices = Partial<Record<Question["about"], string>>;

export type Question = { about: "text" | "label"; among: string[] } | { about: "encoding" };

export interface Refusal {
  message: string;
  /** What to ask the user so that reading can go on. */
  question: Question | null;
}

export type ReadOutcome = { table: Omit<Source, "name"> } | { refusal: Refusal };

export interface ResultsTable {
  header: string[];
  idColumn: number | null;
  rows: { cells: string[]; result: Result }[];
}

export interface Jobs {
  read: { input: { file: File; choices: Choices; maxPosts: number }; output: ReadOutcome };
  writeResults: { input: ResultsTable; output: Blob };
  writeRows: { input: string[][]; output: Blob };
}

/** `wasm` is the address of the module. */
export type Request = {
  [Job in keyof Jobs]: { wasm: string; job: Job; input: Jobs[Job]["input"] };
}[keyof Jobs];
export type Reply<Output = unknown> = { output: Output } | { error: string };
