/** Chooses a build of the engine, and fetches a worker's script and its wasm. */
import { builds } from "claimsift:assets";

import { download, readWithProgress } from "./download";
import type { Host } from "./host";
import { type Build, ClaimsiftError } from "./types";

const SPLAT_ZERO = [0x41, 0, 0xfd, 0x0f];
const RELAXED_DOT = [0xfd, 0x93, 0x02];

/** Instructions that validate only where each build loads, the fastest build first. */
const PROBES: [Build, number[]][] = [
  ["relaxed-simd", [...SPLAT_ZERO, ...SPLAT_ZERO, ...SPLAT_ZERO, ...RELAXED_DOT]],
  ["simd", SPLAT_ZERO],
];

/** Whether a module is valid whose one function runs `code` and returns a vector. */
function validates(code: number[]): boolean {
  const declarations = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b, 3, 2, 1, 0];
  const body = [10, code.length + 4, 1, code.length + 2, 0, ...code, 0x0b];
  return typeof WebAssembly === "object" && WebAssembly.validate(new Uint8Array([...declarations, ...body]));
}

export function chooseBuild(wanted: Build | undefined): Build {
  const found = PROBES.find(
    ([build, code]) => build === (wanted ?? build) && builds[build] && validates(code),
  );
  if (found) return found[0];
  throw new ClaimsiftError(
    "unsupported",
    wanted
      ? `the ${wanted} build does not run here; leave out the build option`
      : "this browser has no WebAssembly SIMD; use Chrome 111, Firefox 119, Safari 16.4 or later",
  );
}

function refuseHtml(response: Response): Response {
  if (response.headers.get("content-type")?.startsWith("text/html")) {
    const cause = "the server sent an HTML page; copy the assets folder beside claimsift.js";
    throw new ClaimsiftError("download", `could not load ${response.url}: ${cause}`);
  }
  return response;
}

export async function fetchWorkerSource(host: Host, url: URL, signal: AbortSignal): Promise<string> {
  const chunks = await download(host, url, { signal }, (response) => readWithProgress(refuseHtml(response)));
  const decoder = new TextDecoder();
  return chunks.map((chunk) => decoder.decode(chunk, { stream: true })).join("");
}

/** Compiled once, so that all workers share the machine code. */
export function fetchModule(host: Host, url: URL, signal: AbortSignal): Promise<WebAssembly.Module> {
  return download(host, url, { signal }, async (response) => {
    try {
      // Streaming also lets the browser keep the machine code, but it insists on this type.
      if (refuseHtml(response).headers.get("content-type") !== "application/wasm") {
        return await WebAssembly.compile(await new Blob(await readWithProgress(response)).arrayBuffer());
      }
      const arriving = readWithProgress(response.clone());
      return (await Promise.all([WebAssembly.compileStreaming(response), arriving]))[0];
    } catch (error) {
      if (!(error instanceof WebAssembly.CompileError || error instanceof EvalError)) throw error;
      const remedy = "a Content Security Policy must allow 'wasm-unsafe-eval' in script-src";
      throw new ClaimsiftError("unsupported", `the engine did not compile; ${remedy} (${error.message})`);
    }
  });
}
