import { SUSPECT, expect, posts, test } from "../harness/embedding.js";

const elements = (texts) =>
  texts.map((text) => `<claim-sift model="TINY" text="${text}"></claim-sift>`).join("");
const resultCount = (page) => page.evaluate(() => seen.results.length);

test("500 elements share one worker and one download, and clean up when removed", async ({
  page,
  site,
  embed,
}) => {
  const started = [];
  page.on("worker", (worker) => started.push(worker));
  await embed(elements(posts(500)));
  await expect.poll(() => resultCount(page)).toBe(500);
  expect(started).toHaveLength(1);
  expect(site.requests.filter(({ url }) => url.endsWith(".claimsift"))).toHaveLength(1);
  // Those far down the page are not read aloud.
  await expect(page.getByRole("status").last()).toHaveAttribute("aria-live", "off");

  await page.evaluate(() => document.querySelector("main").replaceChildren());
  await expect.poll(() => page.workers().length).toBe(0);
});

test("elements out of view load nothing until one comes near", async ({ page, site, embed }) => {
  await embed("<br>".repeat(200) + elements(posts(3)));
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 300))));
  expect(site.requests).toHaveLength(1);
  await page.locator("claim-sift").first().scrollIntoViewIfNeeded();
  await expect.poll(() => resultCount(page)).toBe(3);
});

test("moving an element keeps its result, and changing its text does not", async ({ page, embed }) => {
  await embed(elements([SUSPECT]));
  await expect.poll(() => resultCount(page)).toBe(1);
  const hasResult = await page.locator("claim-sift").evaluate((element) => {
    document.body.append(element);
    const moved = Boolean(element.result);
    element.setAttribute("text", "no");
    return { moved, changed: Boolean(element.result) };
  });
  expect(hasResult).toEqual({ moved: true, changed: false });
  await expect(page.getByRole("status")).toContainText("Too short");
  expect(await resultCount(page)).toBe(2);
});

test("one text past the limit fails alone", async ({ page, embed }) => {
  await embed(elements([SUSPECT, "a".repeat(200_001), SUSPECT]));
  await expect.poll(() => resultCount(page)).toBe(2);
  expect(await page.evaluate(() => seen.errors)).toEqual([expect.stringContaining("over the limit")]);
});
