/** What the page learns when the site is built. `xtask/scripts/page.js` writes this module. */
declare module "claimsift:page" {
  /** HTML by model name, from `www/models/NAME.md`. */
  export const cards: Record<string, string | undefined>;
  export const tableWorker: URL;
  export const tableWasm: URL;
}
