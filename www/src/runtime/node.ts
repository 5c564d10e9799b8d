/** The runtime in Node: the same engine on worker threads, with files read from the disk. */
import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";

import type { Host, WorkerEvents } from "./host";
import { loadOn } from "./load";
import { ClaimsiftError, type Load } from "./types";

export * from "./types";

/** Gives the worker's script the two globals that it has in a browser. */
const PRELUDE = `
const { parentPort } = require("node:worker_threads");
globalThis.postMessage = (message, { transfer }) => parentPort.postMessage(message, transfer);
globalThis.addEventListener = parentPort.addEventListener.bind(parentPort);
`;

async function fetchOrRead(url: URL, init: RequestInit): Promise<Response> {
  // webpack puts a bare path under /_next/ in place of the address of each of our files.
  if (!url.protocol) {
    const remedy = "leave claimsift out of the server's bundle: in Next.js, add it to serverExternalPackages";
    throw new ClaimsiftError("unsupported", `a bundler moved ${url.href} out of reach; ${remedy}`);
  }
  return url.protocol === "file:" ? new Response(await readFile(url)) : fetch(url, init);
}

const node: Host = {
  cores: availableParallelism(),
  locate: (file) => (/^(https?|file):/i.test(file) ? new URL(file) : pathToFileURL(file)),
  fetch: fetchOrRead,
  // One from `openAsBlob` cannot leave its thread.
  portable: async (file) => new Blob([await file.arrayBuffer()]),
  startWorker<Reply>(source: string, events: WorkerEvents<Reply>) {
    // The process's own flags, such as --input-type, do not suit this script.
    const worker = new Worker(PRELUDE + source, { eval: true, execArgv: [] });
    worker.on("message", (reply: Reply) => events.onReply(reply));
    worker.on("error", (error) => events.onCrash(String(error)));
    worker.on("exit", (code) => events.onCrash(`it exited with status ${code}`));
    // An idle classifier lets the process end; during a call, the call's deadline keeps it alive.
    worker.unref();
    return {
      send: (request, moved) => worker.postMessage(request, moved),
      end: () => void worker.terminate(),
    };
  },
};

export const load: Load = (options = {}) => loadOn(node, options);
