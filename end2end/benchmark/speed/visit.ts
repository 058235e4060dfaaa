// A visit on a slow line, first with nothing stored and then again.

import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { get, type IncomingMessage } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { type BrowserContext, chromium } from "@playwright/test";
import { inTurn } from "../programs";
import { overSlowLine } from "./line";
import type { Workspace } from "./workspace";

/** Long enough for the browser to start, or for a page to store what it fetches when idle. */
const REST = 3_000;

export interface Visit {
  /** In milliseconds: the first frame with a card, and the controls waking. */
  firstCard: number;
  usable: number;
  /** The paths of the code and texts that it had fetched by then. */
  code: string[];
}

export async function coldAndWarm({ server, caller, small }: Workspace): Promise<Visit[]> {
  // A profile on disk, since only that keeps compiled code.
  const profile = mkdtempSync(join(server.dataDir, "profile-"));
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: process.env.SIDELONG_CHROMIUM,
    serviceWorkers: "allow",
  });
  const [name, value] = caller.cookie.split("=");
  await context.addCookies([{ name, value, url: server.url }]);
  await context.addInitScript(() => {
    const watch = (mark: string, selector: string) =>
      requestAnimationFrame(() => (document.querySelector(selector) ? performance.mark(mark) : watch(mark, selector)));
    watch("card", ".card-title");
    watch("usable", "fieldset.shell:enabled, div.shell:not([aria-busy])");
  });
  const visits = await overSlowLine(server.url, (origin) =>
    inTurn([1, 2], () => visit(context, `${origin}/board/${small}`)),
  );
  await context.close();
  return visits;
}

async function visit(context: BrowserContext, url: string): Promise<Visit> {
  const page = await context.newPage();
  await page.waitForTimeout(REST);
  await page.goto(url, { waitUntil: "commit" });
  await page.waitForTimeout(REST);
  await page.waitForFunction(() => performance.getEntriesByName("usable").length > 0);
  return page
    .evaluate(() => {
      const [firstCard, usable] = ["card", "usable"].map((mark) => performance.getEntriesByName(mark)[0].startTime);
      const fetched = performance.getEntriesByType("resource").filter((it) => it.startTime + it.duration < usable);
      return {
        firstCard,
        usable,
        code: fetched.map((it) => new URL(it.name).pathname).filter((name) => /\.(wasm|js|txt)$/.test(name)),
      };
    })
    .finally(() => page.close());
}

/** As it comes over the wire. */
export async function compressedSize(url: string): Promise<number> {
  const [response] = (await once(get(url, { headers: { "accept-encoding": "br" } }), "response")) as [IncomingMessage];
  return (await buffer(response)).length;
}
