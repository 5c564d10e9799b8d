/** Bundles the TypeScript, once the wasm is built. */
import { cp, rm } from "node:fs/promises";

import { build } from "esbuild";

import { publishAssets } from "./assets.js";
import { bundlePage } from "./page.js";
import { NPM, PUBLIC, inCheckout } from "./paths.js";

await Promise.all([PUBLIC, NPM].map((folder) => rm(folder, { recursive: true, force: true })));
const plugins = [await publishAssets()];

/** A script finds the assets from its own URL, so each must end up in the root of the site. */
function bundle(entry, outfile, options = {}) {
  const common = { bundle: true, minify: true, format: "esm", target: "es2022", plugins };
  return build({ ...common, entryPoints: [inCheckout(entry)], outfile, ...options });
}

await Promise.all([
  cp(inCheckout("www/examples"), `${PUBLIC}/examples`, { recursive: true }),
  bundle("www/src/element/index.ts", `${PUBLIC}/claimsift.js`),
  bundle("www/src/runtime/node.ts", `${NPM}/node.js`, { platform: "node", minify: false }),
]);
await bundlePage();
