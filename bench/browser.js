/**
 * The page's comparisons with its peer. Reads `{ part, texts, rounds, model }` from standard input, and prints JSON.
 *
 * `node bench/browser.js --posts FILE --index FILE.claims [--rounds N]` needs no peer. It times the posts, one on
 * each line of the file, with no claims, with the built-in list and with that index. Run `cargo xtask site` first.
 */
import { readFile } from "node:fs/promises";
import { json } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";

import { close, files, serve, servePeer, site, time, visit, withProfile } from "./visits.js";

/** Texts that are labelled before any is timed, while the browser optimises the code. */
const WARM_UP = 20;

async function readJob() {
  const text = { type: "string" };
  const {
    posts,
    index,
    rounds = 3,
  } = parseArgs({ options: { posts: text, index: text, rounds: text } }).values;
  if (!posts && !index) return json(process.stdin);
  if (!posts || !index) throw new Error("give both --posts and --index");
  return { texts: (await readFile(posts, "utf8")).match(/\S.*/g), rounds: Number(rounds), index };
}

const { part, texts, rounds, model, index } = await readJob();
const peer = model && (await servePeer(model));
const repeated = (count) => Array.from({ length: count }, (_, at) => texts[at % texts.length]);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const singly = (list) => list.map((text) => [text]);
/** A side runs its whole model on every text, unless `options` say otherwise. */
const contestant = (side, options) => ({ side, options: { shortcut: false, ...options }, text: texts[0] });

async function inTurns(work, unit, { options, name = peer, count = rounds, profile }, measure) {
  const comparison = { work, unit, ours: [], peer: name, theirs: [] };
  for (let round = 0; round < count; round++) {
    for (const side of ["ours", "theirs"]) {
      comparison[side].push(await visit({ ...contestant(side, options), profile }, measure));
    }
  }
  return comparison;
}

async function medianOfSingles(page) {
  return median((await time(page, singly(repeated(WARM_UP + 100)))).slice(WARM_UP));
}

/** A mean, since only some posts pay for the encoder or the pair model. No text is given twice. */
async function meanOfSingles(page) {
  const times = (await time(page, singly(texts.slice(1)))).slice(WARM_UP);
  return times.reduce((sum, one) => sum + one) / times.length;
}

async function bestBatch(page) {
  const trials = [];
  for (const batch of [1, 1, 4, 8, 16]) trials.push([(await time(page, [repeated(96)], batch))[0], batch]);
  return trials.sort((a, b) => a[0] - b[0])[0][1];
}

async function downloaded(side) {
  site.requests.length = 0;
  await visit(contestant(side), () => {});
  const names = new Set(site.requests.map(({ url }) => url.slice(1)));
  const code = [...names].filter((name) => /\.(m?js|wasm)$/.test(name) && name !== "contestants.js");
  return [code.reduce((sum, name) => sum + gzipSync(files.get(name)).length, 0) / 1e6];
}

/** The largest worker's wasm memory after 1,000 tweets and after 10,000. */
async function memory() {
  const keep = `{ const make = WebAssembly.instantiate; WebAssembly.instantiate = async (...all) => {
    const made = await make(...all); globalThis.memory = made.exports.memory; return made; }; }`;
  for (const name of [...files.keys()].filter((name) => /^assets.*worker/.test(name)))
    site.serve(name, keep + files.get(name));
  return visit(contestant("ours", { workers: 2 }), async (page) => {
    const found = [];
    for (const [total, more] of [
      ["1,000", 1000],
      ["10,000", 9000],
    ]) {
      await time(page, [repeated(more)]);
      const sizes = page
        .workers()
        .map((worker) => worker.evaluate(() => globalThis.memory.buffer.byteLength));
      const ours = [Math.max(...(await Promise.all(sizes))) / 1e6];
      found.push({
        work: `a worker's wasm memory after ${total} tweets`,
        unit: "MB",
        ours,
        peer: "",
        theirs: [],
      });
    }
    return found;
  });
}

/** The lists take turns. */
async function timeClaims() {
  serve("given.claims", await readFile(index));
  const lists = { none: "none", builtin: "builtin", [index]: "./given.claims" };
  const visits = Object.fromEntries(Object.keys(lists).map((name) => [name, []]));
  const measure = async (page, first) => ({ first, each: await meanOfSingles(page) });
  for (let round = 0; round < rounds; round++) {
    for (const [name, claims] of Object.entries(lists)) {
      visits[name].push(await visit(contestant("ours", { workers: 1, claims, shortcut: true }), measure));
    }
  }
  const middle = (name, field) => median(visits[name].map((found) => found[field]));
  const row = (name) => ({
    claims: name,
    "ms for a tweet": +middle(name, "each").toFixed(2),
    ratio: +(middle(name, "each") / middle("none", "each")).toFixed(2),
    "ms to the first label": Math.round(middle(name, "first")),
  });
  console.table(Object.keys(lists).map(row));
}

async function firstLabels() {
  const [count, first] = [2 * rounds + 1, (_, first) => first];
  const returning = async (profile) => {
    const stored = (page) => page.evaluate(() => globalThis.stored);
    await inTurns("", "", { count: 1, profile }, stored);
    return inTurns("a returning visitor's first label", "ms", { count, profile }, first);
  };
  return [
    await inTurns("empty cache to the first label", "ms", { count }, first),
    await withProfile(returning),
  ];
}

async function wholeModel() {
  const batch = await visit(contestant("theirs"), bestBatch);
  const list = async (page) => (await time(page, [repeated(1000)], batch))[0] / 1000;
  const sizes = { ours: await downloaded("ours"), peer, theirs: await downloaded("theirs") };
  const withoutRelaxed = { options: { workers: 1, build: "simd" } };
  return [
    await inTurns("one tweet, one thread", "ms", { options: { workers: 1 } }, medianOfSingles),
    await inTurns("the same without relaxed SIMD", "ms", withoutRelaxed, medianOfSingles),
    await inTurns(
      "1,000 tweets",
      "s",
      { options: { workers: 2 }, name: `${peer}, batches of ${batch}` },
      list,
    ),
    ...(await firstLabels()),
    { work: "runtime download, gzipped", unit: "MB", ...sizes },
    ...(await memory()),
  ];
}

/** The peer has one way to run, so its one visit in each round serves every row. */
async function feed() {
  const setUps = {
    "the feed, for each tweet": {},
    "the same without relaxed SIMD": { build: "simd" },
    "the feed with the built-in claims": { claims: "builtin" },
  };
  const theirs = [];
  const rows = Object.entries(setUps).flatMap(([work, options]) =>
    [true, false].map((shortcut) => ({
      options: { ...options, workers: 1, shortcut },
      comparison: {
        work: `${work}, shortcut ${shortcut ? "on" : "off"}`,
        unit: "ms",
        ours: [],
        peer,
        theirs,
      },
    })),
  );
  for (let round = 0; round < rounds; round++) {
    for (const { options, comparison } of rows) {
      comparison.ours.push(await visit(contestant("ours", options), meanOfSingles));
    }
    theirs.push(await visit(contestant("theirs"), meanOfSingles));
  }
  return rows.map(({ comparison }) => comparison);
}

try {
  if (index) await timeClaims();
  else console.log(JSON.stringify(await { browser: wholeModel, feed }[part]()));
} finally {
  await close();
}
