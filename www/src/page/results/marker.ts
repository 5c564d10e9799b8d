/** Correcting rows, and the message that says what a correction did and offers to undo it. */
import type { Correction, ModelInfo } from "../../runtime/types";
import { editCorrection } from "../corrections/editor";
import type { Notebook } from "../corrections/notebook";
import { byId } from "../dom";
import { displayName } from "../model/model";
import { announce, failure, warn } from "../notices";
import type { Queue } from "../queue/queue";
import type { Row } from "../queue/run";
import { count, number } from "../wording";
import type { List } from "./list";

const TOAST_MS = 8000;

export class Marker {
  readonly #queue: Queue;
  readonly #notebook: Notebook;
  readonly #list: List;
  /** The last change, until the queue has said what else it moved. */
  #last: { key: string; message: string } | undefined;
  #hiding: number | undefined;

  constructor(queue: Queue, notebook: Notebook, list: List) {
    this.#queue = queue;
    this.#notebook = notebook;
    this.#list = list;
    byId("undo").onclick = () => this.undo();
    queue.started.on(() => (byId("toast").hidden = true));
    queue.rejudged.on((moved) => {
      const others = moved.filter(({ key }) => key !== this.#last?.key).length;
      if (this.#last && others > 0)
        this.#say(`${this.#last.message} ${count(others, "other post")} changed too.`);
      this.#last = undefined;
    });
  }

  get info(): ModelInfo | undefined {
    return this.#queue.run?.model.info;
  }

  /** Keeps any note and link that the text has. */
  mark({ key, post: { text } }: Row, label: string): void {
    this.#add(key, { ...this.#notebook.markOf(key), text, label });
  }

  toggle(row: Row, label: string): void {
    if (this.#notebook.markOf(row.key)?.label === label) {
      this.#notebook.unmark(row.key);
      return this.#report(row.key, "Mark removed.");
    }
    this.mark(row, label);
    // On a touch screen this brings the next post's buttons under the thumb, and saves a swipe.
    if (matchMedia("(pointer: coarse)").matches) this.#list.advance();
  }

  async edit({ key, post: { text }, result }: Row): Promise<void> {
    if (!this.info || text.trim() === "") return;
    const edited = await editCorrection(this.info, {
      label: result.label,
      ...this.#notebook.markOf(key),
      text,
    });
    if (edited) this.#add(key, edited);
  }

  undo(): void {
    const [key] = this.#notebook.undo();
    if (key === undefined) return this.#say("Nothing to undo.");
    this.#list.goToKey(key);
    this.#report(key, "Undone.");
  }

  #add(key: string, correction: Correction): void {
    if (!this.info || correction.text.trim() === "") return;
    try {
      this.#notebook.mark(key, correction);
      const { marked, total } = this.#list.tally();
      const progress = total > 1 ? ` (${number(marked)} of ${number(total)})` : "";
      this.#report(key, `Marked “${displayName(this.info, correction.label)}”${progress}.`);
    } catch (error) {
      warn("corrections", failure("The post was not marked", error));
    }
  }

  #report(key: string, message: string): void {
    this.#last = { key, message };
    this.#say(message);
  }

  #say(message: string): void {
    const toast = byId("toast");
    byId("toast-text").textContent = message;
    byId("undo", "button").disabled = !this.#notebook.canUndo;
    toast.hidden = false;
    announce(message);
    clearTimeout(this.#hiding);
    this.#hiding = window.setTimeout(() => (toast.hidden = true), TOAST_MS);
  }
}
