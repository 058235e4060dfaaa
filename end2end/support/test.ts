// Each test gets its own server, database and scripted provider, and fails on any error in the browser's console.

import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { App } from "./app";
import { Provider } from "./provider";
import { Server } from "./server";

interface Fixtures {
  withModel: boolean;
  /** Requests are meant to fail, so the browser's own reports of that are let through. */
  failingRequests: boolean;
  provider: Provider;
  server: Server;
  app: App;
  quietConsole: void;
}

export const test = base.extend<Fixtures>({
  withModel: [true, { option: true }],
  failingRequests: [false, { option: true }],

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  provider: async ({}, use) => {
    const provider = new Provider();
    await use(provider);
    provider.stop();
    if (provider.faults.length > 0) throw provider.faults[0];
    expect(provider.script, "steps that were never asked for").toHaveLength(0);
  },

  server: async ({ provider, withModel, context }, use) => {
    const model = { SIDELONG_LLM_BASE_URL: await provider.start(), SIDELONG_LLM_MODEL: "scripted" };
    const server = new Server(withModel ? model : {});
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

  quietConsole: [
    async ({ context, failingRequests }, use) => {
      const errors: string[] = [];
      const network = /^(Failed to load resource|WebSocket connection|TypeError: network error)/;
      context.on("weberror", (error) => errors.push(String(error.error())));
      context.on("console", (message) => {
        const expected = failingRequests && network.test(message.text());
        if (message.type() === "error" && !expected) errors.push(message.text());
      });
      await use();
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],
});

export const GARDEN_PATH = new URL("../../crates/formats/tests/fixtures/garden.json", import.meta.url).pathname;
export const GARDEN = readFileSync(GARDEN_PATH, "utf8");

export { expect };
