/** From a list's source to an index that the engine has verified, or to claims that are still to be encoded. */
import { builtInClaims } from "claimsift:assets";

import { type Fetching, download, readWithProgress } from "../download";
import { hasCode } from "../errors";
import type { Link } from "../link";
import type { Chunks, Claim } from "../protocol";
import type { NamedFile } from "../reader/protocol";
import { fetchReader } from "../reader/reader";
import { ClaimsiftError, type Progress } from "../types";
import { joined, obtainFile } from "../verified-file";
import { type ListSource, checkListSize } from "./sources";

export type OpenedList = { index: Blob; count: number } | { claims: Claim[]; warnings: string[] };

/** Runs `work` in a worker that has the matcher. */
export type WithMatcher = <T>(work: (link: Link) => Promise<T>) => Promise<T>;

/** Lists on their way. Call it, once, when there is a matcher. */
export type FetchedLists = (withMatcher: WithMatcher) => Promise<OpenedList[]>;

/** The downloads start at once, so that they can overlap with that of a model. */
export function fetchLists(sources: readonly ListSource[], fetching: Fetching): FetchedLists {
  let provide!: (withMatcher: WithMatcher) => void;
  const provided = new Promise<WithMatcher>((resolve) => (provide = resolve));
  const withMatcher: WithMatcher = async (work) => (await provided)(work);

  const downloads = new Map<ListSource, Progress>();
  const report = (source: ListSource, progress: Progress) => {
    const all = [...downloads.set(source, progress).values()];
    const sum = (field: keyof Progress) => all.reduce((total, one) => total + (one[field] ?? NaN), 0);
    fetching.onProgress({ loaded: sum("loaded"), total: sum("total") || undefined });
  };
  const opened = Promise.all(
    sources.map((source) =>
      fetchList(source, { ...fetching, onProgress: (progress) => report(source, progress) }, withMatcher),
    ),
  );
  // A failure is reported by the call below, if it comes to that.
  opened.catch(() => {});
  return (given) => {
    provide(given);
    return opened;
  };
}

async function fetchList(
  source: ListSource,
  fetching: Fetching,
  withMatcher: WithMatcher,
): Promise<OpenedList> {
  if (source === "builtin") {
    const open = async (chunks: Chunks) => {
      const file = await joined(chunks);
      return { chunks: file, list: await openIndex({ file, name: "the built-in list" }, withMatcher) };
    };
    return (await obtainFile(builtInClaims(), fetching, open)).list;
  }
  const named = source instanceof URL ? await downloadList(source, fetching) : source;
  named.file = (await fetching.host.portable?.(named.file)) ?? named.file;
  if (!(await withMatcher((link) => link.call("isIndex", named.file)))) {
    const read = await fetchReader(fetching.host, fetching.signal);
    return read({ kind: "claims", ...named });
  }
  return openIndex(named, withMatcher).catch((error: unknown) => {
    throw hasCode(error, "model") ? new ClaimsiftError("input", `${named.name}: ${error.message}`) : error;
  });
}

async function downloadList(url: URL, { host, signal, onProgress }: Fetching): Promise<NamedFile> {
  const chunks = await download(host, url, { signal, cache: "no-cache" }, (response) =>
    readWithProgress(response, undefined, onProgress, checkListSize),
  );
  return { file: new Blob(chunks), name: url.pathname };
}

async function openIndex({ file, name }: NamedFile, withMatcher: WithMatcher): Promise<OpenedList> {
  const found = await withMatcher((link) => link.call("openIndex", file));
  if ("count" in found) return { index: file, count: found.count };
  return {
    ...found,
    warnings: [`${name} was indexed with another matcher, so its claims are encoded again`],
  };
}
