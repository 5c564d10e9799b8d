import { TINY_MODEL, labelNatively } from "../harness/index.js";
import { POSTS, expect, test } from "./desk.js";

const decisions = async (desk) => (await desk.exportedResults()).map(({ decision }) => decision);

test("dragging the threshold moves the flags, but never onto a doubted post", async ({ desk, page }) => {
  await desk.label([...POSTS, "ok", "https://example.org/a"]);
  const before = await desk.exportedResults();
  const { x, y, width, height } = await page.getByRole("slider").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x, y + height / 2);
  await page.mouse.up();
  await expect(page.locator("#threshold-value")).toHaveText("0.00");
  await expect(page.getByRole("img", { name: "7 of 7 posts reach the threshold" })).toBeVisible();
  const isDoubted = ({ reasons }) => reasons.some((reason) => reason !== "uncertain");
  const expected = before.slice(0, -1).map((result) => (isDoubted(result) ? "review" : "flag"));
  expect(expected).toContain("flag");
  expect(await decisions(desk)).toEqual([...expected, "pass"]);

  await page.getByRole("slider").press("End");
  expect(await decisions(desk)).not.toContain("flag");
  await desk.button("Reset").click();
  expect(await desk.exportedResults()).toEqual(before);
});

test("the prevalence changes scores as the command's does, and is remembered", async ({ desk, page }) => {
  const native = labelNatively(TINY_MODEL, POSTS, "--prevalence", "0.001");
  const expectNativeScores = async () => {
    const results = await desk.exportedResults();
    results.forEach(({ score }, index) => expect(score / native[index].score).toBeCloseTo(1, 1));
  };
  await desk.label(POSTS);
  await page.getByLabel("How common").selectOption("Very rare: 1 in 1,000");
  await expectNativeScores();
  await page.reload();
  await desk.label(POSTS);
  await expectNativeScores();
});
