/** Models and the built-in claims: downloaded, verified by the engine, and only then cached. */
import { type Fetching, download, readWithProgress } from "./download";
import { hasCode } from "./errors";
import { findCached, forgetCached, keepCached } from "./model-cache";
import type { Chunks } from "./protocol";
import { ClaimsiftError } from "./types";

const BLOB_DELAY_MS = 100;

/** The size and checksum are known for the files that ship beside the script. */
export interface Address {
  url: URL;
  bytes?: number;
  checksum?: string;
}

export interface Accepted {
  /** What `Open` was given, which it may have moved or `joined`. */
  chunks: Chunks | Blob;
}

/** Resolves once the engine has verified the bytes, and rejects with the code `model` if they are faulty. */
export type Open<Opened extends Accepted> = (chunks: Chunks) => Promise<Opened>;

export type Obtained<Opened> = Omit<Opened, "chunks"> & {
  /** For starting more workers. A browser holds a blob outside the page's memory. */
  file: Promise<Blob>;
  stored: Promise<boolean>;
};

/**
 * A cached copy is used at once if it is the file that this script shipped with. Any other
 * may be stale, so the server is asked first, and the copy serves when that fails.
 */
export async function obtainFile<Opened extends Accepted>(
  address: Address,
  { host, signal, onProgress }: Fetching,
  open: Open<Opened>,
): Promise<Obtained<Opened>> {
  const { url } = address;
  let cached = await findCached(url);

  const openCached = async (): Promise<Obtained<Opened> | undefined> => {
    const copy = await cached?.read();
    cached = undefined;
    if (!copy) return undefined;
    try {
      const opened = await open([copy]);
      onProgress({ loaded: copy.size, total: copy.size });
      return obtained(opened, () => true);
    } catch (error) {
      if (!hasCode(error, "model")) throw error;
      await forgetCached(url);
      return undefined;
    }
  };

  const current = cached && cached.checksum === address.checksum && (await openCached());
  if (current) return current;

  let chunks: Chunks;
  try {
    chunks = await download(host, url, { signal, cache: "no-cache", retries: !cached }, (response) =>
      readWithProgress(response, address.bytes, onProgress),
    );
  } catch (error) {
    const fallback = hasCode(error, "download") && (await openCached());
    if (fallback) return fallback;
    throw error;
  }
  const opened = await open(chunks).catch((error: unknown) => {
    throw hasCode(error, "model") ? new ClaimsiftError("model", `${url.href}: ${error.message}`) : error;
  });
  return obtained(opened, (file) => keepCached(url, file));
}

/** Blobs are copied, since one from the cache dies when the user clears the site's data. An unreadable one is left out. */
export async function joined(chunks: Chunks | Blob): Promise<Blob> {
  if (chunks instanceof Blob) return chunks;
  const bytes = async (chunk: Chunks[0]) =>
    chunk instanceof Blob ? chunk.arrayBuffer().catch(() => "") : chunk;
  return new Blob(await Promise.all(chunks.map(bytes)));
}

/** Making and storing the blob copies the bytes, which would hold up a first label. */
export function obtained<Opened extends Accepted>(
  { chunks, ...opened }: Opened,
  store: (file: Blob) => boolean | Promise<boolean>,
): Obtained<Opened> {
  const file = new Promise((resolve) => setTimeout(resolve, BLOB_DELAY_MS)).then(() => joined(chunks));
  return { ...opened, file, stored: file.then(store) };
}
