// The first load: how much it takes, what is done before it ends, and what an upgrade does to it.

import { get, type IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import WebSocket from "ws";
import { App } from "./support/app";
import { Caller, newId } from "./support/caller";
import { expect, test } from "./support/test";
import { importBoard, numbered } from "./support/trello";

const BUDGET = 400_000;

test("the board works on less than 400 KB of code, in one language", async ({ app, page }) => {
  const fetched = new Set<string>();
  // Any other part is held back for good.
  await page.route("**/assets/**", (route) => {
    const url = route.request().url();
    if (/\.wasm$/.test(url) && !url.endsWith("/sidelong.wasm")) return;
    if (/\.(wasm|js|txt)$/.test(url)) fetched.add(url);
    return route.continue();
  });
  await page.reload();
  await app.addCard("Done", "Early");
  await app.note("Early").dragTo(app.column("To Do").getByRole("button", { name: "Add a card" }), { steps: 5 });
  await expect(app.titles("To Do").last()).toHaveText("Early");
  await expect(app.saveState).toHaveText("Saved");
  const size = async (url: string) => {
    const answer = new Promise<IncomingMessage>((done) =>
      get(url, { headers: { "accept-encoding": "br, gzip" } }, done),
    );
    return (await buffer(await answer)).length;
  };
  expect([...fetched].filter((url) => url.endsWith(".txt"))).toEqual([expect.stringContaining("/en.txt")]);
  expect((await Promise.all([...fetched].map(size))).reduce((sum, bytes) => sum + bytes)).toBeLessThan(BUDGET);
});

test("clicks and keys before the page wakes are not lost", async ({ app, page }) => {
  const early = async (act: () => Promise<void>) => {
    const release = await app.holdBack("**/sidelong.wasm");
    await page.goto(new URL("/board", page.url()).href, { waitUntil: "domcontentloaded" });
    await act();
    await expect(page.locator(".shell")).toHaveAttribute("aria-busy", "true");
    release();
  };
  await early(async () => {
    await app.column("Done").getByRole("button", { name: "Add a card" }).click();
    await page.keyboard.type("Typed eary");
    await page.keyboard.press("Backspace");
    await page.keyboard.type("ly\n");
  });
  await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap", "Typed early"]);
  await app.settled();
  await early(() => page.keyboard.type("nAn idea"));
  await expect(app.panel.getByLabel("Title")).toHaveValue("An idea");
  await expect(app.saveState).toHaveText("Saved");
  await early(() => page.getByRole("searchbox").fill("login"));
  await expect(page.locator(".card-title")).toHaveText(["Fix login bug"]);
});

test("a long column draws only the cards near the screen, and the keyboard reaches them all", async ({
  app,
  page,
  server,
}) => {
  const cards = numbered(600, (number) => ({
    name: `Card ${number}`,
    desc: number % 3 ? "" : "Some words. ".repeat(9),
  }));
  await app.visit(importBoard(server, "Long", { Many: cards, Few: [] }));
  const [list, last] = [app.column("Many").getByRole("list"), cards[599].name];
  await expect(async () => {
    await list.evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await expect(app.note(last)).toBeInViewport({ timeout: 500 });
  }).toPass();
  expect(await page.locator(".card").count()).toBeLessThan(50);
  await expect(list.getByRole("listitem").last()).toHaveAttribute("aria-posinset", "600");
  await expect(list.getByRole("listitem").last()).toHaveAttribute("aria-setsize", "600");
  await app.note(last).focus();
  await list.evaluate((list) => list.scrollTo(0, 0));
  await expect(app.titles("Many").first()).toHaveText(cards[0].name);
  await expect(app.note(last)).toBeFocused();
  for (let step = 1; step <= 40; step++) {
    await page.keyboard.press("ArrowUp");
    await expect(app.note(cards[599 - step].name)).toBeFocused();
  }
  await expect(app.note(cards[559].name)).toBeInViewport();
  await page.keyboard.press("Shift+ArrowRight");
  await expect(app.titles("Few")).toHaveText([cards[559].name]);
  await app.addCard("Many", "The newest");
  await expect(app.note("The newest")).toBeInViewport();
});

test("a watching tab gets a small patch, and fetches nothing, for a move or an autosave", async ({ page, server }) => {
  const [patches, calls]: [number[], string[]] = [[], []];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => patches.push(payload.length)));
  // Only a device's first page is sure to fetch the texts.
  const [app, fetchedAhead] = [new App(page), page.waitForResponse("**/api/load_texts")];
  await app.setUp(server.printed);
  await fetchedAhead;
  page.on("request", (request) => calls.push(request.url()));
  const caller = await Caller.signIn(server.url);
  const [{ cards }, , done] = await caller.columns();
  patches.length = 0;
  await caller.move(cards[0].id, done.id);
  await expect(app.titles("Done")).toHaveCount(2);
  expect(patches).toHaveLength(1);
  expect(patches[0]).toBeLessThan(2_000);
  await caller.save(cards[0].id, 1, "Renamed", "");
  await expect(app.titles("Done").last()).toHaveText("Renamed");
  expect(calls.filter((url) => !url.endsWith("report_screen"))).toEqual([]);
});

test("what a tab of release 0.1 has stored is sent, and such a tab is made to reload", async ({
  app,
  page,
  server,
}) => {
  const caller = await Caller.signIn(server.url);
  const [{ id: column, cards }] = await caller.columns();
  const [[user, workspace], id] = [server.sql("select user_id, workspace_id from members")[0].split("|"), newId()];
  const stored = {
    [`new:${id}`]: { id, title: "Left over", tags: [], slot: { column, before: null }, key: newId(), made_at: 1 },
    [`draft:${id}:${newId()}`]: { title: "Left over", body: "And its text", version: 1, base: ["Left over", ""] },
    [`draft:${cards[0].id}:${newId()}`]: { title: cards[0].title, body: "A draft", version: 1, base: null },
  };
  for (const [key, value] of Object.entries(stored))
    await page.evaluate(
      ([key, json]) => localStorage.setItem(key, json),
      [`${user}/${workspace}:${key}`, JSON.stringify(value)],
    );
  await app.reload();
  await expect
    .poll(() => server.sql("select body from notes where body <> '' order by 1"))
    .toEqual(["A draft", "And its text"]);
  await expect.poll(() => page.evaluate(() => localStorage.length)).toBe(0);

  const socket = new WebSocket(`${server.url.replace("http", "ws")}/w/${workspace}/api/live`, {
    headers: { cookie: caller.cookie, origin: server.url },
  });
  const news = await new Promise<Buffer>((heard) => socket.once("message", heard));
  socket.close();
  expect((JSON.parse(String(news)) as { role: string }).role).not.toBe("owner");
});

test("after an upgrade a tab goes on working, gets no file of the new build, and reloads on leaving its page", async ({
  app,
  page,
  request,
}) => {
  const script = new URL((await page.locator("script[src]").first().getAttribute("src"))!, page.url()).href;
  expect((await request.get(script.replace(/assets\/\w+/, "assets/another"))).status()).toBe(404);
  await page.route("**/api/load_personal", async (route) =>
    route.fulfill({ json: { ...((await (await route.fetch()).json()) as object), build: "another" } }),
  );
  // So that no answer with the real build is still on its way.
  await app.reload();
  const told = page.waitForResponse("**/api/load_patch");
  await page.evaluate(() => dispatchEvent(new Event("visibilitychange")));
  await told;
  await app.addCard("Done", "Before the reload");
  const reloaded = page.waitForEvent("load");
  await app.go("Notes");
  await reloaded;
  await expect(page).toHaveURL(/\/notes$/);
  await app.go("Workspace board");
  await expect(app.note("Before the reload")).toBeVisible();
  await page.unrouteAll({ behavior: "ignoreErrors" });
});
