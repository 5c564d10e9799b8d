import { execFileSync } from "node:child_process";

import { COMMAND } from "./paths.js";

/** The results of `claimsift label` for texts, with more of its options if given. */
export function labelNatively(model, texts, ...options) {
  const words = ["label", "--model", model, "--format", "jsonl", ...options, "--", ...texts];
  const lines = execFileSync(COMMAND, words, { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
  return lines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
