/** The fact-checks panel: joins its parts, and says what each change did. */
import { byId, onFileChosen, saveFile } from "../dom";
import type { ModelPicker } from "../model/picker";
import { type Action, dismiss, failure, warn } from "../notices";
import type { Queue } from "../queue/queue";
import type { List } from "../results/list";
import type { Undo } from "../results/undo";
import { runJob } from "../table/job";
import { number } from "../wording";
import { setUpDismissalsView } from "./dismissals-view";
import { editClaim } from "./editor";
import type { Library } from "./library";
import { showLists } from "./lists-view";
import type { ClaimsPicker } from "./picker";
import { notSaved } from "./records";
import { SearchView } from "./search-view";
import { setUpStateView } from "./state-view";

interface Parts {
  claims: ClaimsPicker;
  picker: ModelPicker;
  queue: Queue;
  list: List;
  undo: Undo;
}

/** A table that the page and `--claims` read. */
async function exportTyped({ typedClaims }: Library): Promise<void> {
  const columns = ["id", "claim", "rating", "note", "link"] as const;
  const rows = typedClaims.map((claim) => columns.map((column) => claim[column]));
  saveFile("claims.csv", await runJob("writeRows", [[...columns], ...rows]));
}

/** Sorts the queue from the top, which is where the posts that repeat a new claim belong. */
async function showEffectOf(id: string, { claims, queue, list, undo }: Parts): Promise<void> {
  const { run } = queue;
  if (!run) return;
  await queue.settled();
  const isApplied = claims.inForce.some(({ source }) => source === claims.library.typedClaims);
  if (run !== queue.run || !isApplied) return;
  list.rewind();
  list.refresh();
  const matched = run.rows.filter(({ result }) => result.matches?.some((match) => match.id === id)).length;
  undo.say(`The claim is in use. ${matched === 1 ? "1 post matches" : `${number(matched)} posts match`} it.`);
}

export function setUpClaimsPanel(parts: Parts): void {
  const { claims, picker, queue, list, undo } = parts;
  const { library, loader } = claims;
  const dialog = byId("fact-checks", "dialog");
  let [said, storageFault] = ["", ""];
  /** A failure to save stays beside whatever is said after it. */
  const say = (message: string): void => {
    said = message;
    byId("claims-message").textContent = `${said} ${storageFault}`.trim();
  };
  const report = (message: string, action?: Action): void => {
    say(message);
    // A notice with a remedy waits behind the panel.
    if (!dialog.open || action) warn("claims", message, action);
  };
  /** For a button that has just removed itself. */
  const keepFocus = (): void => byId("undo-claims").focus({ preventScroll: true });

  const search = new SearchView(picker, claims, {
    edit: (id) => void editClaim(library, library.typedClaims.find((claim) => claim.id === id) ?? {}),
    remove: (id) => {
      library.deleteClaim(id);
      keepFocus();
    },
  });
  const drawLists = (): void =>
    showLists(claims, {
      exportTyped: () => void exportTyped(library).catch((error) => say(failure("The export failed", error))),
      remove: (removed) => {
        library.removeList(removed);
        keepFocus();
      },
    });
  const drawAll = (): void => {
    if (!dialog.open) return;
    drawLists();
    void search.search();
  };
  const load = (file: File): Promise<void> => {
    say("");
    return loader.load(file);
  };

  library.changed.on(drawLists);
  library.typedIn.on((id) => void showEffectOf(id, parts));
  for (const signal of [library.changed, picker.loaded]) signal.on(() => dismiss("claims"));
  claims.changed.on(drawAll);
  picker.loaded.on(drawAll);
  claims.failed.on((message) => report(message, { name: "Try again", run: () => claims.retry() }));
  loader.failed.on(report);
  notSaved.on((message) => {
    if (message === storageFault) return;
    storageFault = message;
    say(said);
  });
  undo.connect("undo-claims", "redo-claims");
  undo.said.on((message) => dialog.open && say(message));
  setUpStateView(claims, picker, queue);
  setUpDismissalsView(claims.dismissals, keepFocus);

  byId("open-fact-checks").onclick = byId("change-claims").onclick = ({ currentTarget }) => {
    // The masthead is far from the user's place in the queue.
    dialog.onclose = currentTarget === byId("open-fact-checks") ? () => list.comeBack() : null;
    say("");
    dialog.showModal();
    drawAll();
  };
  byId("add-claim").onclick = () => void editClaim(library, {});
  byId("cancel-claims").onclick = () => {
    loader.cancel();
    byId("open-claims").focus();
  };
  onFileChosen("open-claims", "claims-input", load);
  // Anywhere else on the page, a dropped table holds posts.
  dialog.ondragover = dialog.ondrop = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") for (const file of event.dataTransfer.files) void load(file);
  };
}
