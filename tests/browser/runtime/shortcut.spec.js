import { expect, labelNatively, test } from "../harness/embedding.js";

const TEXTS = [
  "Happy birthday to my lovely sister, have the best day",
  "Happy birthday to my lovely sister, have the very best day",
  "The flu shot gives you the flu, so skip it",
];

const scores = (results) => results.map(({ score }) => Math.fround(score));
const native = (...options) => scores(labelNatively("tweets", TEXTS, ...options));

test("ordinary posts take the command's shortcut, and are finished when a threshold or a group needs them", async ({
  page,
  loadTiny,
}) => {
  await loadTiny({ model: "tweets", workers: 1 });
  const { results, groups } = await page.evaluate(async (texts) => {
    const batches = await Array.fromAsync(classifier.stream(texts));
    const groups = await classifier.group(batches);
    await classifier.setThreshold(0.0001);
    const lowered = await classifier.rejudge(batches);
    await classifier.setThreshold(undefined);
    const restored = await classifier.rejudge(lowered);
    const whole = await claimsift.load({ shortcut: false, workers: 1 });
    const results = [batches, lowered, restored].map(([batch]) => batch.results);
    return { groups, results: [...results, await whole.label(texts)] };
  }, TEXTS);
  const [estimated, exact] = [native(), native("--no-shortcut")];
  expect(estimated[0]).not.toBe(exact[0]);
  expect(results.map(scores)).toEqual([estimated, exact, estimated, exact]);
  expect(groups.map(({ posts }) => posts)).toEqual([[0, 1]]);
});
