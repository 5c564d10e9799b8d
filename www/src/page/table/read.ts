/** Reads a user's file, and asks about whatever is ambiguous in it. */
import { ask, byId, fill } from "../dom";
import { MAX_POSTS, type Source } from "../source";
import { runJob } from "./job";
import type { Choices, Question } from "./protocol";

const MAX_FILE_MEGABYTES = 200;

const TITLES = {
  text: "Which column holds the posts?",
  label: "Which column holds the labels?",
  encoding: "How is the file encoded?",
};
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

async function askUser(question: Question, cause: string): Promise<string | undefined> {
  const answers =
    question.about === "encoding"
      ? Object.entries(ENCODINGS).map(([value, name]) => new Option(name, value))
      : question.among.filter((name) => name !== "").map((name) => new Option(name, name));
  const menu = byId("question-answer", "select");
  fill(menu, ...answers);
  byId("question-title").textContent = TITLES[question.about];
  byId("question-cause").textContent = cause;
  return (await ask(byId("question", "dialog"))) === "answer" ? menu.value : undefined;
}

/** Resolves to undefined if the user cancels a question. */
export async function readTable(file: File): Promise<Source | undefined> {
  if (file.size > MAX_FILE_MEGABYTES * 1e6) {
    const remedy = "split it, or use the claimsift command";
    throw new Error(`${file.name} is over the page’s limit of ${MAX_FILE_MEGABYTES} MB; ${remedy}`);
  }
  const choices: Choices = {};
  for (;;) {
    const outcome = await runJob("read", { file, choices, maxPosts: MAX_POSTS });
    if ("table" in outcome) return { name: file.name, ...outcome.table };
    const { message, question } = outcome.refusal;
    if (!question) throw new Error(message);
    const answer = await askUser(question, message);
    if (answer === undefined) return undefined;
    choices[question.about] = answer;
  }
}
