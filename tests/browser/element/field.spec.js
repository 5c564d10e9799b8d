import {
  PLAIN,
  SUSPECT,
  TINY_MODEL,
  accessibilityFaults,
  expect,
  labelNatively,
  test,
} from "../harness/embedding.js";

const FORM = `<form><textarea id="box" aria-label="Comment"></textarea>
  <claim-sift for="box" model="TINY"></claim-sift></form>`;
const shownScore = (page) => page.locator("claim-sift").evaluate((element) => element.result?.score);
const scoreOf = (text) => labelNatively(TINY_MODEL, [text])[0].score;

test("it follows a field from another origin under the strict policy, and announces results", async ({
  page,
  embed,
}) => {
  await embed(FORM);
  for (const text of [SUSPECT, PLAIN]) {
    await page.getByRole("textbox").fill(text);
    await expect.poll(() => shownScore(page)).toBeCloseTo(scoreOf(text), 1.4);
  }
  await expect(page.getByRole("status")).toHaveAttribute("aria-live", "polite");
  await expect(page.getByRole("status")).toContainText(/score \d+%/);
  expect(await page.evaluate(() => seen)).toMatchObject({
    results: { length: 2 },
    errors: [],
    violations: [],
  });
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
  expect(await accessibilityFaults(page)).toEqual([]);
});

test("nothing is loaded until the field is used", async ({ page, site, embed }) => {
  await embed(FORM);
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 300))));
  expect(site.requests.map(({ url }) => site.origin + url)).toEqual([`${site.url}claimsift.js`]);
  await page.getByRole("textbox").focus();
  await expect.poll(() => page.workers().length).toBe(1);
});

test("the result of an older text is neither kept nor shown late", async ({ page, embed }) => {
  await embed(FORM);
  await page.getByRole("textbox").fill("A first text, which loads the model");
  await expect.poll(() => shownScore(page)).toBeDefined();

  const keptAtOnce = await page.evaluate(
    ([older, newer]) => {
      const box = document.querySelector("textarea");
      const type = (value) => Object.assign(box, { value }).dispatchEvent(new Event("input"));
      // The newer text is typed just as the older one goes to the worker.
      const send = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (request, moved) {
        send.call(this, request, moved);
        if (request.parameters[0].texts[0] === older) type(newer);
      };
      seen.results.length = 0;
      type(older);
      return document.querySelector("claim-sift").result;
    },
    [SUSPECT, "https://example.org/link"],
  );
  expect(keptAtOnce).toBeUndefined();
  await expect(page.getByRole("status")).toContainText("Only a link");
  expect(await page.evaluate(() => seen.results)).toMatchObject([{ reasons: ["link_only"] }]);
});

test("resetting the form clears the result, and tells listeners", async ({ page, embed }) => {
  await embed(FORM);
  await page.getByRole("textbox").fill(SUSPECT);
  await expect.poll(() => shownScore(page)).toBeDefined();
  await page.locator("form").evaluate((form) => form.reset());
  await expect(page.getByRole("status")).toHaveText("");
  await expect.poll(() => page.evaluate(() => seen.results.at(-1).reasons)).toEqual(["empty"]);
});

test("an editable element that is added later is followed", async ({ page, embed }) => {
  await embed('<claim-sift for="late" model="TINY"></claim-sift>');
  await page.evaluate(() =>
    document.body.append(Object.assign(document.createElement("div"), { id: "late", contentEditable: true })),
  );
  await page.locator("#late").fill(SUSPECT);
  await expect.poll(() => shownScore(page)).toBeCloseTo(scoreOf(SUSPECT), 1.4);
});

test("a model that fails to load is an error event, and the next key tries again", async ({
  page,
  site,
  embed,
}) => {
  site.serve("models/tweets.claimsift", "<html>Not found</html>");
  await embed(FORM.replace('model="TINY"', ""));
  await page.getByRole("textbox").fill(SUSPECT);
  await expect(page.getByRole("status")).toContainText("The check is unavailable");
  expect(await page.evaluate(() => seen)).toMatchObject({
    results: [],
    errors: [expect.stringContaining("HTML page")],
  });

  site.restore("models/tweets.claimsift");
  await page.getByRole("textbox").press("!");
  await expect.poll(() => shownScore(page)).toBeDefined();
});
