import { TINY_MODEL, labelNatively } from "../harness/index.js";
import { POSTS, expect, numberedPosts, test } from "./desk.js";

test("the first screen says that it does not check facts", async ({ desk, page }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await expect(
    page.getByText(/recognises familiar kinds of claim. It does not check facts/),
  ).toBeInViewport();
  await expect(desk.box).toBeInViewport();
});

test("pasted posts get the command's decisions and scores, highest first", async ({ desk }) => {
  await desk.label(POSTS);
  const words = { flag: "Resembles misinformation", review: "Worth a look", pass: "Nothing recognised" };
  for (const [index, native] of labelNatively(TINY_MODEL, POSTS).entries()) {
    const row = desk.row(POSTS[index]);
    await expect(row.locator(".decision")).toHaveText(words[native.decision]);
    expect(Math.abs((await row.locator(".score").textContent()) - native.score)).toBeLessThan(0.02);
  }
  const scores = await desk.scores();
  expect(scores).toEqual(scores.toSorted((a, b) => b - a));
});

test("a tweet with line breaks stays one tweet", async ({ desk, page }) => {
  const tweet = "They hid the cure.\n\nThey hid the cause.\nShare this now!";
  await desk.box.fill(tweet);
  await expect(page.getByRole("radio", { name: "One post" })).toBeChecked();
  await desk.button("Label 1 post").click();
  await expect.poll(() => desk.texts.allTextContents()).toEqual([tweet]);
});

test("a long paste is split at blank lines, or else at each line", async ({ desk, page }) => {
  await desk.box.fill(POSTS.map((post) => post.replace(" ", "\n")).join("\n \n"));
  await expect(page.getByRole("radio", { name: "At blank lines 5" })).toBeChecked();
  await expect(page.locator("#split-preview li").first()).toContainText("The ⏎ secret cure");

  const lines = numberedPosts(200);
  await desk.box.fill(lines.toSpliced(120, 0, "").join("\n"));
  await expect(page.getByRole("radio", { name: "At each line 200" })).toBeChecked();
  await desk.button("Label 200 posts").click();
  await desk.finished(200);
});

test("the user can overrule the split", async ({ desk, page }) => {
  await desk.box.fill(POSTS.join("\n"));
  await page.getByRole("radio", { name: "One post" }).check();
  await desk.box.press("Control+Enter");
  await desk.finished(1);
});

test("a bare link gets an explanation and no flag", async ({ desk, page }) => {
  await desk.label(["https://example.org/someone/status/1498000000000000001"]);
  await expect(page.locator("#link-hint")).toContainText("cannot open a link");
  await expect(desk.rows).toContainText(["Nothing to judge"]);
  await expect(desk.rows).toContainText(["cannot open a link"]);
});

test("an empty box asks for a post", async ({ desk, page }) => {
  await desk.button("Label").click();
  await expect(page.getByText("Paste a post first")).toBeVisible();
});

test("the examples are labelled in one click, and leave the box alone", async ({ desk }) => {
  await desk.box.fill("half a thought");
  await desk.button("Try examples").click();
  await desk.finished(5);
  await expect(desk.box).toHaveValue("half a thought");
});
