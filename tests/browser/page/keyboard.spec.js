import { POSTS, expect, numberedPosts, test } from "./desk.js";

test("J and K move through the list, and on to the next page", async ({ desk, page }) => {
  await desk.label(numberedPosts(60));
  for (const key of "jjjk") await page.keyboard.press(key);
  await expect(desk.rows.nth(1)).toBeFocused();
  await desk.rows.last().locator(".verdict").click();
  await page.keyboard.press("ArrowDown");
  await expect(page.getByText("51–60 of 60")).toBeAttached();
  await expect(desk.rows.first()).toBeFocused();
  await expect(desk.current).toBeInViewport();
});

test("one key marks a post and moves on, and U takes it back", async ({ desk, page }) => {
  await desk.label(POSTS);
  const before = await desk.exportedResults();
  const [top] = await desk.texts.allTextContents();
  await desk.mark(top, "n");
  await expect(desk.row(top).locator(".score")).toHaveText("0.00");
  await expect(desk.rows.nth(1)).toBeFocused();

  await page.keyboard.press("u");
  await expect(desk.row(top)).toBeFocused();
  await expect(desk.row(top)).not.toContainText("Marked by you");
  expect(await desk.exportedResults()).toEqual(before);
});

test("a key that is held down marks one post", async ({ desk, page }) => {
  await desk.label(POSTS);
  await page.keyboard.press("j");
  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down("y");
  await expect(page.locator("#corrections-count")).toHaveText("1");
});

test("typing in a field marks nothing", async ({ desk, page }) => {
  await desk.label(POSTS);
  for (const key of "j/") await page.keyboard.press(key);
  await page.keyboard.type("any");
  await expect(page.getByRole("searchbox")).toHaveValue("any");
  await desk.box.pressSequentially("yn");
  await expect(page.locator("#corrections-count")).toBeEmpty();
});

test("the keys work on a Cyrillic layout", async ({ desk, page }) => {
  await desk.label(POSTS);
  await page.dispatchEvent("#results-title", "keydown", { key: "о", code: "KeyJ" });
  await expect(desk.rows.first()).toBeFocused();
});
