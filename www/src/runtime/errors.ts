import { ClaimsiftError, type ErrorCode } from "./types";

export function hasCode(error: unknown, code: ErrorCode): error is ClaimsiftError {
  return error instanceof ClaimsiftError && error.code === code;
}

/** Settles as `work` does, or rejects as soon as `signal` aborts. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
