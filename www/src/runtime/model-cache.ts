/**
 * Verified models and the built-in claims, in Cache Storage.
 * Storage may be absent, refused or full, so nothing here rejects.
 */

const CACHE = "claimsift-models-v1";
const CHECKSUM_HEADER = "claimsift-checksum";

export interface CachedModel {
  checksum: string | null;
  /** Empty if the copy cannot be read, and so refused like any damaged one. Its bytes may still be on the disk. */
  read(): Promise<Blob>;
}

async function unlessItFails<T>(use: () => Promise<T>): Promise<T | undefined> {
  try {
    return await use();
  } catch {
    return undefined;
  }
}

export async function findCached(url: URL): Promise<CachedModel | undefined> {
  // A download waits for this answer, and opening the cache first would take a second round trip.
  const response = await unlessItFails(() => caches.match(url, { cacheName: CACHE }));
  return (
    response && {
      checksum: response.headers.get(CHECKSUM_HEADER),
      read: () => response.blob().catch(() => new Blob()),
    }
  );
}

export async function forgetCached(url: URL): Promise<void> {
  await unlessItFails(async () => (await caches.open(CACHE)).delete(url));
}

/** The checksum that a file's header states tells one version of it from another. */
export async function keepCached(url: URL, model: Blob): Promise<boolean> {
  const stored = await unlessItFails(async () => {
    const cache = await caches.open(CACHE);
    const checksum = /"checksum":"(\w+)"/.exec(await model.slice(0, 4096).text())?.[1] ?? "";
    await cache.put(url, new Response(model, { headers: { [CHECKSUM_HEADER]: checksum } }));
    return true;
  });
  return stored ?? false;
}
