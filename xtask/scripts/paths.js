import { fileURLToPath } from "node:url";

/** An absolute path from one that is relative to the checkout. */
export function inCheckout(path) {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

/** The site's files that trunk does not process. They are copied to the root of `dist/`. */
export const PUBLIC = inCheckout("target/web/public");
/** The scripts of the npm package. */
export const NPM = inCheckout("target/web/npm");
