/** The matcher that claims, groups and corrections need. Another bundle's is fetched only once one of them is set. */
import type { Fetching } from "./download";
import { hasCode } from "./errors";
import { obtainModel } from "./model-source";
import type { Pool } from "./pool";
import type { Chunks } from "./protocol";
import type { Settings } from "./settings";
import { ClaimsiftError } from "./types";
import { type Address, joined } from "./verified-file";

function isUnavailable(error: unknown): error is ClaimsiftError {
  return hasCode(error, "download") || hasCode(error, "model");
}

export class MatcherSource {
  readonly #pool: Pool;
  readonly #lender: Address | Blob | undefined;
  readonly #hasOwn: boolean;
  /** Kept apart from the settings, so that a list that is then refused does not cost the download again. */
  #bundle: Blob | undefined;
  #hasFailed = false;

  /** `lender` is the bundle to borrow from, if any. `hasOwn` is whether the model has a matcher. */
  constructor(pool: Pool, lender: Address | Blob | undefined, hasOwn: boolean) {
    this.#pool = pool;
    this.#lender = lender;
    this.#hasOwn = hasOwn;
  }

  /** The settings with a matcher, since claims and groups cannot do without one. */
  async require(what: "claims" | "groups", settings: Settings, fetching: Fetching): Promise<Settings> {
    if (!this.#lender && !this.#hasOwn) {
      const remedy = `give the matcher option a model that has one, or use no ${what}`;
      throw new ClaimsiftError("input", `${what} need a matcher, and this model has none; ${remedy}`);
    }
    return this.#borrow(settings, fetching).catch((error: unknown) => {
      if (!isUnavailable(error)) throw error;
      throw new ClaimsiftError(error.code, `${what} need the matcher of another model: ${error.message}`);
    });
  }

  /** The settings with a matcher if one can be had. It is tried once, and not again at each correction. */
  async forCorrections(settings: Settings, fetching: Fetching): Promise<Settings> {
    if (this.#hasFailed && !this.#bundle) return settings;
    return this.#borrow(settings, fetching).catch((error: unknown) => {
      if (!isUnavailable(error)) throw error;
      this.#hasFailed = true;
      console.warn(`claimsift: corrections go on without the matcher of another model: ${error.message}`);
      return settings;
    });
  }

  async #borrow(settings: Settings, fetching: Fetching): Promise<Settings> {
    if (!this.#lender) return settings;
    const open = async (chunks: Chunks) => {
      const matcher = await joined(chunks);
      await this.#pool.run({ settings: () => ({ matcher }), run: () => Promise.resolve() });
      return { chunks: matcher, matcher };
    };
    this.#bundle ??= (await obtainModel(this.#lender, fetching, open)).matcher;
    return { ...settings, matcher: this.#bundle };
  }
}
