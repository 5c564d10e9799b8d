/** The dialog that asks which column holds what, or how a file is encoded. */
import { ask, byId, fill } from "../dom";

const TITLES = {
  text: "Which column holds the posts?",
  label: "Which column holds the labels?",
  context: "Which column holds each post’s context?",
  encoding: "How is the file encoded?",
};

/** Resolves to the chosen option's value, or to undefined if the user cancels. */
export async function askAbout(
  topic: keyof typeof TITLES,
  cause: string,
  answers: HTMLOptionElement[],
): Promise<string | undefined> {
  const menu = byId("question-answer", "select");
  fill(menu, ...answers);
  byId("question-title").textContent = TITLES[topic];
  byId("question-cause").textContent = cause;
  return (await ask(byId("question", "dialog"))) === "answer" ? menu.value : undefined;
}
