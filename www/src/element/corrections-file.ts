import { correctionsReader } from "claimsift:assets";

import { browser } from "../runtime/browser-host";
import { download } from "../runtime/download";
import { fetchModule, fetchWorkerSource } from "../runtime/engine";
import { ClaimsiftError, type Correction } from "../runtime/types";

export interface ReadRequest {
  module: WebAssembly.Module;
  file: Blob;
  name: string;
}

export type ReadReply = Correction[] | { refusal: string };

/** Reads the file with the command's table reader, which only pages with such a file download. */
export async function fetchCorrections(address: string, signal: AbortSignal): Promise<Correction[]> {
  const [url, reader] = [browser.locate(address), correctionsReader()];
  const [file, source, module] = await Promise.all([
    download(browser, url, { signal, cache: "no-cache" }, (response) => response.blob()),
    fetchWorkerSource(browser, reader.worker, signal),
    fetchModule(browser, reader.wasm, signal),
  ]);
  const reply = await new Promise<ReadReply>((resolve) => {
    const finish = (outcome: ReadReply) => {
      worker.end();
      resolve(outcome);
    };
    const onCrash = (cause: string) => finish({ refusal: `${url.pathname} could not be read (${cause})` });
    const worker = browser.startWorker(source, { onReply: finish, onCrash });
    worker.send({ module, file, name: url.pathname } satisfies ReadRequest);
  });
  if ("refusal" in reply) throw new ClaimsiftError("input", reply.refusal);
  return reply;
}
