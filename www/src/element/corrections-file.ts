import { correctionsReader } from "claimsift:assets";

import { browser } from "../runtime/browser-host";
import { download } from "../runtime/download";
import { fetchModule, fetchWorkerSource } from "../runtime/engine";
import { ClaimsiftError, type Classifier, type Correction, type LabelInfo } from "../runtime/types";

export interface ReadRequest {
  module: WebAssembly.Module;
  file: Blob;
  name: string;
  labels: LabelInfo[];
}

export type ReadReply =
  { found: { corrections: Correction[]; warnings: string[] } } | { refusal: { message: string } };

/**
 * Reads the file with the command's reader, which only pages with such a file download.
 * The downloads overlap with that of the model, whose labels the file must have.
 */
export async function fetchCorrections(
  address: string,
  loading: Promise<Classifier>,
  signal: AbortSignal,
): Promise<Correction[]> {
  const [url, reader] = [browser.locate(address), correctionsReader()];
  const [file, source, module, { model }] = await Promise.all([
    download(browser, url, { signal, cache: "no-cache" }, (response) => response.blob()),
    fetchWorkerSource(browser, reader.worker, signal),
    fetchModule(browser, reader.wasm, signal),
    loading,
  ]);
  const reply = await new Promise<ReadReply>((resolve) => {
    const finish = (outcome: ReadReply) => {
      worker.end();
      resolve(outcome);
    };
    const onCrash = (cause: string) =>
      finish({ refusal: { message: `${url.pathname} could not be read (${cause})` } });
    const worker = browser.startWorker(source, { onReply: finish, onCrash });
    worker.send({ module, file, name: url.pathname, labels: model.labels } satisfies ReadRequest);
  });
  if ("refusal" in reply) throw new ClaimsiftError("input", reply.refusal.message);
  for (const warning of reply.found.warnings) console.warn("claim-sift:", warning);
  return reply.found.corrections;
}
