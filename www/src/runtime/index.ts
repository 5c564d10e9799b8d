/** The runtime in a browser. */
import { browser } from "./browser-host";
import { loadOn } from "./load";
import type { Load } from "./types";

export * from "./types";

export const load: Load = (options = {}) => loadOn(browser, options);
