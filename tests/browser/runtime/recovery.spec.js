import { PLAIN, SUSPECT, beforeWorker, expect, posts, strictPolicy, test } from "../harness/embedding.js";

const label = (page, input) => page.evaluate((input) => classifier.label(input), input);
const backend = (page) => page.evaluate(() => classifier.backend);

function expectSameScores(found, expected) {
  expect(found).toHaveLength(expected.length);
  for (const [index, { score }] of found.entries()) {
    expect(Math.abs(score - expected[index].score)).toBeLessThanOrEqual(0.02);
  }
}

/** Runs in the worker. */
function keepDevice() {
  const request = GPUAdapter.prototype.requestDevice;
  GPUAdapter.prototype.requestDevice = async function (...parameters) {
    return (globalThis.device = await request.apply(this, parameters));
  };
}

const LOSSES = {
  "between calls": () => globalThis.device.destroy(),
  "during a call": () => (GPUQueue.prototype.submit = () => globalThis.device.destroy()),
};

for (const [when, lose] of Object.entries(LOSSES)) {
  test(`a GPU that is lost ${when} gives way to wasm`, async ({ page, site, loadTiny }) => {
    await beforeWorker(site, keepDevice);
    await loadTiny({ backend: "webgpu" });
    const before = await label(page, [SUSPECT, PLAIN]);
    expect(await backend(page)).toBe("webgpu");
    await page.workers()[0].evaluate(lose);
    expectSameScores(await label(page, [PLAIN, SUSPECT]), before.reverse());
    expect(await backend(page)).toBe("wasm");
  });
}

test("without an adapter, webgpu falls back to wasm", async ({ page, site, loadTiny }) => {
  await beforeWorker(site, () => (GPU.prototype.requestAdapter = async () => null));
  await loadTiny({ backend: "webgpu" });
  expect(await label(page, PLAIN)).toHaveProperty("score");
  expect(await backend(page)).toBe("wasm");
});

test("auto never opens a software adapter", async ({ page, site, loadTiny }) => {
  await beforeWorker(site, keepDevice);
  await loadTiny({ workers: 1 });
  await label(page, posts(300));
  expect(await backend(page)).toBe("wasm");
  expect(await page.workers()[0].evaluate(() => "device" in globalThis)).toBe(false);
});

/** Runs in the worker: the adapter passes for hardware, and the clock runs by the work that is done. */
function fakeHardware(gpuMilliseconds) {
  const info = { vendor: "acme", architecture: "", device: "", description: "", isFallbackAdapter: false };
  Object.defineProperty(GPUAdapter.prototype, "info", { get: () => info });
  let [time, usedGpu] = [0, false];
  globalThis.submissions = 0;
  const submit = GPUQueue.prototype.submit;
  GPUQueue.prototype.submit = function (commands) {
    usedGpu = ++globalThis.submissions > 0;
    submit.call(this, commands);
  };
  performance.now = () => {
    time += usedGpu ? gpuMilliseconds : 100;
    usedGpu = false;
    return time;
  };
}

for (const [gpuMilliseconds, winner] of [
  [10, "webgpu"],
  [200, "wasm"],
]) {
  test(`auto takes ${winner} where it measures faster, but not before the first label`, async ({
    page,
    site,
    loadTiny,
  }) => {
    await beforeWorker(site, `() => (${fakeHardware})(${gpuMilliseconds})`);
    await loadTiny({ workers: 1 });
    const submissions = () => page.workers()[0].evaluate(() => globalThis.submissions);
    const first = await label(page, posts(2));
    expect(await submissions()).toBe(0);
    await label(page, posts(220));
    expect(await submissions()).toBeGreaterThan(0);
    expect(await backend(page)).toBe(winner);
    expectSameScores(await label(page, posts(2)), first);
  });
}

test("a worker that crashes in a list is replaced, with its corrections", async ({ page, loadTiny }) => {
  await loadTiny({ workers: 1, prevalence: 0.05, backend: "wasm" });
  await page.evaluate((text) => classifier.teach([{ text, label: "misinfo" }]), PLAIN);
  const before = await label(page, posts(100));
  const [first] = page.workers();
  await first.evaluate(() => {
    const reply = postMessage;
    let replies = 0;
    globalThis.postMessage = (message) =>
      ++replies === 3 ? reportError(new Error("out of memory")) : reply(message);
  });
  expect(await label(page, posts(100))).toEqual(before);
  await expect.poll(() => page.workers().map((worker) => worker === first)).toEqual([false]);
});

test("a worker that dies in silence is replaced", async ({ page, loadTiny }) => {
  await page.clock.install();
  await loadTiny();
  const before = await label(page, PLAIN);
  await page.workers()[0].evaluate(() => void setTimeout(close));
  await expect.poll(() => page.workers().length).toBe(0);
  await page.evaluate((text) => void (globalThis.answer = classifier.label(text)), PLAIN);
  await page.clock.fastForward("01:00");
  expect(await page.evaluate(() => globalThis.answer)).toEqual(before);
});

test("a text that crashes every worker is a clear error, and others are still labelled", async ({
  page,
  site,
  loadTiny,
}) => {
  await beforeWorker(site, () =>
    addEventListener("message", (event) => {
      if (event.data.parameters[0]?.texts?.[0] !== "poison") return;
      event.stopImmediatePropagation();
      throw new WebAssembly.RuntimeError("unreachable");
    }),
  );
  await loadTiny();
  expect(await page.evaluate(() => failure(classifier.label("poison")))).toMatch(
    /^worker: the worker crashed/,
  );
  expect(await label(page, PLAIN)).toHaveProperty("score");
});

for (const source of ["'wasm-unsafe-eval'", "blob:"]) {
  test(`a policy without ${source} is named in the error`, async ({ page, site, embed }) => {
    await embed("", strictPolicy(site.origin).replace(source, ""));
    const message = await page.evaluate(() => failure(claimsift.load({ model: tiny })));
    expect(message).toMatch(new RegExp(`^unsupported: .*must allow ${source}`));
  });
}
