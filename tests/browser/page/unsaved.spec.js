import { DAM } from "../harness/claims.js";
import { Desk, POSTS, TWEETS_MODEL, expect, test } from "./desk.js";
import { FactChecks } from "./fact-checks.js";

/** Runs in the page: fails each write to these stores, and counts those of posts. */
function fillUp(stores) {
  const { put } = IDBObjectStore.prototype;
  globalThis.writesOfPosts = 0;
  IDBObjectStore.prototype.put = function (value, key) {
    const request = put.call(this, value, key);
    if (!stores.includes(this.name) || key[0] === "card") return request;
    if (value.posts) globalThis.writesOfPosts++;
    this.transaction.abort();
  };
}

/** Runs in the page: the engine's workers fail each request of this type. */
function failRequests(type) {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (...message) {
    if (JSON.stringify(message[0]).includes(`"${type}"`)) throw new Error("out of order");
    postMessage.apply(this, message);
  };
}

test("a claim that cannot be saved says so in its panel, and still does after a mark", async ({
  desk,
  page,
}) => {
  await page.evaluate(fillUp, ["claims", "desk"]);
  await desk.label(POSTS);
  const panel = new FactChecks(desk);
  await panel.open();
  await panel.add(DAM);
  // The tiny model has no matcher, and neither message may hide the other.
  await expect(panel.message).toContainText(/is not applied.*cannot be saved/);
  await panel.close();
  await desk.mark(POSTS[1], "y");
  await desk.stored();
  await expect(desk.alert.getByText("Your changes to the fact-checks cannot be saved")).toBeVisible();
  await expect(page.getByText("These posts are not kept")).toBeVisible();
  expect(await page.evaluate(() => globalThis.writesOfPosts)).toBe(1);
});

test("an export says so if the last change did not reach the results", async ({ desk, page }) => {
  await desk.label(POSTS);
  await page.evaluate(failRequests, "judge");
  await page.getByRole("slider").fill("1");
  await expect(desk.alert).toContainText("out of order");
  await desk.save("Export CSV");
  await expect(page.getByText("The exported results do not reflect your last change.")).toBeVisible();
});

test("a tab’s open work is offered to another only once it closes", async ({ desk, page, context, site }) => {
  const other = new Desk(await context.newPage(), site);
  await other.open();
  await other.box.fill(POSTS.join("\n"));
  await other.stored();
  await page.reload();
  await desk.box.fill("Two lines\nof mine");
  await page.getByRole("radio", { name: "At each line" }).click();
  await page.getByRole("radio", { name: "One post" }).click();
  await desk.stored();
  await expect(page.locator("#kept")).toBeHidden();

  await other.page.close();
  await desk.carryOn("Text that you have not labelled");
  // The split that was chosen for the other text does not hold for this one.
  await expect(desk.button("Label 5 posts")).toBeVisible();
});

test("redo brings back a claim as another tab has edited it", async ({ desk, page, context, site }) => {
  // The tiny model has no matcher, and so lists no claims.
  site.restore(TWEETS_MODEL);
  const panel = new FactChecks(desk);
  await panel.open();
  await panel.add(DAM);
  await desk.stored();
  const other = new Desk(await context.newPage(), site);
  await other.open();
  await new FactChecks(other).open();
  await other.page.getByRole("button", { name: /^Edit: The dam/ }).click();
  await other.page
    .getByRole("dialog", { name: "Edit the claim" })
    .getByLabel("Note")
    .fill("Edited elsewhere");
  await other.button("Save").click();
  await expect(panel.claims).toContainText(["Edited elsewhere"]);
  await other.page.close();
  await panel.dialog.getByRole("button", { name: "Undo" }).click();
  await expect(panel.claims.first()).not.toContainText(DAM.claim);
  await page.getByRole("button", { name: "Redo" }).click();
  await expect(panel.claims).toContainText(["Edited elsewhere"]);
});
