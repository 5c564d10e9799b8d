/** From the `model` or `matcher` option to bytes that the engine has accepted. */
import { models } from "claimsift:assets";

import { type Fetching, checkModelSize } from "./download";
import type { Host } from "./host";
import { isBinary, locateFile } from "./input";
import { ClaimsiftError, type ModelSource } from "./types";
import { type Accepted, type Address, type Obtained, type Open, obtainFile, obtained } from "./verified-file";

/** Checks an option, and copies its bytes, since the caller may reuse its buffer. */
export function locateModel(host: Host, model: ModelSource, what: "model" | "matcher"): Address | Blob {
  if (model instanceof URL) return { url: model };
  if (isBinary(model)) {
    checkModelSize(model instanceof Blob ? model.size : model.byteLength);
    return new Blob([model as BlobPart]);
  }
  if (typeof model !== "string") {
    throw new ClaimsiftError("input", `the ${what} must be a name, a URL, a Blob or bytes`);
  }
  if (Object.hasOwn(models, model)) return models[model]!();
  const url = locateFile(host, model);
  if (url) return { url };
  const names = Object.keys(models).join(", ");
  const remedy = `the built-in models are ${names}; for your own, give its URL, such as ./model.claimsift`;
  throw new ClaimsiftError("input", `there is no model called ${JSON.stringify(model)}: ${remedy}`);
}

export async function obtainModel<Opened extends Accepted>(
  model: Address | Blob,
  fetching: Fetching,
  open: Open<Opened>,
): Promise<Obtained<Opened>> {
  if (!(model instanceof Blob)) return obtainFile(model, fetching, open);
  return obtained(await open([await model.arrayBuffer()]), () => false);
}
