import { readFile, writeFile } from "node:fs/promises";

import {
  ABOUT_CLAIMS,
  BRIDGE,
  DAM,
  DISPUTES_DAM,
  REPEATS_DAM,
  UNRELATED,
  WELL_KNOWN,
  claimsCsv,
  fillers,
  recordRequests,
} from "../harness/claims.js";
import { accessibilityFaults, inCheckout, labelFileNatively } from "../harness/index.js";
import { Desk, TWEETS_MODEL, csv, expect, test } from "./desk.js";
import { FactChecks } from "./fact-checks.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const TABLE = claimsCsv([{ ...DAM, note: MARKUP }, BRIDGE]);

/** Runs in the page: stores an index as version 1 of the page's records has it. */
async function storeList([name, bytes]) {
  const opening = indexedDB.open("claimsift");
  await new Promise((resolve) => (opening.onsuccess = resolve));
  const id = `file:${name}`;
  const item = { name, index: new File([new Uint8Array(bytes)], name), count: 1, warnings: [], time: 1 };
  const transaction = opening.result.transaction("claims", "readwrite");
  transaction.objectStore("claims").put({ version: 1, id, item }, ["list", id]);
  await new Promise((resolve) => (transaction.oncomplete = resolve));
}

// The real model, since the tiny one has no matcher.
test.beforeEach(({ desk }) => void desk.site.restore(TWEETS_MODEL));

test("lists are kept, work offline, and are encoded again only for another matcher", async ({
  desk,
  page,
  site,
}) => {
  const panel = new FactChecks(desk);
  const stale = await readFile(inCheckout("tests/fixtures/other_matcher.claims"));
  await page.evaluate(storeList, ["old.claims", [...stale]]);
  await page.reload();
  await desk.button("Try examples").click();
  await desk.finished(5);
  await expect(desk.rows.filter({ hasText: "microchip" })).toContainText("Repeats a checked claim");
  await expect(desk.rows.filter({ hasText: "debunked" })).toContainText(
    /Not flagged.*Disputes a checked claim/,
  );
  await expect(panel.state).toHaveText(
    /^Posts are matched with 1 claim from old.claims and \d{3} built-in claims\.$/,
  );

  await panel.open();
  await panel.load("ours.csv", claimsCsv([BRIDGE]));
  await expect(panel.message).toHaveText("Loaded 1 claim from ours.csv.");
  await panel.switchOf("Built-in list").uncheck();
  await expect(desk.rows.locator(".match")).toHaveCount(0);
  await panel.dialog.getByRole("button", { name: "Undo" }).click();
  await expect(panel.switchOf("Built-in list")).toBeChecked();
  await panel.dialog.getByRole("button", { name: "Redo" }).click();
  await expect(desk.rows.locator(".match")).toHaveCount(0);

  await desk.readyOffline();
  site.stop();
  await page.addInitScript(recordRequests);
  await page.reload();
  await expect(panel.state).toHaveText(
    "Posts are matched with 1 claim from ours.csv and 1 claim from old.claims.",
  );
  await desk.label([WELL_KNOWN, REPEATS_DAM]);
  await expect(desk.rows.locator(".claim")).toHaveText([/Orna/]);

  await panel.open();
  await panel.switchOf("Built-in list").check();
  await desk.button("Remove: old.claims").click();
  await expect(desk.rows.locator(".claim")).toHaveText([/autism/]);
  await panel.dialog.getByRole("button", { name: "Undo" }).click();
  await expect(desk.rows.locator(".claim")).toHaveCount(2);
  await panel.search.fill("VELMAR casino");
  await expect(panel.claims).toHaveText([
    `${BRIDGE.claim}Rating: True · ${BRIDGE.note} · example.org · ours.csv`,
  ]);
  expect(await page.evaluate(() => globalThis.encodedClaims)).toBe(0);
});

test("a list judges the queue again, shows its evidence as text, and is exported", async ({ desk, page }) => {
  const panel = new FactChecks(desk);
  const posts = csv([["text"], ...ABOUT_CLAIMS.map((post) => [post])]);
  await desk.openFile("posts.csv", posts);
  await desk.finished(4);
  await panel.open();
  await panel.switchOf("Built-in list").uncheck();
  await panel.load("ours.csv", TABLE);
  await expect(panel.claims).toHaveCount(2);
  await expect(panel.dialog.locator("img")).toHaveCount(0);
  expect(await accessibilityFaults(page)).toEqual([]);
  await panel.close();
  const row = desk.row(REPEATS_DAM);
  await expect(row.locator(".match")).toHaveText(
    `Repeats a checked claimNot this claim${DAM.claim}Rating: False · ${MARKUP} · example.org`,
  );
  await expect(row).toHaveAttribute("data-decision", "flag");
  await expect(row).toContainText("The fact-check decided this result");
  await expect(row.getByRole("link")).toHaveAttribute("href", DAM.link);
  await expect(row.getByRole("link")).toHaveAttribute("rel", "noopener noreferrer");
  await expect(desk.rows.locator("img")).toHaveCount(0);
  await expect(desk.row(DISPUTES_DAM)).toContainText("Disputes a checked claim");
  await expect(desk.row(UNRELATED).locator(".match")).toHaveCount(0);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    expect(await accessibilityFaults(page)).toEqual([]);
  }

  const [input, claims] = ["posts.csv", "ours.csv"].map((name) => test.info().outputPath(name));
  await Promise.all([writeFile(input, posts), writeFile(claims, TABLE)]);
  const withoutScores = (text) => text.replaceAll(/,[01]\.\d+(?=,)|,[01](?=,)/g, ",score");
  const { text } = await desk.save("Export CSV");
  expect(text).toContain(`${DAM.id},${DAM.claim},False,repeats`);
  // The page adds its columns for marks at the end of each line.
  const lines = (table) => withoutScores(table).trim().split(/\r?\n/);
  const native = lines(labelFileNatively(input, "--claims", claims));
  expect(lines(text).map((line, at) => line.slice(0, native[at].length))).toEqual(native);

  await page.getByRole("radio", { name: "Climate", exact: true }).check();
  await expect(page.locator("#run-state")).toContainText("by the Climate model");
  await expect(row.locator(".claim")).toHaveText(DAM.claim);
});

test("a long list can be stopped, a faulty one is refused, and an odd one gets a question", async ({
  desk,
  page,
}) => {
  const panel = new FactChecks(desk);
  await panel.open();
  await panel.load("long.csv", claimsCsv(fillers(20_000)));
  await expect(panel.dialog).toContainText(/Preparing long.csv: [\d,]+ of 20,000/);
  await expect(page.getByRole("progressbar", { name: "Preparing the claims" })).toBeVisible();
  await panel.search.fill("mmr autism");
  await expect(page.locator("#claims-found")).toHaveText(/^\d claims? found$/);
  await desk.button("Stop loading").click();

  await panel.load("bad.csv", claimsCsv([{ ...DAM, link: "javascript:alert(1)" }]));
  await expect(panel.message).toContainText("The list was not loaded: bad.csv, line 2");

  await panel.load("odd.csv", claimsCsv([{ desk: "Science", allegation: DAM.claim, rating: "False" }]));
  const question = page.getByRole("dialog", { name: "Which column holds the claims?" });
  await question.getByRole("combobox").selectOption("allegation");
  await desk.button("Read the file").click();
  await expect(panel.state).toHaveText(
    /^Posts are matched with 1 claim from odd.csv and \d{3} built-in claims\.$/,
  );
  await panel.search.fill("orna");
  await expect(panel.claims.locator(".claim")).toHaveText([DAM.claim]);
});

test("a typed claim sorts the queue, X dismisses its match, and two tabs keep both", async ({
  desk,
  page,
  context,
}) => {
  const [panel, shared] = [new FactChecks(desk), `@ben ${REPEATS_DAM} https://example.org/a`];
  await desk.label([UNRELATED, REPEATS_DAM, shared, DISPUTES_DAM]);
  await panel.open();
  await panel.add({ ...DAM, link: "javascript:alert(1)" });
  await page.getByLabel("Link to a fact-check").filter({ visible: true }).fill(DAM.link);
  await desk.button("Save").click();
  await expect(panel.message).toHaveText("The claim is in use. 3 posts match it.");
  await expect(desk.texts).toHaveText([/Orna/, /Orna/, /./, /./]);
  await panel.close();
  await expect(desk.texts.first()).toBeInViewport();

  const [row, copy] = [desk.row(REPEATS_DAM), desk.row(shared)];
  await row.locator(".verdict").click();
  await page.keyboard.press("x");
  for (const dismissed of [row, copy]) {
    await expect(dismissed).not.toHaveAttribute("data-decision", "flag");
    await expect(dismissed.locator(".matches")).toHaveText(
      `You said that it is not about ${DAM.claim}Restore`,
    );
  }
  await expect(desk.row(DISPUTES_DAM).locator(".match")).toHaveCount(1);
  await page.keyboard.press("u");
  await expect(copy).toHaveAttribute("data-decision", "flag");
  await row.getByRole("button", { name: /^Not this claim/ }).dblclick();

  const other = new Desk(await context.newPage(), desk.site);
  const otherPanel = new FactChecks(other);
  await other.open();
  await other.label([REPEATS_DAM]);
  await expect(other.rows).not.toHaveAttribute("data-decision", "flag");
  await otherPanel.open();
  await otherPanel.add(BRIDGE);
  await otherPanel.dialog.getByText("Matches that you ruled wrong").click();
  await otherPanel.dialog.getByRole("button", { name: /^Restore/ }).click();
  await other.page.close();
  await expect(row).toHaveAttribute("data-decision", "flag");

  await panel.open();
  await panel.dialog.getByRole("button", { name: /^Edit: The dam/ }).click();
  await page.getByLabel("Rating").selectOption("True");
  await desk.button("Save").click();
  await expect(row).toHaveAttribute("data-decision", "pass");
  const { text } = await desk.save("Export: Your own claims");
  const line = ({ claim, note, link }) => `id,${claim},True,${note},${link}`;
  expect(
    text
      .replaceAll(/typed-\w+/g, "id")
      .trim()
      .split(/\r?\n/),
  ).toEqual(["id,claim,rating,note,link", ...[BRIDGE, DAM].map(line)]);
  await panel.dialog.getByRole("button", { name: /^Delete: The dam/ }).click();
  await expect(desk.rows.locator(".match")).toHaveCount(0);
});
