import { readFile, truncate, writeFile } from "node:fs/promises";

import { inCheckout } from "../harness/index.js";
import { POSTS, csv, expect, test } from "./desk.js";

test("a dropped file is labelled, with its long ids intact", async ({ desk, page }) => {
  const content = `Tweet ID;Text\r\n1498000000000000001;"two\nlines"\r\n1498000000000000002;${POSTS[0]}\r\n`;
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], "export.csv"));
    return transfer;
  }, content);
  await page.dispatchEvent("h1", "drop", { dataTransfer });
  await desk.finished(2);
  await expect(desk.row("two lines")).toContainText("1498000000000000001");
});

test("a spreadsheet is read", async ({ desk, page }) => {
  await desk.openFile("posts.xlsx", await readFile(inCheckout("tests/fixtures/files/posts.xlsx")));
  await expect(page.locator("#run-state")).toContainText("posts labelled");
  await expect(page.getByRole("heading", { name: "posts.xlsx" })).toBeVisible();
});

test("a UTF-16 file gives the same texts as a clean one", async ({ desk }) => {
  const text = "Aşı çip içeriyor, herkes bilsin";
  await desk.openFile("posts.txt", Buffer.from(`\ufefftext\tuser\r\n${text}\tx\r\n`, "utf16le"));
  await expect(desk.texts).toHaveText([text]);
});

test("the page asks which column holds the posts", async ({ desk, page }) => {
  await desk.openFile("odd.csv", `user,msg\nsomeone,"${POSTS[0]}"`);
  await page.getByRole("combobox", { name: "Which column holds the posts?" }).selectOption("msg");
  await desk.button("Read the file").click();
  await expect(desk.texts).toHaveText([POSTS[0]]);
});

test("a broken file gets its line and a remedy, and the results stay", async ({ desk }) => {
  await desk.label(POSTS);
  await desk.openFile("broken.csv", 'id,text\n1,fine\n2,"never closed\n3,lost');
  await expect(desk.alert).toContainText(/broken\.csv, line 3: .*quote.*; /);
  await expect(desk.rows).toHaveCount(POSTS.length);
});

test("a file without posts says so", async ({ desk }) => {
  await desk.openFile("empty.csv", csv([["id", "text"]]));
  await expect(desk.alert).toContainText("empty.csv holds no posts");
});

test("a file past the limits is refused", async ({ desk, page }) => {
  await desk.openFile("many.csv", `text\n${"post\n".repeat(200_001)}`);
  await expect(desk.alert).toContainText("limit of 200000 posts");

  const huge = test.info().outputPath("huge.csv");
  await writeFile(huge, "");
  await truncate(huge, 200e6 + 1);
  await page.locator("#file-input").setInputFiles(huge);
  await expect(desk.alert).toContainText("limit of 200 MB");
});
