/** Turns one file into corrections. Ending the worker then gives the reader's memory back. */
import init, { read } from "claimsift:table";

import type { ReadReply, ReadRequest } from "./corrections-file";

/** Far above the engine's limit on corrections, which has the more fitting message. */
const MAX_ROWS = 100_000;

interface Table {
  header: string[];
  posts: { text: string; label: string | null; cells: string[] }[];
}

async function readCorrections({ module, file, name }: ReadRequest): Promise<ReadReply> {
  await init({ module_or_path: module });
  const json = read(new Uint8Array(await file.arrayBuffer()), name, "{}", MAX_ROWS);
  const outcome = JSON.parse(json) as { table: Table } | { refusal: { message: string } };
  if ("refusal" in outcome) return { refusal: outcome.refusal.message };
  const { header, posts } = outcome.table;
  const unlabelled = posts.findIndex(({ label }) => label === null);
  if (unlabelled >= 0) return { refusal: `${name}: correction ${unlabelled + 1} has no label; give it one` };
  const column = (wanted: string) => header.findIndex((found) => found.trim().toLowerCase() === wanted);
  const [note, link] = [column("note"), column("link")];
  return posts.map(({ text, label, cells }) => ({
    text,
    label: label!,
    note: cells[note]?.trim(),
    link: cells[link]?.trim(),
  }));
}

addEventListener("message", (event: MessageEvent<ReadRequest>) => {
  readCorrections(event.data).then((reply) => postMessage(reply), reportError);
});
