import { defineConfig } from "@playwright/test";

// Without a locale, Chromium cannot open a file whose name is not ASCII.
process.env.LANG ??= "C.UTF-8";

export default defineConfig({
  outputDir: "test-results",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    locale: "en-US",
    timezoneId: "Europe/Paris",
    // Storing the app for each test would take longer than most tests. Those of working offline allow it.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
    launchOptions: { executablePath: process.env.SIDELONG_CHROMIUM },
  },
});
