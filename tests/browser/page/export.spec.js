import { POSTS, csv, expect, test } from "./desk.js";

const FORMULA = '=HYPERLINK("https://example.org","click")';
const FILE = csv([
  ["id", "user", "text", "label"],
  ["1498000000000000001", "@someone", FORMULA, "misinfo"],
  ["1498000000000000002", "Çağrı", `${POSTS[0]}\nand more`, "nonmisinfo"],
  ["1498000000000000003", "nobody", "", ""],
]);

test.beforeEach(async ({ desk }) => {
  await desk.openFile("queue.csv", FILE);
  await desk.finished(3);
});

test("CSV keeps the original columns, and a formula stays text", async ({ desk }) => {
  const { path, text } = await desk.save("Export CSV");
  expect(path).toMatch(/queue.labelled\.csv$/);
  const [header, first] = text.split("\n");
  expect(header).toBe("id,user,text,original_label,label,score,decision,reasons,language");
  expect(first).toMatch(/^1498000000000000001,'@someone,"'=HYPERLINK\(/);
});

test("exported CSV reads back as the same texts", async ({ desk, page }) => {
  const columns = async () => (await desk.exportedResults()).map(({ id, user, text }) => [id, user, text]);
  const before = await columns();
  await page.locator("#file-input").setInputFiles((await desk.save("Export CSV")).path);
  await expect(page.getByRole("heading", { name: /queue.labelled/ })).toBeVisible();
  await desk.finished(3);
  expect(await columns()).toEqual(before);
});

test("JSON Lines has every row in the file's order, whatever the filter", async ({ desk, page }) => {
  await desk.mark(FORMULA, "n");
  await page.getByRole("searchbox").fill("secret");
  expect(await desk.exportedResults()).toMatchObject([
    { id: "1498000000000000001", text: FORMULA, original_label: "misinfo", label: "nonmisinfo" },
    { id: "1498000000000000002", user: "Çağrı", scores: { misinfo: expect.any(Number) } },
    { id: "1498000000000000003", text: "", decision: "pass", reasons: ["empty"] },
  ]);
});
