// A browser with a profile on disk, which can be closed and opened again, and cut off from the server.

import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type BrowserContext, chromium, expect } from "@playwright/test";
import { App } from "./app";
import type { Server } from "./server";

export class Device {
  /** Where this device reaches the server. */
  url = "";
  context!: BrowserContext;
  private readonly profile = mkdtempSync(join(tmpdir(), "sidelong-profile-"));
  private readonly sockets = new Set<Socket>();
  private isOnline = true;
  /** Playwright's own offline mode leaves service workers and open WebSockets connected. */
  private readonly line = createServer((near) => {
    if (!this.isOnline) return void near.destroy();
    const far = connect(Number(new URL(this.server.url).port), "127.0.0.1");
    for (const [one, other] of [
      [near, far],
      [far, near],
    ]) {
      this.sockets.add(one);
      one.on("error", () => {}).on("close", () => (this.sockets.delete(one), other.destroy()));
      one.pipe(other);
    }
  });

  constructor(
    private readonly server: Server,
    private readonly watch: (context: BrowserContext) => void,
  ) {}

  /** Starts the browser, after closing it if it is running. */
  async open(path = "/board"): Promise<App> {
    if (!this.url) await once(this.line.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.line.address() as AddressInfo).port}`;
    await this.context?.close();
    this.context = await chromium.launchPersistentContext(this.profile, {
      serviceWorkers: "allow",
      executablePath: process.env.SIDELONG_CHROMIUM,
    });
    this.watch(this.context);
    const app = new App(this.context.pages()[0]);
    await app.page.goto(this.url + path);
    return app;
  }

  /** Signs in, and waits until the device has the app and these notes' texts. */
  async install(notes: number, email?: string): Promise<App> {
    const app = await this.open("/login");
    await app.signIn(email);
    await app.ready();
    const isInstalled = async () => Boolean(navigator.serviceWorker.controller && (await caches.match("/shell")));
    await expect.poll(() => app.page.evaluate(isInstalled)).toBe(true);
    await expect
      .poll(async () => (await this.stored(app, "replica")).filter((json) => json.startsWith('{"Note"')).length)
      .toBe(notes);
    return app;
  }

  setOnline(isOnline: boolean): void {
    this.isOnline = isOnline;
    if (!isOnline) this.sockets.forEach((socket) => socket.destroy());
  }

  /** Stands in for the stopped server, and answers every request with this page. */
  async answerWith(html: string): Promise<{ stop: () => Promise<unknown> }> {
    const proxy = createHttpServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(html));
    await once(proxy.listen(Number(new URL(this.server.url).port), "127.0.0.1"), "listening");
    return { stop: () => (proxy.closeAllConnections(), once(proxy.close(), "close")) };
  }

  stored({ page }: App, store: "outbox" | "replica"): Promise<string[]> {
    return page.evaluate(async (store) => {
      const result = <T>(request: IDBRequest<T>) =>
        new Promise<T>((done) => (request.onsuccess = () => done(request.result)));
      const database = await result(indexedDB.open("sidelong"));
      return result(database.transaction(store).objectStore(store).getAll() as IDBRequest<string[]>);
    }, store);
  }

  async remove(): Promise<void> {
    await this.context?.close();
    this.setOnline(false);
    this.line.close();
    rmSync(this.profile, { recursive: true, maxRetries: 3 });
  }
}
