// A cold visit on a slow line, to the app and to a recording of it.

import { once } from "node:events";
import { createServer, get, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { Browser } from "@playwright/test";
import { App } from "../../support/app";

const LINE = { offline: false, latency: 60, downloadThroughput: 9e6 / 8, uploadThroughput: 9e6 / 8 };

export interface Visit {
  /** In milliseconds: the first frame with a card, and the controls waking. */
  firstCard: number;
  usable: number;
  /** The WASM and JavaScript that it loaded. */
  scripts: string[];
}

export async function visit(browser: Browser, url: string, cookie: string): Promise<Visit> {
  const context = await browser.newContext();
  const [[name, value], page, scripts] = [cookie.split("="), await context.newPage(), [] as string[]];
  await context.addCookies([{ name, value, url: new URL(url).origin }]);
  const session = await context.newCDPSession(page);
  await session.send("Network.enable");
  await session.send("Network.emulateNetworkConditions", LINE);
  page.on("request", (request) => /\.(wasm|js)$/.test(request.url()) && scripts.push(request.url()));
  await page.addInitScript(() => {
    const watch = (mark: string, selector: string) =>
      requestAnimationFrame(() => (document.querySelector(selector) ? performance.mark(mark) : watch(mark, selector)));
    watch("card", ".card-title");
    watch("usable", "fieldset.shell:enabled");
  });
  await page.goto(url);
  await new App(page).ready();
  const marks = await page.waitForFunction(() => {
    const times = performance.getEntriesByType("mark").map((mark) => mark.startTime);
    return times.length === 2 ? times : undefined;
  });
  const [firstCard, usable] = (await marks.jsonValue()) ?? [];
  await context.close();
  return { firstCard, usable, scripts };
}

/** As it comes over the wire. */
export async function download(url: string, headers: object): Promise<[IncomingMessage, Buffer]> {
  const [response] = (await once(get(url, { headers: { ...headers } }), "response")) as [IncomingMessage];
  return [response, await buffer(response)];
}

/** Runs `work` with a server that asks `origin` for each file once, and from then on answers from memory. */
export async function recorded<T>(origin: string, work: (origin: string) => Promise<T>): Promise<T> {
  const files = new Map<string, ReturnType<typeof download>>();
  const server = createServer(({ url = "", method, headers }, response) => {
    if (method !== "GET" || url.includes("/api/")) return void response.writeHead(503).end();
    const file = files.get(url) ?? download(origin + url, headers);
    files.set(url, file);
    void file.then(([{ headers }, body]) => response.writeHead(200, headers).end(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return work(`http://127.0.0.1:${(server.address() as AddressInfo).port}`).finally(() => server.close());
}
