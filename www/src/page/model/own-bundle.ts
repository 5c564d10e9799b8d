/** The last bundle that the user opened, kept so that it is there on the next visit. */
import { transact } from "../database";

export interface OwnBundle {
  name: string;
  bytes: Blob;
}

const KEY = "own";

export async function recallBundle(): Promise<OwnBundle | undefined> {
  const request = await transact("bundles", "readonly", (store) => store.get(KEY)).catch(() => undefined);
  return request?.result as OwnBundle | undefined;
}

/** Resolves to whether it was stored. */
export function keepBundle(bundle: OwnBundle): Promise<boolean> {
  return transact("bundles", "readwrite", (store) => store.put(bundle, KEY)).then(
    () => true,
    () => false,
  );
}
