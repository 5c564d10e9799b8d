/** Copies a model's file into the engine's memory. */
import { ModelFile } from "claimsift:engine";

import type { Chunks } from "../protocol";

/** Small enough to stay in a processor's cache between the two copies. */
const PIECE_BYTES = 2 ** 20;

export async function readIn(chunks: Chunks): Promise<ModelFile> {
  const sizeOf = (chunk: Chunks[0]) => (chunk instanceof Blob ? chunk.size : chunk.byteLength);
  const file = new ModelFile(chunks.reduce((sum, chunk) => sum + sizeOf(chunk), 0));
  try {
    for (const chunk of chunks) {
      if (chunk instanceof Blob) await addBlob(file, chunk);
      else file.add(new Uint8Array(chunk));
    }
    return file;
  } catch (error) {
    file.free();
    throw Object.assign(new Error(`the model could not be read (${String(error)})`), { name: "model" });
  }
}

/** New memory is slow at its first use, so one buffer serves for every piece where the browser allows it. */
async function addBlob(file: ModelFile, blob: Blob): Promise<void> {
  let reader: ReadableStreamBYOBReader;
  try {
    reader = blob.stream().getReader({ mode: "byob" });
  } catch {
    return file.add(new Uint8Array(await blob.arrayBuffer()));
  }
  for (let buffer = new ArrayBuffer(PIECE_BYTES), left = blob.size; left > 0;) {
    const { done, value } = await reader.read(new Uint8Array(buffer));
    if (done) return;
    file.add(value);
    left -= value.length;
    buffer = value.buffer;
  }
}
