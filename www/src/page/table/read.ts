/** Reads a user's file, and asks about whatever is ambiguous in it. */
import type { ModelInfo } from "../../runtime/types";
import { MAX_POSTS, type Source } from "../source";
import { loadF1 } from "./f1";
import { runJob } from "./job";
import type { Choices, CorrectionsTable, Question, ReadOutcome } from "./protocol";
import { askAbout } from "./question";

const MAX_FILE_MEGABYTES = 200;

const ENCODINGS = {
  "utf-8": "Unicode (UTF-8)",
  "utf-16le": "Unicode (UTF-16, little-endian)",
  "utf-16be": "Unicode (UTF-16, big-endian)",
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-1254": "Turkish",
  "windows-1256": "Arabic",
};

function answersTo(question: Question): HTMLOptionElement[] {
  return question.about === "encoding"
    ? Object.entries(ENCODINGS).map(([value, name]) => new Option(name, value))
    : question.among.filter((name) => name !== "").map((name) => new Option(name, name));
}

/** Resolves to undefined if the user cancels a question. */
async function readAsking<Found>(
  file: File,
  read: (choices: Choices) => Promise<ReadOutcome<Found>>,
): Promise<Found | undefined> {
  if (file.size > MAX_FILE_MEGABYTES * 1e6) {
    const remedy = "split it, or use the claimsift command";
    throw new Error(`${file.name} is over the page’s limit of ${MAX_FILE_MEGABYTES} MB; ${remedy}`);
  }
  const choices: Choices = {};
  for (;;) {
    const outcome = await read(choices);
    if ("found" in outcome) return outcome.found;
    const { message, question, cause } = outcome.refusal;
    if (!question) throw new Error(message);
    const answer = await askAbout(question.about, cause, answersTo(question));
    if (answer === undefined) return undefined;
    choices[question.about] = answer;
  }
}

export async function readPosts(file: File): Promise<Source | undefined> {
  const table = await readAsking(file, (choices) =>
    runJob("readPosts", { file, choices, maxPosts: MAX_POSTS }),
  );
  if (table?.posts.some(({ label }) => label !== null)) await loadF1();
  return table && { name: file.name, ...table };
}

/** Rejects at the first row that is no correction for this model. */
export function readCorrections(file: File, { labels }: ModelInfo): Promise<CorrectionsTable | undefined> {
  return readAsking(file, (choices) => runJob("readCorrections", { file, choices, labels }));
}
