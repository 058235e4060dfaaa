// The programs that are measured side by side: release 0.1, if SIDELONG_BASELINE names it, and then this one.

import { test as base } from "@playwright/test";
import { PROGRAM, Server } from "../support/server";

export const BASELINE = process.env.SIDELONG_BASELINE;

export const test = base.extend<{ servers: Server[] }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  servers: async ({}, use) => {
    const programs = [BASELINE, PROGRAM].filter((program) => program !== undefined);
    const servers = programs.map((program) => new Server({ SIDELONG_LOG_LEVEL: "info" }, 0, program));
    for (const server of servers) {
      server.isQuiet = true;
      await server.start();
    }
    await use(servers);
    for (const server of servers) await server.remove();
  },
});

/** One after another, so that none slows the next. */
export async function inTurn<T, U>(items: T[], work: (item: T) => Promise<U>): Promise<U[]> {
  const results: U[] = [];
  for (const item of items) results.push(await work(item));
  return results;
}

export const ms = (millis: number): string =>
  `${millis.toLocaleString("en", { maximumFractionDigits: millis < 100 ? 1 : 0 })} ms`;
