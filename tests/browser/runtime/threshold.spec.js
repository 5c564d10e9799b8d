import { PLAIN, SUSPECT, TINY_MODEL, expect, labelNatively, test } from "../harness/embedding.js";

/** To the tiny model these are unfamiliar, familiar, too short and only a link. */
const TEXTS = [SUSPECT, PLAIN, "hoax", "https://example.org/a"];

const verdicts = (results) => results.map(({ label, decision, reasons }) => ({ label, decision, reasons }));
const native = (...options) => verdicts(labelNatively(TINY_MODEL, TEXTS, ...options));

test("a threshold from load, from a call or from setThreshold judges as the command's does", async ({
  page,
  loadTiny,
}) => {
  await loadTiny({ threshold: 0 });
  const found = await page.evaluate(async (texts) => {
    const loaded = await classifier.label(texts);
    const batches = await Array.fromAsync(classifier.stream(texts));
    const [forCall, afterCall] = await Promise.all([
      classifier.label(texts, { threshold: 1 }),
      classifier.label(texts),
    ]);
    classifier.setThreshold(1);
    const [{ results: rejudged }] = await classifier.rejudge(batches);
    classifier.setThreshold(undefined);
    return [loaded, forCall, afterCall, rejudged, await classifier.label(texts)];
  }, TEXTS);
  const [all, none] = [native("--threshold", "0"), native("--threshold", "1")];
  expect(all.map(({ decision }) => decision)).toEqual(["review", "flag", "review", "pass"]);
  expect(none.map(({ decision }) => decision)).toEqual(["pass", "pass", "pass", "pass"]);
  expect(found.map(verdicts)).toEqual([all, none, all, none, native()]);
});

test("a threshold that is no score is refused wherever it is given", async ({ page, loadTiny }) => {
  await loadTiny();
  const messages = await page.evaluate(() =>
    Promise.all(
      [
        claimsift.load({ model: tiny, threshold: 80 }),
        classifier.setThreshold("0.8"),
        classifier.label("a text", { threshold: NaN }),
      ].map(failure),
    ),
  );
  const refusal = (shown) =>
    `input: the threshold is ${shown}, and must be a number from 0 to 1, such as 0.8`;
  expect(messages).toEqual(["80", '"0.8"', "NaN"].map(refusal));
});
