/** The packed npm tarball, installed in a fresh project outside the checkout. */
import { execFileSync } from "node:child_process";
import { mkdtemp, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { build, createServer } from "vite";

import { ABOUT_CLAIMS, BRIDGE, CITED, DAM, WELL_KNOWN, cited, claimsCsv } from "../harness/claims.js";
import {
  SUSPECT,
  TINY_MODEL,
  expect,
  inCheckout,
  labelNatively,
  startServer,
  test,
} from "../harness/embedding.js";
import { MANUAL_CLAIMS, snippets } from "../harness/manual.js";

const [IMPORT, VITE_CONFIG] = snippets("embedding", "js", "With npm");
const [WORDING] = snippets("embedding", "js", "Wording");
const apiSnippet = (heading) => snippets("javascript", "js", heading)[0];

const FILES = {
  "package.json": '{ "type": "module" }',
  "index.html": `<!doctype html><script type="module" src="/main.js"></script><claim-sift text="${SUSPECT}"></claim-sift>`,
  "main.js": `${IMPORT} ${WORDING}
    globalThis.result = load().then((classifier) => classifier.label("${SUSPECT}"));`,
  "check.js": `import { load } from "claimsift";
    const classifier = await load({ model: process.argv[2], workers: 2 });
    console.log(JSON.stringify((await classifier.label(Array(+process.argv[3]).fill("${SUSPECT}"))).at(-1)));`,
  "vite-7.config.js": VITE_CONFIG,
  "fact-checks.csv": MANUAL_CLAIMS,
  "wording.js": IMPORT + WORDING,
  "labelling.js": apiSnippet("Labelling"),
  "fact-checks.js": `${apiSnippet("Fact-checks")}\nconsole.log(decision, matches[0].link);`,
  "server.js": apiSnippet("Checking on a server"),
  "manual.js": `import "./wording.js"; import "./labelling.js"; import "./fact-checks.js";
    import { receiveComment } from "./server.js";
    console.log((await receiveComment("${WELL_KNOWN}")).status);`,
  // What webpack makes of a URL in a Next.js server.
  "bundled.js": `import { load } from "claimsift";
    const parts = { href: { value: "/_next/static/media/tweets.claimsift" }, protocol: { value: "" } };
    await load({ model: Object.create(URL.prototype, parts) }).catch((error) => console.log(error.message));`,
  "dam.csv": claimsCsv([DAM]),
  "claims.js": `import { load } from "claimsift";
    const classifier = await load({ claims: ["builtin", "dam.csv", ${JSON.stringify([BRIDGE])}] });
    console.log(JSON.stringify(await classifier.label(${JSON.stringify([WELL_KNOWN, ...ABOUT_CLAIMS])})));`,
  "blobs.js": `import { openAsBlob } from "node:fs"; import { load } from "claimsift";
    const [model, claims] = await Promise.all([process.argv[2], "dam.csv"].map((path) => openAsBlob(path)));
    console.log((await (await load({ model, claims })).label(${JSON.stringify(ABOUT_CLAIMS[0])})).matches[0].claim);`,
  "typed.ts": `import { ClaimSift, load, type Result } from "claimsift";
    ${WORDING}
    const results: Result[] = await (await load({ claims: ["builtin", [{ claim: "c" }]] })).label(["a", { text: "b" }]);
    results[0].matches?.[0]?.stance === "repeats";
    // @ts-expect-error: there is no such decision.
    results[0].decision === "block";`,
};

let project;
const run = (program, ...words) =>
  execFileSync(program, words, { cwd: project, encoding: "utf8", timeout: 120_000 });

function expectNative(result, model) {
  expect(Math.abs(result.score - labelNatively(model, [SUSPECT])[0].score)).toBeLessThanOrEqual(0.02);
}

async function expectPageLabels(page, url) {
  await page.goto(url);
  expectNative(await page.evaluate(() => globalThis.result), "tweets");
  await expect(page.getByRole("status")).toContainText("Wert");
}

test.beforeAll(async () => {
  project = await mkdtemp(join(tmpdir(), "claimsift-project-"));
  run(process.execPath, inCheckout("xtask/scripts/pack.js"), project);
  const [tarball] = await readdir(project);
  for (const [name, contents] of Object.entries(FILES)) await writeFile(join(project, name), contents);
  run("npm", "install", "--offline", "--no-audit", `./${tarball}`);
});

test.afterAll(() => rm(project, { recursive: true }));

test("it labels in Node with a built-in model or a path, and lets the process end", () => {
  expectNative(JSON.parse(run(process.execPath, "check.js", "tweets", "1")), "tweets");
  expectNative(JSON.parse(run(process.execPath, "check.js", TINY_MODEL, "200")), TINY_MODEL);
});

test("it matches claims in Node, from the built-in list, a path and rows", () => {
  const [wellKnown, ...others] = JSON.parse(run(process.execPath, "claims.js"));
  expect(wellKnown.matches[0].claim).toContain("autism");
  expect(cited(others)).toEqual(CITED);
});

test("it takes blobs of files in Node", () => {
  expect(run(process.execPath, "blobs.js", TINY_MODEL).trim()).toBe(DAM.claim);
});

test("the manual's snippets run in Node", () => {
  expect(run(process.execPath, "manual.js")).toBe("flag https://example.org/checks/orna\nheld\n");
});

test("where a server's bundler has moved its files, the error names the setting", () => {
  expect(run(process.execPath, "bundled.js")).toContain("serverExternalPackages");
});

test("it labels in a Vite build", async ({ page }) => {
  await build({ root: project, base: "./", logLevel: "error" });
  const server = await startServer({ folder: join(project, "dist"), base: "/app/" });
  await expectPageLabels(page, server.url).finally(() => server.stop());
});

for (const [name, config] of [
  ["with no setting", undefined],
  ["with the manual's setting for Vite 7", "vite-7.config.js"],
]) {
  test(`it labels under Vite's development server, ${name}`, async ({ page }) => {
    const server = await createServer({
      root: project,
      configFile: config && join(project, config),
      logLevel: "error",
      server: { host: "127.0.0.1", port: 0 },
    });
    await server.listen();
    await expectPageLabels(page, server.resolvedUrls.local[0]).finally(() => server.close());
  });
}

test("its types resolve for bundlers and for Node", () => {
  for (const module of ["preserve", "nodenext"]) {
    const tsc = inCheckout("node_modules/typescript/bin/tsc");
    expect(run(process.execPath, tsc, "--noEmit", "--strict", "--module", module, "typed.ts")).toBe("");
  }
});

test("it states the built-in models' terms", async () => {
  const read = (name) => readFile(join(project, "node_modules/claimsift", name), "utf8");
  for (const name of ["package.json", "README.md", "models/tweets.md", "models/climate.md"]) {
    expect(await read(name), name).toMatch(/non-commercial/i);
  }
});
