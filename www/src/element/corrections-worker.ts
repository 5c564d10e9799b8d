/** Turns one file into corrections. Ending the worker then gives the reader's memory back. */
import init, { read_corrections } from "claimsift:table";

import type { ReadReply, ReadRequest } from "./corrections-file";

async function readCorrections({ module, file, name, labels }: ReadRequest): Promise<ReadReply> {
  await init({ module_or_path: module });
  const bytes = new Uint8Array(await file.arrayBuffer());
  return JSON.parse(read_corrections(bytes, name, "{}", JSON.stringify(labels))) as ReadReply;
}

addEventListener("message", (event: MessageEvent<ReadRequest>) => {
  readCorrections(event.data).then((reply) => postMessage(reply), reportError);
});
