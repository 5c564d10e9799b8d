/** The corrections for the model in use, with undo, kept in step with storage and with other tabs. */
import type { Correction, ModelInfo } from "../../runtime/types";
import { dismiss, warn } from "../notices";
import { Signal } from "../signal";
import { number } from "../wording";
import { type Changes, type Entry, labelSet, readEntries, writeChanges } from "./store";

const MAX_CORRECTIONS = 10_000;

/** What the notebook holds for one label set. */
class Section {
  entries = new Map<string, Entry>();
  /** Changes that storage has not confirmed. They are tried again with each later one. */
  readonly unsaved: Changes = new Map();
  readonly undoing: Changes[] = [];
  readonly labels: string;

  constructor(labels: string) {
    this.labels = labels;
  }

  apply(changes: Changes): void {
    for (const [text, entry] of changes) {
      if (entry) this.entries.set(text, entry);
      else this.entries.delete(text);
    }
  }
}

function warnOfStorage(error: unknown): void {
  const cause =
    error instanceof DOMException && error.name === "VersionError"
      ? "a newer version of this page has stored them"
      : "this browser’s storage is full or refused";
  const effect = "They apply until you close the page; to keep them, use Corrections, then Export.";
  warn("storage", `Your corrections cannot be saved: ${cause}. ${effect}`);
}

export class Notebook {
  readonly changed = new Signal();

  readonly #sections = new Map<string, Section>();
  #section = new Section("");
  readonly #tabs = new BroadcastChannel("claimsift-corrections");

  constructor() {
    this.#tabs.onmessage = ({ data }) => {
      if (data === this.#section.labels) void this.#read(this.#section).then(() => this.changed.emit());
    };
    window.onbeforeunload = (event) => {
      if ([...this.#sections.values()].some(({ unsaved }) => unsaved.size > 0)) event.preventDefault();
    };
  }

  /** Turns to the corrections that fit a model's labels. */
  async open(info: ModelInfo): Promise<void> {
    const labels = labelSet(info);
    const section = this.#sections.get(labels) ?? new Section(labels);
    this.#sections.set(labels, section);
    await this.#read(section);
    this.#section = section;
  }

  get size(): number {
    return this.#section.entries.size;
  }

  get canUndo(): boolean {
    return this.#section.undoing.length > 0;
  }

  get(text: string): Correction | undefined {
    return this.#section.entries.get(text);
  }

  /** Oldest first. */
  list(): Correction[] {
    const entries = [...this.#section.entries.values()].sort((a, b) => a.time - b.time);
    return entries.map(({ text, label, note, link }) => ({ text, label, note, link }));
  }

  /** Throws, and adds none, if that would pass the limit. */
  add(corrections: readonly Correction[]): void {
    const time = Date.now();
    const changes: Changes = new Map(corrections.map((made) => [made.text, { ...made, time }]));
    const added = [...changes.keys()].filter((text) => !this.get(text)).length;
    if (this.size + added > MAX_CORRECTIONS) {
      const remedy = "export them, train a model on them, and delete them here";
      throw new Error(`the limit is ${number(MAX_CORRECTIONS)} corrections; ${remedy}`);
    }
    this.#change(changes);
  }

  delete(texts: readonly string[]): void {
    this.#change(new Map(texts.map((text) => [text, undefined])));
  }

  /** Takes back this tab's last change, and returns the texts that it concerned. */
  undo(): string[] {
    const changes = this.#section.undoing.pop();
    if (changes) this.#commit(changes);
    return [...(changes?.keys() ?? [])];
  }

  #change(changes: Changes): void {
    const { entries, undoing } = this.#section;
    undoing.push(new Map([...changes.keys()].map((text) => [text, entries.get(text)])));
    this.#commit(changes);
  }

  #commit(changes: Changes): void {
    this.#section.apply(changes);
    for (const [text, entry] of changes) this.#section.unsaved.set(text, entry);
    this.#save(this.#section).catch(warnOfStorage);
    this.changed.emit();
  }

  async #save({ labels, unsaved }: Section): Promise<void> {
    const saving = new Map(unsaved);
    await writeChanges(labels, saving);
    for (const [text, entry] of saving) if (unsaved.get(text) === entry) unsaved.delete(text);
    dismiss("storage");
    this.#tabs.postMessage(labels);
  }

  async #read(section: Section): Promise<void> {
    try {
      const stored = await readEntries(section.labels);
      section.entries = new Map(stored.map((entry) => [entry.text, entry]));
      section.apply(section.unsaved);
    } catch (error) {
      warnOfStorage(error);
    }
  }
}
