import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { findOnPath } from "../harness/chromium.js";
import { SUSPECT, TINY_MODEL, expect, labelNatively, strictPolicy, test } from "../harness/embedding.js";

const firefox = findOnPath("firefox-esr", "firefox");

/** Firefox calls home as it starts. With the test's own server as its proxy, that goes nowhere. */
function preferences(proxy) {
  const { hostname, port } = new URL(proxy);
  const values = {
    type: 1,
    http: hostname,
    http_port: +port,
    ssl: hostname,
    ssl_port: +port,
    failover_direct: false,
    allow_bypass: false,
  };
  const lines = Object.entries(values).map(([name, value]) => [`network.proxy.${name}`, value]);
  lines.push(["network.dns.disabled", true], ["network.connectivity-service.enabled", false]);
  return lines.map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`).join("");
}

// Playwright cannot drive a stock Firefox, so the page reports to the test's server.
test("the element labels a text in Firefox, from another origin under the strict policy", async ({
  site,
  stranger,
}, info) => {
  test.skip(!firefox && !process.env.CLAIMSIFT_REQUIRE_FIREFOX, "Firefox is not installed");
  const reporter = site.serve(
    "reporter.js",
    `const report = (value) => fetch("${site.url}report", { method: "POST", body: JSON.stringify(value) });
     addEventListener("claimsift:result", (event) => report(event.detail));
     addEventListener("claimsift:error", (event) => report({ error: event.detail.message }));`,
  );
  const html = `<!doctype html><script src="${reporter}"></script>
    <script type="module" src="${site.url}claimsift.js"></script>
    <claim-sift model="${site.url}tiny.claimsift" text="${SUSPECT}"></claim-sift>`;
  const url = stranger.serve("index.html", html, { "content-security-policy": strictPolicy(site.origin) });
  const profile = info.outputPath("profile");
  await mkdir(profile);
  await writeFile(join(profile, "user.js"), preferences(stranger.origin));

  const browser = spawn(firefox, ["--headless", "--no-remote", "--profile", profile, url], {
    stdio: "ignore",
  });
  const exited = once(browser, "exit");
  try {
    const report = () => site.requests.find(({ method }) => method === "POST");
    await expect.poll(report, { timeout: 150_000 }).toBeDefined();
    const result = JSON.parse(report().body);
    const [native] = labelNatively(TINY_MODEL, [SUSPECT]);
    expect(result).toMatchObject({ label: native.label, decision: native.decision, reasons: native.reasons });
    expect(Math.abs(result.score - native.score)).toBeLessThanOrEqual(1e-6);
  } finally {
    browser.kill();
    await exited;
  }
});
