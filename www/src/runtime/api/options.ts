/** The options of `load` and of a classifier's calls. */
import type { Claims } from "./claims";
import type { Backend, Build, Kernel, ModelSource } from "./model";

/** Bytes of the model received so far. `total` is undefined where the size is not known. */
export interface Progress {
  loaded: number;
  total: number | undefined;
}

/** Bytes of a borrowed matcher (`matcher`) or of the lists (`download`), or texts (`encode`, `compare`). */
export interface SetupProgress extends Progress {
  stage: "matcher" | "download" | "encode" | "compare";
}

export interface LoadOptions {
  /**
   * `"tweets"` (the default), `"climate"`, the URL of a `.claimsift` file (in Node also a path), or
   * its bytes. A downloaded model is verified and then kept in Cache Storage, for use offline.
   */
  model?: ModelSource | undefined;
  /** The checked claims to match posts with. The default is `"builtin"` with `tweets`, and otherwise `"none"`. */
  claims?: Claims | undefined;
  /**
   * The model that compares posts with claims and corrections, named as `model` is. It is fetched only once
   * there are some. The default is the model itself if it has a matcher, and otherwise `"tweets"`.
   * `"none"` fetches no other model.
   */
  matcher?: ModelSource | undefined;
  /** Adds that many `candidates` to each result, up to 50. Each runs the model twice more. */
  candidates?: number | undefined;
  /**
   * `"auto"` (the default) starts on wasm. Once it has been given 100 posts it times WebGPU on
   * some of them, and moves there if that is faster.
   * `"webgpu"` accepts any adapter, a software one too. Without a working one, both use wasm.
   */
  backend?: Backend | "auto" | undefined;
  /** Forces one build of the engine. The default is the fastest that loads. */
  build?: Build | undefined;
  /** Forces one of the build's kernels. All give the same results, and the default is the fastest. */
  kernel?: Kernel | undefined;
  /**
   * A score from 0 to 1 that replaces all the model's cuts. Below it, a post is benign and passes. From it up,
   * it has the likeliest other label and is flagged, or sent to review where `reasons` limit the answer.
   */
  threshold?: number | undefined;
  /** The share of the feed that is expected not to be benign: 0.01 is 1%. The default is the model's own. */
  prevalence?: number | undefined;
  /** `false` runs the whole model on plainly ordinary posts too, whose scores are otherwise estimates. */
  shortcut?: boolean | undefined;
  /** The most workers that a long list may use. Each holds the model and the claims. The default is up to 4. */
  workers?: number | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Stops the loading. It has no effect on the loaded classifier. */
  signal?: AbortSignal | undefined;
}

export interface CallOptions {
  /** The call then rejects with the signal's reason, and work that has not begun is dropped. */
  signal?: AbortSignal | undefined;
}

export interface LabelOptions extends CallOptions {
  /** Adds `spans`. That runs the model once more for each word, so ask only for what is on screen. */
  explain?: boolean | undefined;
  /** As `LoadOptions.threshold`, for this call only. */
  threshold?: number | undefined;
  /** As `LoadOptions.candidates`, for this call only. */
  candidates?: number | undefined;
}

export interface SetupOptions extends CallOptions {
  onProgress?: ((progress: SetupProgress) => void) | undefined;
}

export interface SearchOptions extends CallOptions {
  /** The most claims to return. The default is 50. */
  limit?: number | undefined;
}
