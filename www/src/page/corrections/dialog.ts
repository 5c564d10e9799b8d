/** The list of corrections: delete, export and import. */
import type { Correction, ModelInfo } from "../../runtime/types";
import { button, byId, fill, make, onFileChosen, saveFile } from "../dom";
import { displayName } from "../model/model";
import type { ModelPicker } from "../model/picker";
import { failure } from "../notices";
import { runJob } from "../table/job";
import { readCorrections } from "../table/read";
import { count, number, shorten } from "../wording";
import { noteAndLink } from "./link";
import type { Notebook } from "./notebook";

const STEP = 100;

/** The file that `claimsift label --corrections` and `claimsift train` read too. */
function writeCorrections(corrections: readonly Correction[]): Promise<Blob> {
  const rows = corrections.map(({ text, label, note, link }) => [text, label, note ?? "", link ?? ""]);
  return runJob("writeRows", [["text", "label", "note", "link"], ...rows]);
}

export function setUpCorrectionsDialog(picker: ModelPicker, notebook: Notebook): void {
  const dialog = byId("corrections", "dialog");
  const say = (message: string): void => void (byId("corrections-state").textContent = message);
  let listed = STEP;

  const remove = (texts: string[]): void => {
    notebook.delete(texts);
    say(`Deleted ${count(texts.length, "correction")}.`);
    byId("undo-corrections").focus({ preventScroll: true });
  };

  const item = (info: ModelInfo, correction: Correction): HTMLElement => {
    const label = make("strong", {}, displayName(info, correction.label));
    const body = make(
      "div",
      {},
      make("p", { className: "text", dir: "auto" }, shorten(correction.text, 400)),
      make("p", { className: "quiet" }, label, ...noteAndLink(correction)),
      notebook.isOverruled(correction.text) &&
        make("p", { className: "quiet" }, "Not in force: a later correction is of the same text."),
    );
    const deletion = button("Delete", "small", () => remove([correction.text]));
    deletion.ariaLabel = `Delete: ${shorten(correction.text, 40)}`;
    return make("li", {}, body, deletion);
  };

  const render = (): void => {
    const isEmpty = notebook.size === 0;
    byId("corrections-count").textContent = isEmpty ? "" : number(notebook.size);
    const info = picker.model?.info;
    if (!dialog.open || !info) return;
    const newest = notebook.list().reverse().slice(0, listed);
    const none = make(
      "li",
      { className: "quiet" },
      "None yet. Mark a post in the results, or import a file.",
    );
    fill(byId("corrections-list"), isEmpty && none, ...newest.map((correction) => item(info, correction)));
    byId("more-corrections").hidden = notebook.size <= listed;
    byId("export-corrections", "button").disabled = byId("delete-corrections", "button").disabled = isEmpty;
    byId("undo-corrections", "button").disabled = !notebook.canUndo;
  };

  const open = async (): Promise<void> => {
    // Corrections are filed by label set, which only the model knows.
    if (!(await picker.ensure())) return;
    listed = STEP;
    say("");
    dialog.showModal();
    render();
  };

  notebook.changed.on(render);
  picker.loaded.on(render);
  byId("open-corrections").onclick = () => void open();
  byId("delete-corrections").onclick = () => remove(notebook.list().map(({ text }) => text));
  byId("undo-corrections").onclick = () => {
    notebook.undo();
    say("Undone.");
  };
  byId("more-corrections").onclick = () => {
    listed += STEP;
    render();
  };
  byId("export-corrections").onclick = () =>
    writeCorrections(notebook.list()).then(
      (file) => saveFile("corrections.csv", file),
      (error: unknown) => say(failure("The export failed", error)),
    );
  onFileChosen("import-corrections", "corrections-input", async (file) => {
    try {
      const table = picker.model && (await readCorrections(file, picker.model.info));
      if (!table) return;
      await notebook.import(table.corrections);
      say([`Imported ${count(table.corrections.length, "correction")}.`, ...table.warnings].join(" "));
    } catch (error) {
      say(failure("Nothing was imported", error));
    }
  });
}
