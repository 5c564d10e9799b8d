/** A site with both sides' files, and timed visits to it. */
import { mkdtemp, readFile, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { chromium } from "@playwright/test";

import { findChromium } from "../tests/browser/harness/chromium.js";
import { DIST } from "../tests/browser/harness/paths.js";
import { startServer } from "../tests/browser/harness/server.js";
import { inCheckout } from "../xtask/scripts/paths.js";

const packaged = (path) => readFile(inCheckout(`target/bench/node_modules/${path}`));
const launch = { executablePath: findChromium() };

/** The files, which are served from memory. */
export const files = new Map();
export const site = await startServer();
const browser = await chromium.launch(launch);

export function serve(name, bytes) {
  files.set(name, bytes);
  site.serve(name, bytes);
}

serve("index.html", "<!doctype html><title>Benchmark</title>");
serve("contestants.js", await readFile(inCheckout("bench/contestants.js")));
const assets = (await readdir(join(DIST, "assets"))).map((name) => `assets/${name}`);
for (const name of ["claimsift.js", "models/tweets.claimsift", "models/builtin.claims", ...assets]) {
  serve(name, await readFile(join(DIST, name)));
}

/** Adds the peer with the model in this folder, and returns its name. */
export async function servePeer(model) {
  serve("peer/transformers.min.js", await packaged("@huggingface/transformers/dist/transformers.min.js"));
  for (const name of ["ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm"]) {
    serve(`peer/${name}`, await packaged(`onnxruntime-web/dist/${name}`));
  }
  for (const name of [
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "onnx/model_quantized.onnx",
  ]) {
    serve(`peer/model/${name}`, await readFile(join(model, name)));
  }
  return `transformers.js ${JSON.parse(await packaged("@huggingface/transformers/package.json")).version}`;
}

/**
 * Loads one side, labels `text`, and calls `work` with the page and that time.
 * The cache is empty, unless a `profile` is given.
 */
export async function visit({ side, options, text, profile = browser }, work) {
  const page = await profile.newPage();
  try {
    await page.goto(site.url);
    // Lets the browser finish starting this page's processes.
    await page.waitForTimeout(1000);
    const start = async ([side, options, text]) => {
      const [contestants, began] = [await import("./contestants.js"), performance.now()];
      globalThis.label = await contestants[side](options);
      await globalThis.label([text]);
      return performance.now() - began;
    };
    return await work(page, await page.evaluate(start, [side, options, text]));
  } finally {
    await page.close();
  }
}

/** Calls `work` with a browser that keeps its caches on disk, as a visitor's does. */
export async function withProfile(work) {
  const folder = await mkdtemp(join(tmpdir(), "claimsift-bench-"));
  const profile = await chromium.launchPersistentContext(folder, launch);
  try {
    return await work(profile);
  } finally {
    await profile.close();
    await rm(folder, { recursive: true });
  }
}

/** Milliseconds for each list. */
export function time(page, lists, batch) {
  const timeEach = async ([lists, batch]) => {
    const times = [];
    for (const list of lists) {
      const began = performance.now();
      await globalThis.label(list, batch);
      times.push(performance.now() - began);
    }
    return times;
  };
  return page.evaluate(timeEach, [lists, batch]);
}

export async function close() {
  await browser.close();
  site.stop();
}
