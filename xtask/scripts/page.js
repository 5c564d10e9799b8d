/** The page's script and styles, which trunk then gives hashed names, and its table worker. */
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";

import { build } from "esbuild";

import { publishHashed } from "./assets.js";
import { readCards } from "./cards.js";
import { PUBLIC, inCheckout } from "./paths.js";

const COMMON = {
  bundle: true,
  minify: true,
  target: "es2022",
  alias: { "claimsift:table": inCheckout("target/web/table/module.js") },
};

async function builtModule() {
  const { outputFiles } = await build({
    ...COMMON,
    entryPoints: [inCheckout("www/src/page/table/worker.ts")],
    format: "iife",
    write: false,
  });
  const wasm = await readFile(inCheckout("target/web/table/module_bg.wasm"));
  return `
    export const cards = ${JSON.stringify(await readCards(inCheckout("www/models")))};
    export const tableWorker = ${await publishHashed("worker-table", "js", outputFiles[0].contents)};
    export const tableWasm = ${await publishHashed("table", "wasm", wasm)};`;
}

/** Needs `claimsift.js`, which the page imports as any other site would. */
export async function bundlePage() {
  const contents = await builtModule();
  const hash = createHash("sha256").update(await readFile(`${PUBLIC}/claimsift.js`));
  // Its name is fixed, so the query keeps a browser's cache from giving a new page an old runtime.
  const runtime = { path: `./claimsift.js?${hash.digest("hex").slice(0, 12)}`, external: true };
  const plugin = {
    name: "page",
    setup(bundler) {
      bundler.onResolve({ filter: /\/runtime\/index$/ }, () => runtime);
      bundler.onResolve({ filter: /^claimsift:page$/ }, ({ path }) => ({ path, namespace: "page" }));
      bundler.onLoad({ filter: /./, namespace: "page" }, () => ({ contents }));
    },
  };
  await build({
    ...COMMON,
    entryPoints: ["www/src/page/main.ts", "www/styles/page.css"].map((path) => ({
      in: inCheckout(path),
      out: "page",
    })),
    outdir: inCheckout("target/web/page"),
    format: "esm",
    plugins: [plugin],
  });
}
