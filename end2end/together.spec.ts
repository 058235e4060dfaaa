// Several people, and tools, in one note's text.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import * as Y from "yjs";
import type { App } from "./support/app";
import { look } from "./support/axe";
import { Caller } from "./support/caller";
import { makeToken } from "./support/mcp";
import { Random } from "./support/random";
import { sample } from "./support/samples";
import { Server } from "./support/server";
import { changeMember, invite, signUp } from "./support/team";
import { expect, test } from "./support/test";
import { Typist } from "./support/typist";

const lines = (app: App) => app.body.locator(".cm-line");
const shown = async (app: App) => (await lines(app).allTextContents()).join("\n");

async function makeNote(server: Server, body: string): Promise<[Caller, string]> {
  const caller = await Caller.signIn(server.url, makeToken(server));
  return [caller, (await caller.tool("create_notes", { notes: [{ title: "Meeting", body }] })).notes[0].id];
}

const stored = (server: Server, id: string): string =>
  JSON.parse(server.sql(`select to_json(body) from notes where id = '${id}'`)[0]) as string;

/** With the cursor at its end. */
async function enter(app: App, id: string): Promise<void> {
  const joined = app.page.waitForEvent("websocket", (socket) => socket.url().includes("/api/text"));
  await Promise.all([app.visit(`/notes?note=${id}`), joined.then((socket) => socket.waitForEvent("framereceived"))]);
  await app.body.click();
  await app.page.keyboard.press("Control+End");
}

test("two people type at the end and on one line, and each undoes only their own", async ({
  app,
  page,
  server,
  visitor,
}, info) => {
  const night = await signUp(await visitor(await invite(app, "an editor")));
  const [, id] = await makeNote(server, "Agenda");
  for (const each of [app, night]) await enter(each, id);
  await expect(app.panel.getByRole("group", { name: "Also here" }).getByRole("img")).toHaveAccessibleName(
    "Night shift",
  );
  const type = (each: App, text: string) => each.page.keyboard.type(text, { delay: 25 });
  await Promise.all([type(app, "\nBudget for the spring"), type(night, "\nHiring in the summer")]);
  await expect
    .poll(() => stored(server, id).split("\n").sort())
    .toEqual(["Agenda", "Budget for the spring", "Hiring in the summer"]);
  await expect(app.body.locator(".md-caret")).toHaveAttribute("data-name", "Night shift");
  await look(page, info, "together");

  const before = stored(server, id);
  await page.keyboard.press("Control+Home");
  await night.page.keyboard.press("Control+Home");
  await night.page.keyboard.press("End");
  await Promise.all([type(app, "Weekly "), type(night, " and notes")]);
  await expect(lines(night).first()).toHaveText("Weekly Agenda and notes");
  await page.keyboard.press("Control+z");
  await app.expectText(before.replace("Agenda", "Agenda and notes"));
  for (const each of [app, night]) await expect(each.panel.locator(".save-state")).toHaveText("Saved");

  await Promise.all([type(app, "@Night shift "), type(night, " @owner ")]);
  await expect.poll(() => server.sql("select count(*) from notices where author_id <> user_id")).toEqual(["2"]);
  await app.press(/history/i);
  await expect(page.getByRole("list", { name: "Versions" })).toContainText(/owner, Night shift|Night shift, owner/);
  await page.keyboard.press("Escape");
  await app.go("Workspace board");
  await page.keyboard.press("Control+z");
  await expect(page.getByText("undo it in its text")).toBeVisible();
});

test("a tool writes beside a typist, reads their last key, and cannot replace what it has not read", async ({
  app,
  page,
  server,
  anotherBrowser,
}) => {
  const [caller, id] = await makeNote(server, "First\n\nLast");
  await enter(app, id);
  await caller.tool("edit_note_text", { id, mode: "prepend", text: "From a tool" });
  await expect(app.body.locator(".md-flash").first()).toHaveText("From a tool");
  const typing = page.keyboard.type(" words, typed without a pause", { delay: 20 });
  await caller.tool("edit_note_text", { id, mode: "replace_match", find: "First", text: "Second" });
  await typing;
  await app.expectText("From a tool\n\nSecond\n\nLast words, typed without a pause");

  // In company, nothing but the socket saves.
  const other = await anotherBrowser(app);
  const read = async () => (await caller.tool("get_notes", { ids: [id] })).notes[0] as unknown as { version: number };
  const { version } = await read();
  await page.keyboard.type("!");
  await expect(lines(other).last()).toContainText("pause!");
  const replacing = caller.tool("edit_note_text", { id, mode: "replace_all", text: "Gone", expected_version: version });
  await expect(replacing).rejects.toThrow(/not at version/);
  expect(JSON.stringify(await read())).toContain("pause!");
});

test("typing is undone from outside the note, even if a tool read it before it was saved", async ({
  app,
  page,
  server,
}) => {
  const [caller, id] = await makeNote(server, "Plan");
  await enter(app, id);
  let release = () => {};
  const read = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/api/apply_edit*", (route) => read.then(() => route.continue()));
  await page.keyboard.insertText(" the trip");
  await expect.poll(async () => (await caller.tool("get_notes", { ids: [id] })).notes[0].body).toBe("Plan the trip");
  release();
  await page.keyboard.press("Escape");
  await expect(app.panel).toBeHidden();
  await page.keyboard.press("Control+z");
  await expect.poll(() => stored(server, id)).toBe("Plan");
});

test("a viewer watches and cannot write, and somebody who is removed is cut off", async ({ app, server, visitor }) => {
  const night = await signUp(await visitor(await invite(app, "a viewer")));
  const [owner, id] = await makeNote(server, "Agenda");
  const viewer = await Caller.signIn(server.url, "", undefined, "night@example.com");
  await night.visit(`/notes?note=${id}`);
  const [typist, watching, writing] = [
    await Typist.join(owner, id),
    await Typist.join(viewer, id),
    await Typist.join(viewer, id),
  ];
  writing.text.insert(0, "Not allowed ");
  expect(await writing.closed).toBe(1008);
  typist.text.insert(6, " for all");
  await expect(night.body).toHaveText("Agenda for all");

  await night.page.close();
  await changeMember(app, "Remove from workspace");
  await app.press("Remove from workspace");
  await watching.closed;
  await expect.poll(() => stored(server, id)).toBe("Agenda for all");
  typist.socket.close();
});

test("a malformed or oversized update closes its connection and harms nobody's text", async ({ app, server }) => {
  const [caller, id] = await makeNote(server, "Agenda");
  await enter(app, id);
  const stranger = new Y.Doc();
  stranger.getText("text").insert(0, "Never sent");
  const sent = Y.encodeStateVector(stranger);
  stranger.getText("text").insert(10, " and more");
  const mischief: ((typist: Typist) => void)[] = [
    ({ socket }) => socket.send(Buffer.from("not an update")),
    ({ socket }) => socket.send(Y.encodeStateAsUpdate(stranger, sent)),
    ({ socket }) => socket.send(Buffer.alloc(7 << 20)),
    ({ text }) => text.insertEmbed(0, { picture: 1 }),
    ({ text }) => text.insert(0, "x".repeat(5 << 20)),
  ];
  for (const act of mischief) {
    const typist = await Typist.join(caller, id);
    act(typist);
    await typist.closed;
    await app.page.keyboard.type("!");
  }
  await app.expectText("Agenda!!!!!");
  expect((await Typist.join(caller, id)).text.toJSON()).toBe("Agenda!!!!!");
});

test.describe("through failures", () => {
  test.use({ failingRequests: true });

  test("typing offline merges with changes to the same words, also after the tab is closed", async ({
    app,
    page,
    context,
    server,
  }) => {
    const [caller, id] = await makeNote(server, "Meet at nine");
    await enter(app, id);
    await context.setOffline(true);
    await page.keyboard.type("teen");
    await caller.tool("edit_note_text", { id, mode: "replace_match", find: "at nine", text: "at twenty-nine" });
    await context.setOffline(false);
    await expect(app.body).toHaveText("Meet at twenty-nineteen");
    await app.expectText("Meet at twenty-nineteen");

    await context.setOffline(true);
    await page.keyboard.type("th");
    await page.goto("about:blank");
    await caller.tool("edit_note_text", { id, mode: "replace_match", find: "-nineteen", text: "-eighteen" });
    await context.setOffline(false);
    await page.goto(`${server.url}/notes?note=${id}`);
    await expect(app.body).toHaveText("Meet at twenty-eighteenth");
    await app.expectText("Meet at twenty-eighteenth");
  });

  test("two tabs that were closed offline both add their words, once", async ({ app, page, context, server }) => {
    const [, id] = await makeNote(server, "Pack:");
    const other = await app.anotherTab();
    for (const each of [app, other]) await enter(each, id);
    await context.setOffline(true);
    await page.keyboard.type(" tent");
    await other.page.keyboard.type(" map");
    for (const each of [app, other]) await each.page.goto("about:blank");
    await context.setOffline(false);
    await page.goto(`${server.url}/notes?note=${id}`);
    await expect(app.body).toHaveText(/^Pack:( tent map| map tent)$/);
    await expect.poll(() => stored(server, id)).toMatch(/^Pack:( tent map| map tent)$/);
  });

  test("a tab that closes while it takes over another's typing loses none", async ({ app, page, context, server }) => {
    const [, id] = await makeNote(server, "Pack:");
    const other = await app.anotherTab();
    for (const each of [app, other]) await enter(each, id);
    await context.setOffline(true);
    await other.page.keyboard.type(" map");
    await expect(other.saveState).toContainText("1 waiting");
    // Nothing more reaches the outbox on the device while this tab lives.
    await other.page.evaluate(() => {
      const opening = indexedDB.open("sidelong");
      return new Promise<void>((held) => {
        opening.onsuccess = () => {
          const store = opening.result.transaction("outbox", "readwrite").objectStore("outbox");
          const hold = () => (held(), (store.count().onsuccess = hold));
          hold();
        };
      });
    });
    await page.keyboard.type(" tent");
    await page.goto("about:blank");
    await expect(other.saveState).toContainText("2 waiting");
    await other.page.goto("about:blank");
    await context.setOffline(false);
    await page.goto(`${server.url}/notes?note=${id}`);
    await expect.poll(() => stored(server, id)).toMatch(/^Pack:( tent map| map tent)$/);
  });

  test("a restart, a new epoch and a restored backup do not double the text", async ({ app, page, server }, info) => {
    const [, id] = await makeNote(server, "Agenda");
    await enter(app, id);
    await server.stop();
    await page.keyboard.type(" one");
    await server.start();
    await app.expectText("Agenda one");
    await expect(app.saveState).toHaveText("Saved");
    server.sql("delete from live_texts");
    await page.keyboard.type(" two");
    await app.expectText("Agenda one two");
    await expect(app.saveState).toHaveText("Saved");

    server.command(["backup", info.outputPath("backup.zip")]);
    await page.keyboard.type(" three");
    await app.expectText("Agenda one two three");
    await expect(app.saveState).toHaveText("Saved");
    const reloaded = page.waitForEvent("load", { timeout: 30_000 });
    server.command(["restore", info.outputPath("backup.zip"), "--force"]);
    await reloaded;
    await expect(app.body).toHaveText("Agenda one two");
    await app.body.click();
    await page.keyboard.press("Control+End");
    await page.keyboard.type(" four");
    await app.expectText("Agenda one two four");
  });

  test("three typists on two processes converge through tool edits, undo, a rename and kills", async ({
    app,
    server,
    anotherBrowser,
  }) => {
    test.setTimeout(180_000);
    const random = new Random(Number(process.env.SIDELONG_SEED ?? 1));
    const [, host] = server.connection;
    const second = new Server({ DATABASE_URL: `postgres://sidelong@localhost/postgres?host=${host}` });
    second.isQuiet = true;
    await second.start();
    try {
      const [caller, id] = await makeNote(server, "See [[Review PR 42]].\n\n");
      const typists = [app, await anotherBrowser(app), await anotherBrowser(app)];
      await typists[2].page.goto(second.url);
      for (const each of typists) await enter(each, id);
      // Each key is a character of its own, so that a lost or doubled one shows.
      let [count, typed] = [0, [] as string[]];
      const fresh = () => String.fromCodePoint((random.below(2) ? 0x4e00 : 0x1f400) + count++);
      const write = async ({ page }: App) => {
        const [place, way, text] = [
          random.pick(["Control+End", "End", "ArrowRight"]),
          random.below(3),
          fresh() + fresh(),
        ];
        await page.keyboard.press(place);
        const input = await page.context().newCDPSession(page);
        if (way === 0) await input.send("Input.imeSetComposition", { text: "k", selectionStart: 1, selectionEnd: 1 });
        await input.send("Input.insertText", { text });
        typed = [...typed, ...text];
      };
      for (let round = 0; round < 24; round++) {
        const text = fresh();
        const tool = round % 4 === 0 && caller.tool("edit_note_text", { id, mode: "prepend", text });
        if (tool) typed.push(text);
        await Promise.all([...typists.map(write), tool]);
        if (round === 5) await caller.tool("update_notes", { ids: ["Review PR 42"], title: "Review" });
        if (round % 8 === 2) await second.stop("SIGKILL").then(() => second.start());
        if (round % 8 === 6) await server.stop("SIGKILL").then(() => server.start());
        if (round % 8 !== 3) continue;
        const { change_id } = await caller.tool("edit_note_text", { id, mode: "prepend", text: "Undone" });
        await caller.tool("undo_changes", { change_ids: [change_id] });
        await app.page.waitForTimeout(600);
        for (const key of ["#", "Control+z"]) await app.page.keyboard.press(key);
      }
      for (const each of typists)
        await expect(each.panel.locator(".save-state")).toHaveText("Saved", { timeout: 30_000 });
      await caller.tool("get_notes", { ids: [id] });
      const body = stored(server, id);
      expect([...body.replace("See [[Review]].", "").replaceAll("\n", "")].sort()).toEqual(typed.sort());
      for (const each of typists)
        await expect.poll(() => shown(each), { timeout: 15_000 }).toBe(body.replace(/[[\]]/g, ""));
      await typists[2].page.close();
    } finally {
      await second.remove();
    }
  });
});

interface Trace {
  endContent: string;
  txns: { parents: number[]; agent: number; patches: [number, number, string][] }[];
}

test("a real history of two typists ends in its text, and takes little room", async ({ app, server }) => {
  test.setTimeout(400_000);
  const trace = JSON.parse(String(gunzipSync(readFileSync(sample("traces/friendsforever.json.gz"))))) as Trace;
  await app.page.close();
  const [caller, id] = await makeNote(server, "");
  const typists = [await Typist.join(caller, id), await Typist.join(caller, id)];
  // In one place both type beside a deleted letter, and the history has the first typist's words first.
  typists.forEach((typist, agent) => (typist.doc.clientID = agent + 1));
  // Each holds back the other's updates until the history says that it had seen them.
  const [heard, taken, seen] = [typists.map((): Uint8Array[] => []), [0, 0], [] as number[][]];
  typists.forEach((typist, agent) => (typist.take = (update) => heard[agent].push(update)));
  for (const { parents, agent, patches } of trace.txns) {
    const [typist, counts] = [typists[agent], [0, 1].map((of) => Math.max(0, ...parents.map((it) => seen[it][of])))];
    while (taken[agent] < counts[1 - agent]) {
      if (taken[agent] === heard[agent].length) await once(typist.socket, "update");
      Y.applyUpdate(typist.doc, heard[agent][taken[agent]++], typist);
    }
    typist.doc.transact(() => {
      for (const [at, removed, inserted] of patches) {
        typist.text.delete(at, removed);
        typist.text.insert(at, inserted);
      }
    });
    seen.push(counts.with(agent, counts[agent] + 1));
  }
  await expect.poll(() => stored(server, id), { timeout: 30_000 }).toBe(trace.endContent);
  const tables = {
    notes: "id",
    note_versions: "note_id",
    live_texts: "note_id",
    text_updates: "note_id",
    change_entries: "subject_id",
  };
  const size = ([table, key]: string[]) =>
    Number(server.sql(`select coalesce(sum(pg_column_size(row(t.*))), 0) from ${table} t where ${key} = '${id}'`)[0]);
  const times =
    Object.entries(tables)
      .map(size)
      .reduce((sum, bytes) => sum + bytes) / trace.endContent.length;
  console.log(`Stored: ${times.toFixed(1)} times the text`);
  expect(times).toBeLessThan(10);
  for (const { socket } of typists) socket.close();
});
