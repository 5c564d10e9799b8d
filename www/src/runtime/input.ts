/** Checks what callers pass, before any of it is queued, and copies it so that they may reuse theirs. */
import type { Host } from "./host";
import type { Texts } from "./protocol";
import { ClaimsiftError, type Correction, type Dismissal, type LoadOptions, type Post } from "./types";

export interface Posts extends Texts {
  ids: string[];
}

/** The engine's limit. Each candidate costs a pass of the pair model. */
const MAX_CANDIDATES = 50;

export function refuse(message: string): never {
  throw new ClaimsiftError("input", message);
}

export function isBinary(value: unknown): value is Blob | ArrayBuffer | ArrayBufferView {
  return value instanceof Blob || value instanceof ArrayBuffer || ArrayBuffer.isView(value);
}

/** Undefined for a bare word, which is more likely a misspelt name than a file. */
export function locateFile(host: Host, name: string): URL | undefined {
  try {
    return /[./\\]/.test(name) ? host.locate(name) : undefined;
  } catch {
    return undefined;
  }
}

export function checkText(value: unknown, what: string, maxBytes: number): string {
  if (typeof value !== "string") refuse(`${what} is ${value === null ? "null" : typeof value}, not a string`);
  // A UTF-16 unit takes one to three bytes, so few texts need counting.
  const { length } = value;
  if (length * 3 > maxBytes && (length > maxBytes || utf8Length(value) > maxBytes)) {
    refuse(`${what} is over the limit of ${maxBytes} bytes; split it into shorter texts`);
  }
  return value.toWellFormed();
}

function utf8Length(text: string): number {
  return new TextEncoder().encode(text).length;
}

function checkList<T>(list: readonly T[], what: string): T[] {
  const isArray: boolean = Array.isArray(list);
  if (!isArray) refuse(`the ${what} must be an array`);
  // Unlike `map`, this visits the holes of a sparse array.
  return [...list];
}

export function checkPosts(list: readonly Post[], maxBytes: number): Posts {
  const posts: Posts = { texts: [], contexts: [], ids: [] };
  for (const [index, item] of checkList(list, "posts").entries()) {
    const post = typeof item === "object" && item !== null ? item : { text: item };
    const number = String(index + 1);
    posts.texts.push(checkText(post.text, `text ${number}`, maxBytes));
    posts.contexts.push(checkText(post.context ?? "", `the context of text ${number}`, maxBytes));
    posts.ids.push(checkText(post.id ?? number, `the id of text ${number}`, maxBytes));
  }
  return posts;
}

export function checkCorrections(list: readonly Correction[], maxBytes: number): Correction[] {
  return checkList<Partial<Correction> | null>(list, "corrections").map((example, index) => {
    const field = (name: keyof Correction) =>
      checkText(example?.[name], `the ${name} of correction ${index + 1}`, maxBytes);
    const optional = (name: keyof Correction) => (example?.[name] ? field(name) : undefined);
    return { text: field("text"), label: field("label"), note: optional("note"), link: optional("link") };
  });
}

export function checkDismissals(list: readonly Dismissal[], maxBytes: number): Dismissal[] {
  return checkList<Partial<Dismissal> | null>(list, "dismissals").map((given, index) => {
    const field = (name: keyof Dismissal) =>
      checkText(given?.[name], `the ${name} of dismissal ${index + 1}`, maxBytes);
    return { text: field("text"), claim: field("claim") };
  });
}

export function checkPrevalence(prevalence: number | undefined): void {
  if (prevalence !== undefined && !(typeof prevalence === "number" && prevalence > 0 && prevalence < 1)) {
    refuse(
      `the prevalence is ${JSON.stringify(prevalence)}, and must be a number between 0 and 1: 0.01 means 1%`,
    );
  }
}

/** `written` is what the message quotes, where the number was read from a text. */
export function checkThreshold(threshold: number | undefined, written: unknown = threshold): void {
  if (threshold !== undefined && !(typeof threshold === "number" && threshold >= 0 && threshold <= 1)) {
    const shown = typeof written === "number" ? written : JSON.stringify(written);
    refuse(`the threshold is ${shown}, and must be a number from 0 to 1, such as 0.8`);
  }
}

export function checkCandidates(count: number | undefined): void {
  if (count !== undefined && !(Number.isInteger(count) && count >= 0 && count <= MAX_CANDIDATES)) {
    refuse(`candidates must be a whole number from 0 to ${MAX_CANDIDATES}`);
  }
}

export function checkOptions(options: LoadOptions): void {
  if (typeof options !== "object" || options === null)
    refuse('load takes an object, such as { model: "tweets" }');
  const { backend = "auto", workers = 1 } = options;
  if (!["auto", "wasm", "webgpu"].includes(backend)) {
    refuse(`there is no backend called ${JSON.stringify(backend)}; choose "auto", "wasm" or "webgpu"`);
  }
  if (!(Number.isInteger(workers) && workers >= 1)) refuse("workers must be a whole number from 1");
  if (!["undefined", "string"].includes(typeof options.kernel)) refuse("kernel must be a kernel's name");
  if (!["undefined", "boolean"].includes(typeof options.shortcut)) refuse("shortcut must be true or false");
  checkCandidates(options.candidates);
  checkThreshold(options.threshold);
  checkPrevalence(options.prevalence);
}
