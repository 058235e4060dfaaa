// Each test gets its own server, database and scripted provider, and fails on any error in the browser's console.

import { readFileSync } from "node:fs";
import { test as base, type BrowserContext, expect } from "@playwright/test";
import { App } from "./app";
import { Device } from "./device";
import { Provider } from "./provider";
import { Server } from "./server";

interface Fixtures {
  withModel: boolean;
  guided: boolean;
  /** Requests are meant to fail, so the browser's own reports of that are let through. */
  failingRequests: boolean;
  provider: Provider;
  server: Server;
  app: App;
  /** Opens an address in a browser of somebody else's. */
  visitor: (address: string) => Promise<App>;
  /** The same person's page, in a browser that shares only their login. */
  anotherBrowser: (app: App) => Promise<App>;
  /** Makes a browser that keeps what it stores. */
  device: () => Device;
  /** Has a browser's errors fail the test. */
  quietConsole: (context: BrowserContext) => void;
}

export const test = base.extend<Fixtures, { template: Server }>({
  template: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const template = new Server({});
      await template.start();
      await template.stop();
      await use(template);
      await template.remove();
    },
    { scope: "worker" },
  ],

  withModel: [true, { option: true }],
  guided: [false, { option: true }],
  failingRequests: [false, { option: true }],

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  provider: async ({}, use) => {
    const provider = new Provider();
    await use(provider);
    provider.stop();
    if (provider.faults.length > 0) throw provider.faults[0];
    expect(provider.script, "steps that were never asked for").toHaveLength(0);
  },

  server: async ({ provider, withModel, guided, context, template }, use) => {
    const model = { SIDELONG_LLM_BASE_URL: await provider.start(), SIDELONG_LLM_MODEL: "scripted" };
    const server = new Server(withModel ? { ...model, ...(guided && { SIDELONG_LLM_TOOL_MODE: "guided" }) } : {});
    server.copy(template);
    await server.start();
    await use(server);
    await Promise.all(context.pages().map((page) => page.goto("about:blank")));
    await server.remove();
  },

  app: async ({ page, server }, use) => {
    const app = new App(page);
    await app.setUp(server.printed);
    await use(app);
  },

  visitor: async ({ browser, server, quietConsole }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async (address) => {
      const context = await browser.newContext();
      contexts.push(context);
      quietConsole(context);
      const page = await context.newPage();
      await page.goto(new URL(address, server.url).href);
      return new App(page);
    });
    await Promise.all(contexts.map((context) => context.close()));
  },

  anotherBrowser: async ({ visitor }, use) => {
    await use(async ({ page }) => {
      const other = await visitor("/login");
      await other.page.context().addCookies(await page.context().cookies());
      await other.visit(page.url());
      return other;
    });
  },

  device: async ({ server, quietConsole }, use) => {
    const devices: Device[] = [];
    await use(() => devices[devices.push(new Device(server, quietConsole)) - 1]);
    for (const device of devices) await device.remove();
  },

  quietConsole: [
    async ({ context, failingRequests }, use) => {
      const errors: string[] = [];
      // The type errors are what the loader of the WASM's parts logs when it cannot fetch one.
      const network = /^(Failed to load resource|WebSocket connection|TypeError: (network error|Failed to fetch))/;
      const watch = (context: BrowserContext) => {
        context.on("weberror", (error) => errors.push(String(error.error())));
        context.on("console", (message) => {
          const expected = failingRequests && network.test(message.text());
          if (message.type() === "error" && !expected) errors.push(message.text());
        });
      };
      watch(context);
      await use(watch);
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],
});

export const GARDEN_PATH = new URL("../../crates/formats/tests/fixtures/garden.json", import.meta.url).pathname;
export const GARDEN = readFileSync(GARDEN_PATH, "utf8");

export { expect };
