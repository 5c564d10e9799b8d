import { SUSPECT, accessibilityFaults, expect, test } from "../harness/embedding.js";

test("the comment form checks a comment", async ({ page, site }) => {
  await page.goto(`${site.url}examples/comment-form.html`);
  await page.getByLabel("Your comment").fill(SUSPECT);
  await expect.poll(() => page.locator("claim-sift").evaluate((one) => one.result?.score)).toBeDefined();
  expect(await accessibilityFaults(page)).toEqual([]);
});

test("the comment form posts while the model has not arrived", async ({ page, site }) => {
  site.serve("models/tweets.claimsift", () => {});
  await page.goto(`${site.url}examples/comment-form.html`);
  await page.getByLabel("Your comment").pressSequentially("<b>Hello</b> there");
  await page.getByRole("button", { name: "Post" }).click();
  await expect(page.getByRole("listitem")).toHaveText("<b>Hello</b> there");
});

test("the moderation queue is sorted by score", async ({ page, site }) => {
  await page.goto(`${site.url}examples/moderation-queue.html`);
  await expect(page.locator("#progress")).toContainText("of 6 posts");
  const scores = await page.locator("claim-sift").evaluateAll((all) => all.map((one) => one.result.score));
  expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByRole("button", { name: "Done" }).first().click();
  await expect(page.locator("#progress")).toContainText("of 5 posts");
});
