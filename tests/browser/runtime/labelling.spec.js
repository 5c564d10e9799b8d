import { readFile } from "node:fs/promises";

import { PLAIN, SUSPECT, TINY_MODEL, expect, posts, test } from "../harness/embedding.js";

test("a text gives one result and a list gives a list, with ids kept as strings", async ({
  page,
  loadTiny,
}) => {
  await loadTiny();
  const [one, many, none] = await page.evaluate(
    (text) =>
      Promise.all(
        [text, [{ text, id: "1498000000000000001" }, ""], []].map((input) => classifier.label(input)),
      ),
    SUSPECT,
  );
  expect(Object.keys(one)).toEqual(["id", "label", "score", "scores", "decision", "reasons", "language"]);
  expect(many[0]).toEqual({ ...one, id: "1498000000000000001" });
  expect(many[1]).toMatchObject({ id: "2", decision: "pass", reasons: ["empty"] });
  expect(none).toEqual([]);
});

test("the model describes itself", async ({ page, loadTiny }) => {
  await loadTiny();
  const model = await page.evaluate(() => classifier.model);
  expect(model.labels.map(({ name }) => name).sort()).toEqual(["misinfo", "nonmisinfo"]);
  expect(model).toMatchObject({ benign: "nonmisinfo", thresholds: { flag: expect.any(Number) } });
});

test("a model loads from bytes, a buffer or a blob", async ({ page, loadTiny }) => {
  await loadTiny();
  const scores = await page.evaluate(
    async ([numbers, text]) => {
      const bytes = new Uint8Array(numbers);
      const others = [bytes, bytes.buffer, new Blob([bytes])].map((model) => claimsift.load({ model }));
      return Promise.all([classifier, ...others].map(async (each) => (await (await each).label(text)).score));
    },
    [[...(await readFile(TINY_MODEL))], SUSPECT],
  );
  expect(scores).toEqual(Array(4).fill(scores[0]));
});

test("spans index the original string, past emoji and a lone surrogate", async ({ page, loadTiny }) => {
  await loadTiny();
  const pairs = await page.evaluate(
    async (sentences) => {
      const texts = sentences.map((sentence) => `👨‍👩‍👧 \ud83d é ${sentence}`);
      const results = await classifier.label(texts, { explain: true });
      return results.flatMap(({ spans }, index) =>
        spans.map(({ start, end, text }) => [texts[index].slice(start, end).toWellFormed(), text]),
      );
    },
    [SUSPECT, PLAIN],
  );
  expect(pairs.length).toBeGreaterThan(0);
  for (const [slice, text] of pairs) expect(slice).toBe(text);
});

test("a long list uses more workers, and gives the results of one", async ({ page, loadTiny }) => {
  await loadTiny({ workers: 3, backend: "wasm" });
  const alone = await page.evaluate(
    (texts) => Promise.all(texts.map((text) => classifier.label(text))),
    posts(200),
  );
  expect(page.workers()).toHaveLength(1);
  const together = await page.evaluate((texts) => classifier.label(texts), posts(200));
  expect(page.workers()).toHaveLength(3);
  expect(together).toEqual(alone.map((result, index) => ({ ...result, id: String(index + 1) })));
});

test("a short call goes ahead of a long list, which can be aborted", async ({ page, loadTiny }) => {
  await loadTiny({ workers: 1 });
  const outcome = await page.evaluate(async (text) => {
    const abort = new AbortController();
    const long = failure(classifier.label(Array(100_000).fill(text), { signal: abort.signal }));
    await classifier.label(text);
    abort.abort();
    return [await long, (await classifier.label(text)).id];
  }, PLAIN);
  expect(outcome).toEqual([expect.stringContaining("AbortError"), "1"]);
});

test("a stream yields every post once, in order", async ({ page, loadTiny }) => {
  await loadTiny({ workers: 2, backend: "wasm" });
  const { batches, all } = await page.evaluate(
    async (texts) => ({
      batches: await Array.fromAsync(classifier.stream(texts)),
      all: await classifier.label(texts),
    }),
    posts(150),
  );
  expect(batches.length).toBeGreaterThan(1);
  expect(batches.flatMap((batch) => batch.results)).toEqual(all);
  for (const { start, results } of batches) expect(results[0].id).toBe(String(start + 1));
});

test("bad input is refused by name, and the classifier goes on", async ({ page, loadTiny }) => {
  await loadTiny();
  const messages = await page.evaluate(() =>
    Promise.all(
      [
        classifier.label([...Array(40).fill("fine"), "é".repeat(100_001)]),
        classifier.label(["fine", null]),
        classifier.label({ text: "fine", id: 1498000000000000000 }),
        classifier.setPrevalence(1),
        claimsift.load({ model: "tweet" }),
        claimsift.load({ backend: "cuda" }),
        claimsift.load("climate"),
        classifier.label("fine"),
      ].map(failure),
    ),
  );
  const expected = [
    "input: text 41 is over the limit of 200000 bytes",
    "input: text 2 is null, not a string",
    "input: the id of text 1 is number, not a string",
    "input: the prevalence is 1",
    "the built-in models are tweets, climate",
    'input: there is no backend called "cuda"',
    "input: load takes an object",
    "no failure",
  ];
  expect(messages).toEqual(expected.map((part) => expect.stringContaining(part)));
});

test("disposing ends the workers and rejects calls", async ({ page, loadTiny }) => {
  await loadTiny({ workers: 2 });
  const messages = await page.evaluate(async (text) => {
    const underWay = failure(classifier.label(Array(100_000).fill(text)));
    await classifier.label(text);
    classifier.dispose();
    return [await underWay, await failure(classifier.label(text))];
  }, PLAIN);
  expect(messages).toEqual(Array(2).fill(expect.stringMatching(/^disposed: /)));
  await expect.poll(() => page.workers().length).toBe(0);
});
