// Measures a real model, through the browser, against a Sidelong that is already running. It is not part of the tests.

import { defineConfig } from "@playwright/test";
import shared from "../playwright.config";

export default defineConfig({
  ...shared,
  outputDir: "../test-results",
  testMatch: "*.measure.ts",
  fullyParallel: false,
  workers: 1,
  timeout: 30 * 60_000,
});
