import { POSTS, csv, expect, test } from "./desk.js";

const SECRET = "xylophonequartz";

test("no request carries a text, or goes to another host", async ({
  closedDesk: desk,
  page,
  site,
  context,
}) => {
  const urls = [];
  context.on("request", (request) => urls.push(request.url()));
  const complaints = [];
  page.on(
    "console",
    (message) => /Content.Security.Policy/i.test(message.text()) && complaints.push(message.text()),
  );

  await desk.open();
  const post = `${POSTS[0]} ${SECRET} https://example.org/${SECRET}.png`;
  await desk.label([post]);
  await desk.openFile(`${SECRET}.csv`, csv([["text"], [post], [POSTS[1]]]));
  await desk.finished(2);
  await desk.mark(post, "n");
  await page.getByRole("searchbox").fill(SECRET);
  await page.keyboard.press("Enter");
  await desk.save("Export CSV");
  await desk.button("About this model").click();
  await desk.readyOffline();

  expect(urls.length).toBeGreaterThan(0);
  expect(urls.filter((url) => new URL(url).origin !== site.origin)).toEqual([]);
  expect(site.requests.filter(({ method, body }) => method !== "GET" || body !== "")).toEqual([]);
  expect(JSON.stringify(site.requests) + page.url()).not.toContain(SECRET);
  expect(complaints).toEqual([]);
});

test("the page's policy refuses inline scripts", async ({ desk }) => {
  const ran = await desk.page.evaluate(() => {
    document.body.append(Object.assign(document.createElement("script"), { text: "globalThis.ran = true" }));
    return globalThis.ran ?? false;
  });
  expect(ran).toBe(false);
});
