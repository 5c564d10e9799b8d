import { tableWasm, tableWorker } from "claimsift:page";

import type { Jobs, Reply } from "./protocol";

/** Runs a job in a worker of its own. Ending the worker is the only way to give wasm memory back. */
export function runJob<Job extends keyof Jobs>(
  job: Job,
  input: Jobs[Job]["input"],
): Promise<Jobs[Job]["output"]> {
  const worker = new Worker(tableWorker);
  return new Promise<Jobs[Job]["output"]>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<Reply<Jobs[Job]["output"]>>) =>
      "output" in data ? resolve(data.output) : reject(new Error(data.error));
    worker.onerror = worker.onmessageerror = () =>
      reject(
        new Error("the part of the page that handles files did not run; check the connection and try again"),
      );
    worker.postMessage({ wasm: tableWasm.href, job, input });
  }).finally(() => worker.terminate());
}
