// Two processes on one PostgreSQL, behind the nginx configuration that we ship, which sends each request to the next.

import { chmodSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { App, EMAIL, PASSWORD } from "./support/app";
import { Caller, ending, events, newId } from "./support/caller";
import { makeToken } from "./support/mcp";
import { behindNginx } from "./support/nginx";
import { freePort } from "./support/ports";
import { Postgres } from "./support/postgres";
import { Server } from "./support/server";
import { test as base, expect } from "./support/test";

const EXAMPLE = readFileSync(new URL("../deploy/nginx.conf", import.meta.url), "utf8");

const test = base.extend<{ pair: { site: string; servers: Server[]; callers: Caller[] } }>({
  pair: async ({ provider, context }, use) => {
    const [folder, port] = [mkdtempSync(join(tmpdir(), "sidelong-pair-")), await freePort()];
    chmodSync(folder, 0o755);
    const [database, site] = [new Postgres(join(folder, "postgres")), `http://127.0.0.1:${port}`];
    await database.start();
    const settings = {
      DATABASE_URL: database.url(),
      SIDELONG_PUBLIC_URL: site,
      SIDELONG_TRUSTED_PROXIES: "127.0.0.1",
      SIDELONG_LLM_BASE_URL: await provider.start(),
      SIDELONG_LLM_MODEL: "scripted",
    };
    const servers = [new Server(settings, await freePort()), new Server(settings, await freePort())];
    // Both find an empty database, and both set out to migrate it.
    await Promise.all(servers.map((server) => server.start()));
    servers[0].command(["user", "add", EMAIL, "--password-stdin"], PASSWORD);
    const caller = await Caller.signIn(servers[0].url, makeToken(servers[1]));
    const configuration = EXAMPLE.replace(/listen .*/, `listen 127.0.0.1:${port};`)
      .replaceAll(/ssl_.*/g, "")
      .replace("server 127.0.0.1:3000;", servers.map((server) => `server ${new URL(server.url).host};`).join(" "));
    await behindNginx(join(folder, "nginx"), port, configuration, async () => {
      await use({ site, servers, callers: servers.map((server) => caller.at(server.url)) });
      await Promise.all(context.pages().map((page) => page.goto("about:blank")));
    });
    await Promise.all(servers.map((server) => server.remove()));
    await database.stop();
    rmSync(folder, { recursive: true });
  },
});

test.use({ failingRequests: true });

test("a tab works through both, and goes on when one stops", async ({ pair, page, provider }) => {
  const app = new App(page);
  await page.goto(pair.site);
  await app.signIn();
  await app.ready();
  for (const [place, caller] of pair.callers.entries()) {
    await caller.tool("create_notes", { notes: [{ title: `From process ${place}`, column: "To Do" }] });
    await expect(app.titles("To Do")).toHaveCount(place + 1);
  }
  provider.play(() => ["Slowly ", new Promise(() => undefined)]);
  await app.send("Take your time");
  await expect(app.lastTurn).toContainText("Slowly");
  await app.reload();
  await app.chat.getByRole("button", { name: "Stop" }).click();
  await expect(app.lastTurn).toContainText("Stopped.");
  expect(
    (await pair.servers[0].commandBeside(["doctor", "--listen", new URL(pair.servers[0].url).host])).output,
  ).toContain("takes passwords without encryption");

  await app.column("Done").getByRole("button", { name: "Add a card" }).click();
  await pair.servers[0].stop("SIGTERM");
  await app.addCard("Done", "Still here");
  await pair.callers[1].tool("create_notes", { notes: [{ title: "And live", column: "In Progress" }] });
  await expect(app.titles("In Progress")).toHaveText(["And live"]);
  await app.settled();
  expect((await pair.callers[1].columns()).map((column) => column.total)).toEqual([2, 1, 1]);
});

test("a turn that runs in one is followed, approved and stopped through the other", async ({ pair, provider }) => {
  const [one, other] = pair.callers;
  await one.tool("create_notes", { notes: [{ title: "Old", column: "Done" }] });
  provider.play(
    () => [{ tool: "trash_notes", arguments: { ids: ["Old"] } }],
    () => ["Gone."],
  );
  const [asking, slow] = [newId(), newId()];
  const answered = ending(await one.ask(asking, { Message: "Throw it out" }));
  for await (const event of events(await other.send("/api/follow_turn", { turn: asking })))
    if (event.Proposed ?? event.Began?.steps[0]?.proposal)
      await other.call("decide", { turn: asking, step: 0, approved: true });
  expect([await answered, (await other.columns())[2].total]).toEqual(["answered", 0]);

  provider.play(() => [new Promise(() => undefined)]);
  const stopped = ending(await one.ask(slow, { Message: "Take your time" }));
  await expect.poll(() => provider.script).toHaveLength(0);
  await expect(other.ask(newId(), { Message: "Meanwhile" }, slow)).rejects.toThrow("TurnRunning");
  await other.call("stop_turn", { turn: slow });
  expect(await stopped).toBe("stopped");
});

test("files, search, retries, limits and logins are shared", async ({ pair }) => {
  const [one, other] = pair.callers;
  expect((await other.tool("search_notes", { query: "heron" })).total).toBe(0);
  const create = (caller: Caller) => caller.tool("create_notes", { notes: [{ title: "Herons" }] }, "once");
  const [first, again] = await Promise.all(pair.callers.map(create));
  expect([again.change_id, (await other.tool("search_notes", { query: "heron" })).total]).toEqual([first.change_id, 1]);

  const { upload_id, url } = await one.tool("create_upload", { filename: "large.txt" });
  expect((await fetch(url, { method: "PUT", body: "word ".repeat(500_000) })).status).toBe(200);
  const { id } = await other.tool("attach_upload", { upload_id, note: "Herons" });
  for (const { url, cookie } of pair.callers)
    expect(await (await fetch(`${url}/files/${id}/large.txt`, { headers: { cookie } })).text()).toHaveLength(2_500_000);

  for (let attempt = 0; attempt < 10; attempt++)
    await expect(Caller.signIn(pair.site, "", "a wrong guess")).rejects.toThrow("WrongPassword");
  for (const { url } of pair.callers) await expect(Caller.signIn(url)).rejects.toThrow("429");
  await one.call("public/sign_out");
  await expect(other.columns()).rejects.toThrow("401");
});

test("two people type in one note through the proxy", async ({ pair, page, browser }) => {
  const [{ id }] = (await pair.callers[0].tool("create_notes", { notes: [{ title: "Meeting", body: "Plan" }] })).notes;
  const apps = [new App(page), new App(await browser.newPage())];
  for (const app of apps) {
    await app.page.goto(pair.site);
    await app.signIn();
    await app.ready();
    await app.visit(`/notes?note=${id}`);
    await app.body.click();
    await app.page.keyboard.press("Control+End");
  }
  for (const app of apps) await expect(app.body.locator(".md-caret")).toHaveCount(1);
  await Promise.all(apps.map((app, at) => app.page.keyboard.type([" one", " two"][at], { delay: 25 })));
  for (const app of apps) await expect(app.body).toHaveText(/^Plan( one two| two one)$/);
  await apps[1].page.close();
});
