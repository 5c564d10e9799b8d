import { POSTS, csv, expect, test } from "./desk.js";

test("after a reload with the network gone, everything still works", async ({
  desk,
  page,
  site,
  context,
}) => {
  await desk.label(POSTS);
  const scores = await desk.scores();
  await desk.readyOffline();
  site.stop();
  await context.setOffline(true);
  await page.reload();

  await desk.openFile("posts.csv", csv([["text"], ...POSTS.map((post) => [post])]));
  await desk.finished(POSTS.length);
  expect(await desk.scores()).toEqual(scores);
  expect((await desk.save("Export CSV")).text).toContain(POSTS[0]);
  await desk.button("About this model").click();
  await expect(page.getByRole("dialog").getByRole("heading").nth(1)).toBeVisible();
});

test("offline, a model that was never downloaded gets a clear message", async ({ desk, page, site }) => {
  await desk.label(POSTS);
  await desk.readyOffline();
  site.stop();
  await page.getByRole("radio", { name: "Climate" }).click();
  await expect(desk.alert).toContainText(/could not be loaded.*connection/);
  await expect(page.getByRole("radio", { name: "Tweets" })).toBeChecked();
  await expect(desk.rows).toHaveCount(POSTS.length);
});

test("the page can be installed from a sub-path", async ({ desk, page, site, context }) => {
  const session = await context.newCDPSession(desk.page);
  const { errors, manifest } = await session.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  expect(manifest).toMatchObject({ startUrl: site.url, scope: site.url });
  const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
  expect(await page.evaluate(async () => (await navigator.serviceWorker.ready).scope)).toBe(site.url);
});
