import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { DIST, SUSPECT, beforeWorker, expect, posts, test } from "../harness/embedding.js";

const gzipped = async (path) => gzipSync(await readFile(join(DIST, path))).length;

/** Runs in the worker. */
function keepMemory() {
  const instantiate = WebAssembly.instantiate;
  WebAssembly.instantiate = async (...parameters) => {
    const instance = await instantiate(...parameters);
    globalThis.memory = instance.exports.memory;
    return instance;
  };
}

async function memoryAfter(page, texts) {
  await page.evaluate(async (texts) => void (await classifier.label(texts)), texts);
  return page.workers()[0].evaluate(() => globalThis.memory.buffer.byteLength);
}

test("the first script is at most 15 KB gzipped, and the runtime at most 1.2 MB", async ({
  site,
  loadTiny,
}) => {
  await loadTiny();
  const paths = site.requests.map(({ url }) => (site.origin + url).slice(site.url.length));
  const sizes = await Promise.all(paths.filter((path) => !path.endsWith(".claimsift")).map(gzipped));
  expect(sizes).toHaveLength(3);
  expect(await gzipped("claimsift.js")).toBeLessThanOrEqual(15_000);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(1_200_000);
});

test("wasm memory stays flat over 10,000 posts", async ({ page, site, loadTiny }) => {
  await beforeWorker(site, keepMemory);
  await loadTiny({ workers: 1 });
  const early = await memoryAfter(page, posts(10_000).slice(9000));
  expect((await memoryAfter(page, posts(10_000))) - early).toBeLessThan(2 ** 20);
});

for (const model of ["tweets", "climate"]) {
  test(`a worker with ${model} has at most 70 MB of wasm memory`, async ({ page, site, loadTiny }) => {
    await beforeWorker(site, keepMemory);
    await loadTiny({ model, workers: 1 });
    expect(await memoryAfter(page, posts(32))).toBeLessThanOrEqual(70e6);
  });
}

test("no request carries a text, or goes to another host", async ({
  page,
  context,
  site,
  stranger,
  embed,
}) => {
  const requested = [];
  context.on("request", (request) => requested.push(request.url()));
  // With no policy, nothing but our own code keeps it so.
  await embed(
    '<textarea id="box" aria-label="Comment"></textarea><claim-sift for="box" model="TINY"></claim-sift>',
    "",
  );
  await page.getByRole("textbox").fill(SUSPECT);
  await expect.poll(() => page.evaluate(() => seen.results.length)).toBe(1);
  await page.evaluate(async (text) => {
    const loaded = await claimsift.load({ model: tiny });
    await loaded.teach([{ text, label: "misinfo", link: "https://example.org/check" }]);
    await loaded.label([`${text} https://example.org/story`], { explain: true });
  }, SUSPECT);

  const isOurs = (url) => url.startsWith(site.url) || url.replace(/^blob:/, "").startsWith(stranger.url);
  expect(requested.filter((url) => !isOurs(url))).toEqual([]);
  const received = [...site.requests, ...stranger.requests];
  expect(received.filter(({ method, url, body }) => method !== "GET" || url.includes("?") || body)).toEqual(
    [],
  );
  expect(JSON.stringify(received)).not.toMatch(/microchips/i);
});
