// What one person's heaviest requests cost everybody else. With SIDELONG_BASELINE, that program is measured first.

import { setTimeout } from "node:timers/promises";
import { test } from "@playwright/test";
import { EMAIL, PASSWORD } from "../support/app";
import { Caller } from "../support/caller";
import { Random } from "../support/random";
import { PROGRAM, Server } from "../support/server";
import { BASELINE } from "./programs";

type Figures = Record<string, string>;

async function timed<T>(work: () => Promise<T>): Promise<[T, number]> {
  const started = performance.now();
  return [await work(), (performance.now() - started) / 1000];
}

/** How long the work takes, and the longest that `/healthz` takes meanwhile. */
async function watched(server: Server, work: () => Promise<unknown>): Promise<string> {
  let [isDone, slowest] = [false, 0];
  const watch = (async () => {
    for (; !isDone; await setTimeout(20)) {
      slowest = Math.max(slowest, (await timed(() => fetch(`${server.url}/healthz`)))[1]);
    }
  })();
  const [, seconds] = await timed(work).finally(() => (isDone = true));
  await watch;
  return `${seconds.toFixed(2)} s; ${(slowest * 1000).toFixed(0)} ms`;
}

/** The baseline is left out where it would take hours, or more memory than there is. */
function measure(name: string, withBaseline: boolean, work: (server: Server, tab: Caller) => Promise<Figures>): void {
  test(name, async () => {
    test.setTimeout(0);
    const runs: Figures[] = [];
    for (const program of [withBaseline ? BASELINE : undefined, PROGRAM]) {
      if (!program) {
        runs.push({});
        continue;
      }
      const server = new Server({}, 0, program);
      await server.start();
      server.command(["user", "add", EMAIL, "--password-stdin"], PASSWORD);
      const tab = await Caller.signIn(server.url);
      tab.isRelease01 = program === BASELINE;
      runs.push(await work(server, tab).finally(() => server.remove()));
    }
    for (const row of Object.keys(runs[1]))
      console.log(`| ${name}: ${row} | ${runs[0][row] ?? ""} | ${runs[1][row]} |`);
  });
}

for (const count of [20_000, 200_000]) {
  measure(`${count} lines`, count === 20_000, async (server, tab) => {
    const lines = Array.from({ length: count }, (_, number) => `- item ${number}`);
    const reversal = async (caller: Caller) => {
      const note = await caller.addCard((await caller.columns())[0].id, "List", { body: lines.join("\n") });
      const save = (version: number, body: string[]) =>
        caller.call("save_text", {
          key: note.slice(1) + `${version + 1}`,
          id: note,
          version,
          title: "List",
          body: body.join("\n"),
          overrides: true,
        });
      await save(1, lines.toReversed());
      await save(2, [...lines.toReversed(), "- last"]);
      const [change] = server.sql(`select number from change_entries where subject_id = '${note}' and after = '2'`);
      return () => caller.edit({ Undo: [Number(change)] });
    };
    // Two workspaces, since the writers of one wait for each other.
    server.command(["user", "add", "second@example.com", "--password-stdin"], PASSWORD);
    const second = await Caller.signIn(server.url, "", PASSWORD, "second@example.com");
    second.isRelease01 = tab.isRelease01;
    const undos = [await reversal(tab), await reversal(second)];
    return { "two reversals undone at once": await watched(server, () => Promise.all(undos.map((undo) => undo()))) };
  });
}

for (const [megabytes, visitors] of [
  [5, 1],
  [1, 10],
  [5, 10],
  [1, 100],
]) {
  measure(`A public table of ${megabytes} MB, ${visitors} at once`, megabytes * visitors <= 10, async (server, tab) => {
    const row = "| 1 | 22 | 333 | word |\n";
    const body = `| a | b | c | d |\n|-|-|-|-|\n${row.repeat((megabytes * 2 ** 20) / row.length - 2)}`;
    await fetch(`${server.url}/api/import?name=Table.md`, { method: "POST", body, headers: { cookie: tab.cookie } });
    await tab.call("change_team", { change: { Share: { Note: server.sql("select id from notes")[0] } } });
    const address = `${server.url}/shared/${server.sql("select secret from shares")[0]}`;
    await server.stop();
    await server.start();
    const view = async () => {
      if ((await (await fetch(address)).arrayBuffer()).byteLength < body.length)
        throw new Error("the page is cut short");
    };
    const times = await watched(server, () => Promise.all(Array.from({ length: visitors }, view)));
    return { viewed: `${times}; ${server.memory[1]} MB` };
  });
}

for (const count of [10_000, 100_000]) {
  measure(`${count} cards`, count === 10_000, async (server, tab) => {
    const random = new Random(1);
    const rows = Array.from(
      { length: count },
      () => `${random.words(5)},Open,home,${random.pick(["S", "L"])},${random.words(200)}\n`,
    );
    const request = {
      method: "POST",
      body: `Title,Status,Tags,Size,Body\nLast,Done,,,\n${rows.join("")}`,
      headers: { cookie: tab.cookie },
    };
    const figures: Figures = {};
    let change = 0;
    figures.import = await watched(server, async () => {
      ({ change } = (await (await fetch(`${server.url}/api/import?name=Cards.csv`, request)).json()) as {
        change: number;
      });
    });
    // This waits for the search index, so that building it is in no figure.
    await tab.call("find_notes", { words: "last" });
    const id = (table: string, name: string) =>
      server.sql(`select id from ${table} where name = '${name}' order by id`);
    const inBoard = (name: string) =>
      server.sql(`select id from columns where name = '${name}' and board_note_id is not null`)[0];
    const edits: Record<string, () => object> = {
      "undo it": () => ({ Undo: [change] }),
      "redo it": () => ({ Redo: change }),
      "delete the column": () => ({ DeleteColumn: { id: inBoard("Open"), heir: inBoard("Done") } }),
      "undo that": () => ({ Undo: [change] }),
      "delete their tag": () => ({ DeleteTag: { tag: "home" } }),
      "undo deleting the tag": () => ({ Undo: [change] }),
      "delete their property": () => ({ DeleteProperty: id("properties", "Size")[0] }),
      "undo deleting the property": () => ({ Undo: [change] }),
    };
    for (const [name, made] of Object.entries(edits)) {
      const edit = made();
      figures[name] = await watched(server, async () => (change = await tab.edit(edit)));
    }
    return figures;
  });
}
