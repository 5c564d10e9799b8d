import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { DIST, PLAIN, TINY_MODEL, beforeWorker, cutShort, expect, test } from "../harness/embedding.js";

const GOOD = await readFile(TINY_MODEL);
const edited = (from, to) => Buffer.from(GOOD.toString("latin1").replace(from, to), "latin1");
const BUILT_IN = ["models/tweets.claimsift", "models/builtin.claims"];

/** Loads a model, waits until it is stored, labels a text, and says how that went. */
function tryModel(page, model) {
  return page.evaluate(
    ([model, text]) =>
      failure(
        claimsift.load({ model: model ?? tiny }).then(async (loaded) => {
          await loaded.stored;
          await loaded.label(text);
          loaded.dispose();
        }),
      ),
    [model, PLAIN],
  );
}

/** After this only the cached copy of the tiny model can serve. */
async function cacheAndCutOff(page, site) {
  await tryModel(page);
  site.serve("tiny.claimsift", (response) => response.destroy());
}

function cachedSizes(page) {
  return page.evaluate(async () => {
    const responses = await (await caches.open("claimsift-models-v1")).matchAll();
    return Promise.all(responses.map(async (response) => (await response.blob()).size));
  });
}

function plant(page, url, checksum, numbers) {
  return page.evaluate(
    async ([url, checksum, numbers]) => {
      const cache = await caches.open("claimsift-models-v1");
      const headers = checksum ? { "claimsift-checksum": checksum } : (await cache.match(url)).headers;
      await cache.put(url, new Response(new Uint8Array(numbers), { headers }));
    },
    [url, checksum, numbers],
  );
}

const BAD_REPLIES = {
  "a download that is cut half-way": [cutShort(GOOD), /^download: .*cut short/],
  "a truncated file": [GOOD.subarray(0, -100), /^model: .*tiny.claimsift.*truncated/],
  "an altered file": [
    GOOD.map((byte, at) => (at === GOOD.length - 9 ? byte ^ 1 : byte)),
    /^model: .*checksum/,
  ],
  "a newer format": [edited('"format_version":"1"', '"format_version":"9"'), /^model: .*update claimsift/],
  "an HTML page": ["<!doctype html><title>Not found</title>", /^model: .*HTML page/],
  "a missing file": [(response) => response.writeHead(404).end(), /^download: .*404/],
  "a file past the limit": [
    (response) => response.writeHead(200, { "content-length": 2 ** 31 }).write(GOOD),
    /^model: .*over the limit/,
  ],
};

for (const [name, [reply, message]] of Object.entries(BAD_REPLIES)) {
  test(`${name} is a clear error, is not cached, and leaves no worker`, async ({ page, site, embed }) => {
    site.serve("tiny.claimsift", reply);
    await embed();
    expect(await tryModel(page)).toMatch(message);
    expect(await cachedSizes(page)).toEqual([]);
    await expect.poll(() => page.workers().length).toBe(0);
    site.serve("tiny.claimsift", GOOD);
    expect(await tryModel(page)).toBe("no failure");
  });
}

test("progress rises to the model's size, also when the server compresses it", async ({
  page,
  site,
  embed,
}) => {
  await embed();
  const watch = () =>
    page.evaluate(async () => {
      const steps = [];
      await claimsift.load({ model: tiny, onProgress: (step) => steps.push(step) });
      return steps;
    });
  site.serve("tiny.claimsift", GOOD, { "content-length": GOOD.length });
  expect((await watch()).at(-1)).toEqual({ loaded: GOOD.length, total: GOOD.length });

  const zipped = gzipSync(GOOD);
  site.serve("tiny.claimsift", zipped, { "content-encoding": "gzip", "content-length": zipped.length });
  const steps = await watch();
  expect(steps.at(-1).loaded).toBe(GOOD.length);
  expect(steps.filter(({ loaded, total }) => loaded > total)).toEqual([]);
});

/** Runs in the page. Each body comes as views of one buffer, a few bytes at first and then ever more. */
function fetchInPieces() {
  const whole = fetch;
  globalThis.fetch = async (...request) => {
    const response = await whole(...request);
    const bytes = new Uint8Array(await response.arrayBuffer());
    const start = (stream) => {
      for (let at = 0; at < bytes.length; at = 2 * at + 1) stream.enqueue(bytes.subarray(at, 2 * at + 1));
      stream.close();
    };
    return new Response(new ReadableStream({ start }), response);
  };
}

test("a model that arrives in pieces of any size is opened, and cached whole under its checksum", async ({
  page,
  embed,
}) => {
  await page.addInitScript(fetchInPieces);
  await embed();
  expect(await tryModel(page)).toBe("no failure");
  const [checksum, text] = await page.evaluate(async () => {
    const copy = await caches.match(tiny);
    return [copy.headers.get("claimsift-checksum"), await copy.text()];
  });
  expect(text).toContain(`"checksum":"${checksum}"`);
  expect(text === GOOD.toString()).toBe(true);
});

test("the engine is fetched while the model is still on its way, and loading can be aborted", async ({
  page,
  site,
  embed,
}) => {
  site.serve("tiny.claimsift", () => {});
  await embed();
  await page.evaluate(() => {
    globalThis.abort = new AbortController();
    globalThis.loading = failure(claimsift.load({ model: tiny, signal: globalThis.abort.signal }));
  });
  await expect.poll(() => site.requests.some(({ url }) => url.endsWith(".wasm"))).toBe(true);
  await expect.poll(() => page.workers().length).toBe(1);
  expect(await page.evaluate(() => (globalThis.abort.abort(), globalThis.loading))).toMatch(/^AbortError/);
  await expect.poll(() => page.workers().length).toBe(0);
});

test("tweets and its claims are downloaded once, and again if a copy is damaged or stale", async ({
  page,
  site,
  embed,
}) => {
  const sizes = await Promise.all(BUILT_IN.map(async (path) => (await readFile(join(DIST, path))).length));
  const downloads = (path) => site.requests.filter(({ url }) => url.endsWith(path)).length;
  const plantBoth = (...copy) => Promise.all(BUILT_IN.map((path) => plant(page, site.url + path, ...copy)));
  const expectAfterLoading = async (count) => {
    expect(await tryModel(page, "tweets")).toBe("no failure");
    expect(BUILT_IN.map(downloads)).toEqual([count, count]);
    await expect.poll(async () => new Set(await cachedSizes(page))).toEqual(new Set(sizes));
  };
  await embed();
  await expectAfterLoading(1);
  await expectAfterLoading(1);
  await plantBoth(undefined, [1, 2, 3]);
  await expectAfterLoading(2);
  await plantBoth("of an older release", [...GOOD]);
  await expectAfterLoading(3);
});

test("the cached copy of one's own model serves only while its host does not", async ({
  page,
  site,
  embed,
}) => {
  await embed();
  await cacheAndCutOff(page, site);
  expect(await tryModel(page)).toBe("no failure");
  site.serve("tiny.claimsift", GOOD.subarray(0, -100));
  expect(await tryModel(page)).toMatch(/truncated/);
  expect(await cachedSizes(page)).toEqual([GOOD.length]);
});

test("a returning visitor who clears the site's data keeps a model that can start new workers", async ({
  page,
  context,
  site,
  stranger,
  embed,
}) => {
  await embed();
  await cacheAndCutOff(page, site);
  await page.evaluate(async () => {
    globalThis.classifier = await claimsift.load({ model: tiny });
    await classifier.stored;
  });
  const label = () => page.evaluate((text) => classifier.label(text), PLAIN);
  const before = await label();
  const session = await context.newCDPSession(page);
  await session.send("Storage.clearDataForOrigin", { origin: stranger.origin, storageTypes: "all" });
  await expect.poll(() => page.workers().length).toBe(1);
  await page.workers()[0].evaluate(() => void setTimeout(() => reportError(new Error("out of memory"))));
  await expect.poll(() => page.workers().length).toBe(0);
  expect(await label()).toEqual(before);
});

test("a cached model opens in a browser that cannot read a blob piece by piece", async ({
  page,
  site,
  embed,
}) => {
  await beforeWorker(site, () => (Blob.prototype.stream = () => new ReadableStream()));
  await embed();
  await cacheAndCutOff(page, site);
  expect(await tryModel(page)).toBe("no failure");
});

const REFUSALS = {
  refused: () => {
    const refuse = () => Promise.reject(new DOMException("", "SecurityError"));
    Object.assign(CacheStorage.prototype, { open: refuse, match: refuse });
  },
  full: () => (Cache.prototype.put = () => Promise.reject(new DOMException("", "QuotaExceededError"))),
};

for (const [name, refusal] of Object.entries(REFUSALS)) {
  test(`it works when storage is ${name}`, async ({ page, loadTiny }) => {
    await page.addInitScript(refusal);
    await loadTiny();
    expect(await page.evaluate((text) => classifier.label(text), PLAIN)).toHaveProperty("score");
    expect(await page.evaluate(() => classifier.stored)).toBe(false);
  });
}

test("it works in an insecure context, which has no cache and no WebGPU", async ({ page }) => {
  // Playwright answers every request, so this name is never looked up.
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === "/") return route.fulfill({ contentType: "text/html", body: "" });
    return route.fulfill({ path: pathname === "/tiny.claimsift" ? TINY_MODEL : join(DIST, pathname) });
  });
  await page.goto("http://insecure.test/");
  const outcome = await page.evaluate(async (text) => {
    const { load } = await import("/claimsift.js");
    const loaded = await load({ model: "tiny.claimsift", backend: "webgpu" });
    return [isSecureContext, loaded.backend, (await loaded.label(text)).language];
  }, PLAIN);
  expect(outcome).toEqual([false, "wasm", "en"]);
});
