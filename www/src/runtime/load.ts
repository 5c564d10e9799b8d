import { builds } from "claimsift:assets";

import { Changes } from "./changes";
import { useLists } from "./claims/calls";
import { fetchLists } from "./claims/fetch";
import { checkClaims } from "./claims/sources";
import { PooledClassifier } from "./classifier";
import { chooseBuild, fetchModule, fetchWorkerSource } from "./engine";
import { abortable, hasCode } from "./errors";
import type { Host } from "./host";
import { checkOptions } from "./input";
import { Link } from "./link";
import { Lists } from "./lists";
import { MatcherSource } from "./matcher";
import { locateModel, obtainModel } from "./model-source";
import { Pool } from "./pool";
import { type Build, ClaimsiftError, type Classifier, type LoadOptions } from "./types";

const DEFAULT_WORKERS = 4;
/** The default model. It comes with the built-in claims, and lends its matcher to models that have none. */
const TWEETS = "tweets";

interface Engine {
  source: string;
  module: WebAssembly.Module;
  /** A worker that runs the engine and has no model yet. */
  link: Link;
  maxTextBytes: number;
}

export async function loadOn(host: Host, options: LoadOptions): Promise<Classifier> {
  checkOptions(options);
  options.signal?.throwIfAborted();
  const failed = new AbortController();
  try {
    return await abortable(start(host, options, failed.signal), options.signal);
  } catch (error) {
    failed.abort();
    throw error;
  }
}

/** The worker's script, the wasm, the model and the claims are fetched at the same time. */
async function start(host: Host, options: LoadOptions, signal: AbortSignal): Promise<Classifier> {
  const { model = TWEETS, matcher, claims, backend = "auto", onProgress = () => {} } = options;
  const address = locateModel(host, model, "model");
  const lender = matcher === "none" ? undefined : locateModel(host, matcher ?? TWEETS, "matcher");
  const sources = checkClaims(host, claims ?? (model === TWEETS ? "builtin" : "none"));
  const build = chooseBuild(options.build);
  const starting = startEngine(host, build, signal);
  const lists = fetchLists(sources, { host, signal, onProgress: () => {} });
  const [{ source, module, link, maxTextBytes }, { info, hasMatcher, kernel, file, stored }] =
    await Promise.all([
      starting,
      obtainModel(address, { host, signal, onProgress }, async (chunks) =>
        (await starting).link.call("open", chunks, options.kernel),
      ),
    ]);
  // If the GPU takes its worker down, the pool starts another on wasm.
  if (backend === "webgpu") await link.call("openGpu", await file).catch(() => signal.throwIfAborted());

  const workers = {
    start: () => new Link(host, source),
    async prepare(started: Link) {
      await started.call("boot", module);
      await started.call("open", [await file], kernel);
    },
  };
  const pool = new Pool(link, workers, options.workers ?? Math.min(host.cores, DEFAULT_WORKERS));
  const trialModel = backend === "auto" ? file : undefined;
  const borrows = matcher === undefined ? !hasMatcher && model !== TWEETS : matcher !== model;
  const { threshold, prevalence, candidates, shortcut } = options;
  const parts = {
    host,
    pool,
    lists: new Lists(pool, trialModel),
    changes: new Changes(host, pool, { threshold, prevalence, candidates, shortcut }),
    matchers: new MatcherSource(pool, borrows ? lender : undefined, hasMatcher),
    maxTextBytes,
  };
  const classifier = new PooledClassifier(parts, { model: info, build, kernel, stored });
  signal.throwIfAborted();
  signal.addEventListener("abort", () => classifier.dispose());
  // Offline, `tweets` may be the cached copy of a release without a matcher. That still labels as it did.
  if (sources.length > 0 && (hasMatcher || claims !== undefined)) await useLists(parts, () => lists);
  return classifier;
}

async function startEngine(host: Host, build: Build, signal: AbortSignal): Promise<Engine> {
  const files = builds[build]!();
  const startWorker = (source: string) => {
    signal.throwIfAborted();
    const link = new Link(host, source);
    signal.addEventListener("abort", () => link.end());
    return { source, link };
  };
  try {
    const [{ source, link }, module] = await Promise.all([
      fetchWorkerSource(host, files.worker, signal).then(startWorker),
      fetchModule(host, files.wasm, signal),
    ]);
    return { source, module, link, maxTextBytes: await link.call("boot", module) };
  } catch (error) {
    if (error instanceof ClaimsiftError && !hasCode(error, "worker")) throw error;
    const remedy = "a Content Security Policy must allow blob: in worker-src";
    throw new ClaimsiftError("unsupported", `the worker did not start; ${remedy} (${String(error)})`);
  }
}
