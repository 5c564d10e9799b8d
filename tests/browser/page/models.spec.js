import { POSTS, TWEETS_MODEL, expect, test, tinyModel } from "./desk.js";

const modelRequests = (site) => site.requests.flatMap(({ url }) => url.match(/\w+\.claimsift/) ?? []);

test("a model downloads only when it is wanted", async ({ desk, page, site }) => {
  await page.evaluate(() => navigator.serviceWorker.ready);
  expect(modelRequests(site)).toEqual([]);
  await desk.label(POSTS);
  expect(modelRequests(site)).toEqual(["tweets.claimsift"]);
});

test("the download shows its progress, and then the backend", async ({ desk, page, site }) => {
  let finish;
  site.serve(TWEETS_MODEL, (response) => {
    response.write(tinyModel.subarray(0, 1000));
    finish = () => response.end(tinyModel.subarray(1000));
  });
  await desk.button("Download now").click();
  await expect(page.locator("#model-state")).toHaveText(/Downloading the model: [\d.]+ of [\d.]+ MB/);
  await expect(page.getByRole("progressbar", { name: "Download of the model" })).toBeVisible();
  finish();
  await expect(page.locator("#model-state")).toContainText("CPU (wasm");
});

test("the address can force a backend or a build", async ({ closedDesk: desk, page }) => {
  await desk.open("?build=simd");
  await desk.label([POSTS[0]]);
  await expect(page.locator("#model-state")).toContainText("CPU (wasm SIMD)");
  await desk.open("?backend=webgpu");
  await desk.label([POSTS[0]]);
  await expect(page.locator("#model-state")).toContainText("GPU (WebGPU)");
});

test("climate labels the same posts again, and names the kind of claim", async ({ desk, page }) => {
  await desk.label([POSTS[0]]);
  await page.getByRole("radio", { name: "Climate" }).check();
  await expect(page.locator("#run-state")).toContainText("by the Climate model");
  await desk.mark(POSTS[0], "3");
  const third = await page.locator("#only-labels option").nth(2).textContent();
  await expect(desk.rows.locator(".kind strong")).toHaveText(third);
});

test("a built-in model's card is one click away, without its download", async ({ desk, page, site }) => {
  await page.getByRole("radio", { name: "Tweets" }).check();
  await desk.button("About this model").click();
  const card = page.getByRole("dialog", { name: "About this model" });
  await expect(card).toContainText(/non-commercial/i);
  await expect(card.getByRole("table").first()).toBeVisible();
  expect(modelRequests(site)).toEqual([]);
});

test("one's own bundle labels posts, describes itself, and is there next time", async ({
  desk,
  page,
  site,
}) => {
  await desk.choose("Use your own…", "ours.claimsift", tinyModel);
  await expect(page.getByRole("radio", { name: "ours" })).toBeChecked();
  await desk.readyOffline();
  await page.reload();
  await desk.label(POSTS);
  await expect(page.locator("#run-state")).toContainText("by the ours model");
  await desk.button("About this model").click();
  await expect(page.getByRole("dialog")).toContainText("nonmisinfo, needs no action");
  expect(modelRequests(site)).toEqual([]);
});

test("a damaged bundle is refused, and the model in use stays", async ({ desk, page }) => {
  await desk.label(POSTS);
  await desk.choose("Use your own…", "cut.claimsift", tinyModel.subarray(0, -100));
  await expect(desk.alert).toContainText("“cut” could not be loaded");
  await expect(page.getByRole("radio", { name: "Tweets" })).toBeChecked();
  await desk.label(POSTS.slice(0, 2));
});
