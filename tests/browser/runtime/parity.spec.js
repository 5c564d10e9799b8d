import { PLAIN, SUSPECT, TINY_MODEL, expect, inCheckout, labelNatively, test } from "../harness/embedding.js";

const TEXTS = [
  SUSPECT,
  PLAIN,
  "@someone BREAKING!!! #ClimateHoax &amp; more 🔥🔥 https://example.org/a?b=1",
  "İstanbul'da aşıların çip içerdiği iddiası yine yayılıyor",
  "Вакцины содержат чипы, и власти это скрывают от всех нас",
  "هذا اللقاح يحتوي على رقائق\nتتبع الجميع 👨‍👩‍👧",
  "https://example.org/only-a-link",
  "no",
  "",
];
const LONG = `${PLAIN}. `.repeat(12) + SUSPECT;
const TWEETS = inCheckout("www/models/tweets.claimsift");
const CLIMATE = inCheckout("www/models/climate.claimsift");

const CASES = [
  ...["simd", "relaxed-simd"].flatMap((build) => [
    { name: "tiny", path: TINY_MODEL, backend: "wasm", build, texts: [...TEXTS, LONG] },
    { name: "tweets", path: TWEETS, backend: "wasm", build, texts: [...TEXTS, LONG] },
    { name: "tiny", path: TINY_MODEL, backend: "webgpu", build, texts: [...TEXTS, LONG] },
  ]),
  { name: "climate", path: CLIMATE, backend: "wasm", build: "simd", texts: TEXTS },
  // A software adapter is slow.
  { name: "tweets", path: TWEETS, backend: "webgpu", build: "simd", texts: TEXTS.slice(0, 2) },
];

for (const { name, path, backend, build, texts } of CASES) {
  test(`${name} on ${backend} in the ${build} build agrees with the command`, async ({ page, loadTiny }) => {
    await loadTiny({ backend, build, ...(name !== "tiny" && { model: name }) });
    const found = await page.evaluate(
      async (texts) => ({
        results: await classifier.label(texts),
        ids: await Promise.all(texts.map((text) => classifier.tokenIds(text))),
        used: { backend: classifier.backend, build: classifier.build },
      }),
      texts,
    );
    const native = labelNatively(path, texts, "--token-ids");

    expect(found.used).toEqual({ backend, build });
    expect(found.ids).toEqual(native.map((result) => result.token_ids));
    for (const [index, result] of found.results.entries()) {
      expect([...Object.keys(result), "token_ids"]).toEqual(Object.keys(native[index]));
      expect(result).toMatchObject({ id: native[index].id, language: native[index].language });
      for (const [label, score] of Object.entries(native[index].scores)) {
        expect(Math.abs(result.scores[label] - score), texts[index]).toBeLessThanOrEqual(0.02);
      }
    }
    expect(await page.evaluate(() => seen.violations)).toEqual([]);
  });
}

test("a browser without relaxed SIMD gets the other build", async ({ page, site, loadTiny }) => {
  await page.addInitScript(() => {
    const validate = WebAssembly.validate;
    WebAssembly.validate = (bytes) => !bytes.join().includes("253,147,2") && validate(bytes);
  });
  await loadTiny();
  expect(await page.evaluate((text) => classifier.label(text), SUSPECT)).toHaveProperty("score");
  expect(await page.evaluate(() => classifier.build)).toBe("simd");
  expect(site.requests.filter(({ url }) => url.includes("relaxed"))).toEqual([]);
});
