import { browser } from "../runtime/browser-host";
import { checkListSize } from "../runtime/claims/sources";
import { download, readWithProgress } from "../runtime/download";
import { hasCode } from "../runtime/errors";
import { locateFile } from "../runtime/input";
import { fetchReader } from "../runtime/reader/reader";
import { type ClaimSource, ClaimsiftError, type Classifier } from "../runtime/types";

/** What came of one round of fetching. */
export interface Supplied {
  /** Whether the classifier gained a file, which may change its results. */
  hasGained: boolean;
  faults: unknown[];
}

/**
 * The lists of claims and the corrections that a site names. A visitor cannot mend them, so a faulty one is left
 * out and the check goes on with the rest. One that did not download is asked for again in the next round.
 */
export class SiteFiles {
  readonly #signal: AbortSignal;
  readonly #missingLists: Set<string>;
  #missingCorrections: string | null;
  /** Of the lists in force, which then need no fetching or encoding when another joins them. */
  #indexes: Blob[] = [];
  #round: Supplied = { hasGained: false, faults: [] };

  /** `lists` have spaces between them. */
  constructor(lists: string | null, corrections: string | null, signal: AbortSignal) {
    this.#missingLists = new Set(lists?.match(/\S+/g));
    this.#missingCorrections = corrections;
    this.#signal = signal;
  }

  get areMissing(): boolean {
    return this.#missingLists.size > 0 || Boolean(this.#missingCorrections);
  }

  /** The downloads overlap with that of the model. Use it with one classifier only. */
  async supply(loading: Promise<Classifier>): Promise<Supplied> {
    this.#round = { hasGained: false, faults: [] };
    await Promise.all([this.#supplyLists(loading), this.#supplyCorrections(loading)]);
    return this.#round;
  }

  /** Apart from `setClaims`, since labelling waits for that, and must not wait for a retry that stalls. */
  async #fetch(url: URL): Promise<File> {
    const chunks = await download(browser, url, { signal: this.#signal, cache: "no-cache" }, (response) =>
      readWithProgress(response, undefined, undefined, checkListSize),
    );
    return new File(chunks, url.pathname);
  }

  async #supplyLists(loading: Promise<Classifier>): Promise<void> {
    const fetchList = async (name: string): Promise<[string, ClaimSource][]> => {
      const url = locateFile(browser, name);
      try {
        return [[name, url ? await this.#fetch(url) : name]];
      } catch (error) {
        this.#leaveOutList(name, error);
        return [];
      }
    };
    const lists = (await Promise.all([...this.#missingLists].map(fetchList))).flat();
    if (lists.length > 0) await this.#addLists(await loading, new Map(lists));
  }

  /** All at once encodes each list once. Only if that is refused are they added one by one, to find the culprit. */
  async #addLists(classifier: Classifier, added: Map<string, ClaimSource>): Promise<void> {
    try {
      const lists = await classifier.setClaims([...this.#indexes, ...added.values()]);
      this.#indexes = lists.map(({ index }) => index);
      this.#round.hasGained = true;
      for (const name of added.keys()) this.#missingLists.delete(name);
    } catch (error) {
      for (const [name, list] of added) {
        if (added.size === 1) this.#leaveOutList(name, error);
        else await this.#addLists(classifier, new Map([[name, list]]));
      }
    }
  }

  #leaveOutList(name: string, error: unknown): void {
    this.#round.faults.push(error);
    if (!hasCode(error, "download")) this.#missingLists.delete(name);
  }

  async #supplyCorrections(loading: Promise<Classifier>): Promise<void> {
    if (!this.#missingCorrections) return;
    try {
      const [file, read, classifier] = await Promise.all([
        this.#fetch(browser.locate(this.#missingCorrections)),
        fetchReader(browser, this.#signal),
        loading,
      ]);
      const found = await read({
        kind: "corrections",
        file,
        name: file.name,
        labels: classifier.model.labels,
      });
      for (const warning of found.warnings) console.warn("claim-sift:", warning);
      this.#round.faults.push(...found.skipped.map((cause) => new ClaimsiftError("input", cause)));
      await classifier.teach(found.corrections).catch((error: ClaimsiftError) => {
        throw new ClaimsiftError(error.code, `${file.name}: ${error.message}`);
      });
      this.#round.hasGained = true;
    } catch (error) {
      this.#round.faults.push(error);
      if (hasCode(error, "download")) return;
    }
    this.#missingCorrections = null;
  }
}
