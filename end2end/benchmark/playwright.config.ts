import { defineConfig } from "@playwright/test";
import base from "../playwright.config";

export default defineConfig({
  ...base,
  testMatch: "*.measure.ts",
  outputDir: "../test-results",
  workers: 1,
  timeout: 600_000,
});
