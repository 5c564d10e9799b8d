/** `claimsift.js`: the runtime, and `<claim-sift>`, which importing it defines. */
import { ClaimSift } from "./claim-sift";

export * from "../runtime/index";
export type { Wording } from "./wording";
export { ClaimSift };

if (globalThis.customElements && !customElements.get("claim-sift")) {
  customElements.define("claim-sift", ClaimSift);
}
