import { mkdir, writeFile } from "node:fs/promises";

import { readCards } from "../../../xtask/scripts/cards.js";
import { expect, test } from "./desk.js";

const CARD = `# Ours

See [the manual](../docs/page.md) and [the data](https://example.org/data).

| file | F1 |
|---|--:|
| test | 0.8 |`;

test("a card's tables are kept, and no link leads out of the page or nowhere", async ({ page }) => {
  const folder = test.info().outputPath("models");
  await mkdir(folder);
  await writeFile(`${folder}/ours.md`, CARD);
  await page.setContent((await readCards(folder)).ours);
  await expect(page.getByRole("heading", { level: 3 })).toHaveText("Ours");
  await expect(page.getByRole("cell")).toHaveText(["test", "0.8"]);
  await expect(page.getByRole("link")).toHaveText(["the data"]);
  await expect(page.getByRole("link")).toHaveAttribute("target", "_blank");
});
