import { defineConfig } from "@playwright/test";
import base from "../playwright.config";

export default defineConfig({ ...base, testMatch: "*.run.ts", outputDir: "../test-results", workers: 1 });
