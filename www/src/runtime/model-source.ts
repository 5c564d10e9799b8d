/** From the `model` option to bytes that the engine has accepted. */
import { models } from "claimsift:assets";

import { checkModelSize, download, readWithProgress } from "./download";
import { hasCode } from "./errors";
import type { Host } from "./host";
import { findCached, forgetCached, keepCached } from "./model-cache";
import type { Opened } from "./protocol";
import { ClaimsiftError, type Kernel, type LoadOptions, type ModelInfo, type Progress } from "./types";

/** Resolves once the engine has verified and loaded the bytes. */
type Open = (model: ArrayBuffer) => Promise<Opened>;

const BLOB_DELAY_MS = 100;

export interface Obtained {
  info: ModelInfo;
  kernel: Kernel;
  /** For starting more workers. A browser holds a blob outside the page's memory. */
  file: Promise<Blob>;
  stored: Promise<boolean>;
}

/** The size and checksum are known for the built-in models. */
interface Address {
  url: URL;
  bytes?: number;
  checksum?: string;
}

interface Fetching {
  host: Host;
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}

export async function obtainModel(
  model: NonNullable<LoadOptions["model"]>,
  fetching: Fetching,
  open: Open,
): Promise<Obtained> {
  if (typeof model === "string" || model instanceof URL) {
    return fromAddress(locate(fetching.host, model), fetching, open);
  }
  if (!(model instanceof Blob || model instanceof ArrayBuffer || ArrayBuffer.isView(model))) {
    throw new ClaimsiftError("input", "the model must be a name, a URL, a Blob or bytes");
  }
  checkModelSize(model instanceof Blob ? model.size : model.byteLength);
  // A copy, since the caller may reuse its buffer.
  const bytes = await new Blob([model as BlobPart]).arrayBuffer();
  return obtained(await open(bytes), () => false);
}

function locate(host: Host, model: string | URL): Address {
  if (model instanceof URL) return { url: model };
  if (Object.hasOwn(models, model)) return models[model]!();
  const names = Object.keys(models).join(", ");
  const remedy = `the built-in models are ${names}; for your own, give its URL, such as ./model.claimsift`;
  const unknown = new ClaimsiftError("input", `there is no model called ${JSON.stringify(model)}: ${remedy}`);
  if (!/[./\\]/.test(model)) throw unknown;
  try {
    return { url: host.locate(model) };
  } catch {
    throw unknown;
  }
}

/** The checksum that a bundle's header states, which tells one version of a model from another. */
function statedChecksum(bytes: ArrayBuffer): string {
  return /"checksum":"(\w+)"/.exec(new TextDecoder().decode(bytes.slice(0, 4096)))?.[1] ?? "";
}

/**
 * A cached copy is used at once if it is the built-in model that this script shipped with. Any other
 * may be stale, so the server is asked first, and the copy serves when that fails.
 */
async function fromAddress(address: Address, fetching: Fetching, open: Open): Promise<Obtained> {
  const { url } = address;
  const { host, signal, onProgress } = fetching;
  let cached = await findCached(url);

  const openCached = async (): Promise<Obtained | undefined> => {
    const bytes = await cached?.read();
    cached = undefined;
    if (!bytes) return undefined;
    try {
      const opened = await open(bytes);
      onProgress({ loaded: opened.bytes.byteLength, total: opened.bytes.byteLength });
      return obtained(opened, () => true);
    } catch (error) {
      if (!hasCode(error, "model")) throw error;
      await forgetCached(url);
      return undefined;
    }
  };

  const current = cached && cached.checksum === address.checksum && (await openCached());
  if (current) return current;

  let bytes: ArrayBuffer;
  try {
    bytes = await download(host, url, { signal, cache: "no-cache" }, (response) =>
      readWithProgress(response, address.bytes, onProgress),
    );
  } catch (error) {
    const fallback = hasCode(error, "download") && (await openCached());
    if (fallback) return fallback;
    throw error;
  }
  const opened = await open(bytes).catch((error: unknown) => {
    throw hasCode(error, "model") ? new ClaimsiftError("model", `${url.href}: ${error.message}`) : error;
  });
  const checksum = statedChecksum(opened.bytes);
  return obtained(opened, (file) => keepCached(url, file, checksum));
}

/** Making and storing the blob copies the model, which would hold up a first label. */
function obtained(
  { info, kernel, bytes }: Opened,
  store: (file: Blob) => boolean | Promise<boolean>,
): Obtained {
  const file = new Promise((resolve) => setTimeout(resolve, BLOB_DELAY_MS)).then(() => new Blob([bytes]));
  return { info, kernel, file, stored: file.then(store) };
}
