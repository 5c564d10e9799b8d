/** Exits with 0 if the tests have a browser, so that xtask knows whether to install one. */
import { existsSync } from "node:fs";

import { chromium } from "@playwright/test";

import { findChromium } from "./chromium.js";

process.exit(existsSync(findChromium() ?? chromium.executablePath()) ? 0 : 1);
