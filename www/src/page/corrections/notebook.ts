/**
 * The corrections for the model in use, with undo, kept in step with storage and with other tabs.
 *
 * Each is kept under its text as written. The engine's keys say which of them are of the same text, and of
 * those the latest is in force.
 */
import type { Classifier, Correction } from "../../runtime/types";
import { dismiss, failure, warn } from "../notices";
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
  /** The engine's key for the text of every entry, and of every entry that undoing can bring back. */
  readonly #keys = new Map<string, string>();
  /** By key. */
  #inForce = new Map<string, Entry>();
  #classifier: Classifier | undefined;
  readonly #tabs = new BroadcastChannel("claimsift-corrections");

  constructor() {
    this.#tabs.onmessage = ({ data }) => {
      if (data !== this.#section.labels || !this.#classifier) return;
      this.#read(this.#section, this.#classifier).then(
        () => this.changed.emit(),
        (error: unknown) => warn("corrections", failure("Another tab’s corrections are not applied", error)),
      );
    };
    window.onbeforeunload = (event) => {
      if ([...this.#sections.values()].some(({ unsaved }) => unsaved.size > 0)) event.preventDefault();
    };
  }

  /** Turns to the corrections that fit a model's labels. */
  async open(classifier: Classifier): Promise<void> {
    const labels = labelSet(classifier.model);
    const section = this.#sections.get(labels) ?? new Section(labels);
    this.#sections.set(labels, section);
    await this.#read(section, classifier);
    this.#section = section;
    this.#classifier = classifier;
    this.#index();
  }

  get size(): number {
    return this.#section.entries.size;
  }

  get canUndo(): boolean {
    return this.#section.undoing.length > 0;
  }

  /** The correction in force for the posts with this key. */
  markOf(key: string): Correction | undefined {
    return this.#inForce.get(key);
  }

  isOverruled(text: string): boolean {
    return this.markOf(this.#keys.get(text)!)?.text !== text;
  }

  /** Oldest first. */
  list(): Correction[] {
    return this.#oldestFirst().map(({ text, label, note, link }) => ({ text, label, note, link }));
  }

  /** `key` is that of the correction's text. Throws if the limit is reached. */
  mark(key: string, correction: Correction): void {
    this.#keys.set(correction.text, key);
    this.#add([correction]);
  }

  /** Deletes every correction with this key, so that no earlier one comes into force. */
  unmark(key: string): void {
    this.delete([...this.#section.entries.keys()].filter((text) => this.#keys.get(text) === key));
  }

  /** Rejects, and adds none, if they would pass the limit. */
  async import(corrections: readonly Correction[]): Promise<void> {
    await this.#learnKeys(corrections, this.#classifier!);
    this.#add(corrections);
  }

  delete(texts: readonly string[]): void {
    this.#change(new Map(texts.map((text) => [text, undefined])));
  }

  /** Takes back this tab's last change, and returns the keys that it concerned. */
  undo(): string[] {
    const changes = this.#section.undoing.pop();
    if (changes) this.#commit(changes);
    return [...(changes?.keys() ?? [])].map((text) => this.#keys.get(text)!);
  }

  #oldestFirst(): Entry[] {
    return [...this.#section.entries.values()].sort((a, b) => a.time - b.time);
  }

  #index(): void {
    this.#inForce = new Map(this.#oldestFirst().map((entry) => [this.#keys.get(entry.text)!, entry]));
  }

  async #learnKeys(corrections: readonly Correction[], classifier: Classifier): Promise<void> {
    const texts = corrections.map(({ text }) => text).filter((text) => !this.#keys.has(text));
    (await classifier.textKeys(texts)).forEach((key, index) => this.#keys.set(texts[index]!, key));
  }

  #add(corrections: readonly Correction[]): void {
    // Storage keeps no order but the times, so each is later than all before it.
    const first = Math.max(Date.now(), (this.#oldestFirst().at(-1)?.time ?? 0) + 1);
    const changes: Changes = new Map(
      corrections.map((made, index) => [made.text, { ...made, time: first + index }]),
    );
    const added = [...changes.keys()].filter((text) => !this.#section.entries.has(text)).length;
    if (this.size + added > MAX_CORRECTIONS) {
      const remedy = "export them, train a model on them, and delete them here";
      throw new Error(`the limit is ${number(MAX_CORRECTIONS)} corrections; ${remedy}`);
    }
    this.#change(changes);
  }

  #change(changes: Changes): void {
    const { entries, undoing } = this.#section;
    undoing.push(new Map([...changes.keys()].map((text) => [text, entries.get(text)])));
    this.#commit(changes);
  }

  #commit(changes: Changes): void {
    this.#section.apply(changes);
    this.#index();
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

  async #read(section: Section, classifier: Classifier): Promise<void> {
    const stored = await readEntries(section.labels).catch(warnOfStorage);
    if (!stored) return;
    if (stored.some(({ text }) => !this.#keys.has(text))) {
      await this.#learnKeys(stored, classifier);
      // The user may have marked a post meanwhile.
      return this.#read(section, classifier);
    }
    section.entries = new Map(stored.map((entry) => [entry.text, entry]));
    section.apply(section.unsaved);
    this.#index();
  }
}
