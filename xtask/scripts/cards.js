/** The models' cards, from Markdown to the HTML of the page's dialog. */
import { readFile, readdir } from "node:fs/promises";
import { basename, join } from "node:path";

import { Marked, Renderer } from "marked";

const plain = Renderer.prototype;

const markdown = new Marked({
  renderer: {
    // The page's title and the dialog's stand above a card's own.
    heading(token) {
      return plain.heading.call(this, { ...token, depth: Math.min(token.depth + 2, 6) });
    },
    // A wide table scrolls by itself, by keyboard too.
    table(token) {
      return `<div class="table-scroll" tabindex="0">${plain.table.call(this, token)}</div>`;
    },
    // Leaving the page would lose its results, and the checkout's other files are not on the site.
    link(token) {
      if (!/^https?:/.test(token.href)) return this.parser.parseInline(token.tokens);
      return plain.link.call(this, token).replace("<a ", '<a target="_blank" rel="noopener noreferrer" ');
    },
  },
});

export async function readCards(folder) {
  const files = (await readdir(folder)).filter((file) => file.endsWith(".md"));
  const convert = async (file) => [
    basename(file, ".md"),
    markdown.parse(await readFile(join(folder, file), "utf8")),
  ];
  return Object.fromEntries(await Promise.all(files.map(convert)));
}
