import { abortable, following } from "./errors";
import type { Host } from "./host";
import { STALL_SECONDS, noteBytes, watchForStall } from "./stall";
import { ClaimsiftError, type Progress } from "./types";

/** Twice the size of a bundle of XLM-R base. */
export const MAX_FILE_BYTES = 600 * 2 ** 20;
/** Short, since someone is waiting. A longer outage is for the caller to sit out, as the element does. */
const RETRY_DELAYS_MS = [500, 2000];

export interface Fetching {
  host: Host;
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}

export function checkModelSize(bytes: number): void {
  if (bytes > MAX_FILE_BYTES) {
    const limit = `${MAX_FILE_BYTES / 2 ** 20} MiB`;
    throw new ClaimsiftError("model", `the model is over the limit of ${limit}; is it a .claimsift file?`);
  }
}

interface Asking {
  signal: AbortSignal;
  cache?: RequestCache;
  /** False where the caller has a copy to fall back on, which is better than waiting. */
  retries?: boolean;
}

type Attempt<T> = { value: T } | { cause: string; mayPass: boolean };

/**
 * Fetches a file, and tries again after a failure that may pass. The last failure is a `download` error.
 * `read` must take the body with `readWithProgress`, or a slow download passes for a stalled one.
 */
export async function download<T>(
  host: Host,
  url: URL,
  { retries = true, ...init }: Asking,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  const delays = retries ? [...RETRY_DELAYS_MS] : [];
  for (;;) {
    const outcome = await attempt(host, url, init, read);
    if ("value" in outcome) return outcome.value;
    const delay = outcome.mayPass && delays.shift();
    if (!delay) throw new ClaimsiftError("download", `could not load ${url.href}: ${outcome.cause}`);
    await abortable(new Promise((resolve) => setTimeout(resolve, delay)), init.signal);
  }
}

async function attempt<T>(
  host: Host,
  url: URL,
  init: Asking,
  read: (response: Response) => Promise<T>,
): Promise<Attempt<T>> {
  init.signal.throwIfAborted();
  const ended = following(init.signal);
  watchForStall(() => ended.abort(), ended.signal);
  let response: Response | undefined;
  try {
    response = await host.fetch(url, { ...init, signal: ended.signal });
    return response.ok ? { value: await read(response) } : refusal(url, response.status);
  } catch (error) {
    init.signal.throwIfAborted();
    if (error instanceof ClaimsiftError) throw error;
    const message = error instanceof Error ? error.message : String(error);
    if (url.protocol === "file:") return { cause: `${message}; check the path`, mayPass: false };
    if (globalThis.navigator?.onLine === false) {
      return { cause: "this device is offline; connect it and try again", mayPass: false };
    }
    const mishap = ended.signal.aborted
      ? `stalled for ${STALL_SECONDS} seconds`
      : response && "was cut short";
    const cause = mishap
      ? `the download ${mishap}; check the connection and try again`
      : `${message}; check the connection, and that CORS and connect-src allow it`;
    return { cause, mayPass: true };
  } finally {
    ended.abort();
  }
}

function refusal(url: URL, status: number): Attempt<never> {
  const mayPass = status >= 500 || status === 408 || status === 429;
  // Before version 8, Vite's development server moves the script there, away from its files.
  const remedy = url.pathname.includes("/.vite/deps/")
    ? "add claimsift to optimizeDeps.exclude in Vite's config"
    : "check the address";
  return { cause: `the server answered ${status}; ${mayPass ? "try again later" : remedy}`, mayPass };
}

export async function readWithProgress(
  response: Response,
  expected?: number,
  onProgress: (progress: Progress) => void = () => {},
  checkSize = checkModelSize,
): Promise<ArrayBuffer[]> {
  let total = expected ?? (Number(response.headers.get("content-length")) || undefined);
  checkSize(total ?? 0);
  const chunks = [];
  let loaded = 0;
  onProgress({ loaded, total });
  const reader = response.body?.getReader();
  for (let chunk; (chunk = (await reader?.read())?.value);) {
    noteBytes();
    checkSize((loaded += chunk.length));
    // The stated length may be that of a compressed reply.
    if (total && loaded > total) total = undefined;
    chunks.push((chunk.length < chunk.buffer.byteLength ? new Uint8Array(chunk) : chunk).buffer);
    onProgress({ loaded, total });
  }
  return chunks;
}
