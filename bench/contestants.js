/** Runs in the page. Each function loads its library and model, and returns one that labels a list. */

/** @typedef {(texts: string[], batch?: number) => Promise<unknown>} Label */

/** @type {(options: object) => Promise<Label>} */
export async function ours(options) {
  const { load } = await import("./claimsift.js");
  const classifier = await load({ backend: "wasm", claims: "none", ...options });
  globalThis.stored = classifier.stored;
  return (texts) => classifier.label(texts);
}

/** @type {() => Promise<Label>} */
export async function theirs() {
  const { env, pipeline } = await import("./peer/transformers.min.js");
  Object.assign(env, { allowLocalModels: true, allowRemoteModels: false, localModelPath: "/peer/" });
  const runtime = "/peer/ort-wasm-simd-threaded";
  env.backends.onnx.wasm.wasmPaths = { mjs: `${runtime}.mjs`, wasm: `${runtime}.wasm` };
  const encode = await pipeline("feature-extraction", "model", { dtype: "q8", device: "wasm" });
  return async (texts, batch = 1) => {
    const length = (text) => (batch > 1 ? encode.tokenizer.encode(text).length : 0);
    const sorted = texts.map((text) => [length(text), text]).sort((a, b) => a[0] - b[0]);
    while (sorted.length > 0) {
      await encode(
        sorted.splice(0, batch).map(([, text]) => text),
        { pooling: "mean" },
      );
    }
  };
}
