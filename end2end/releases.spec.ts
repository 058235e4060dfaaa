// Each release's backup and export still open, and its tools' results still have all that they had.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { App, EMAIL, PASSWORD } from "./support/app";
import { Caller } from "./support/caller";
import { makeToken, type Result } from "./support/mcp";
import type { Server } from "./support/server";
import { showcase } from "./support/showcase";
import { expect, test } from "./support/test";

const RELEASES = resolve(import.meta.dirname, "../tests/releases");
const [QUESTION, ANSWER] = ["what are my tasks today", "Six cards are pending."];
/** These follow the clock, or are words for a model. */
const PASSING = new Set(["date", "weekday", "task_definition", "note"]);
/** An import gives new ids. */
const NOT_EXPORTED = new Set(["id", "board"]);

type Recorded = [tool: string, input: object, result: Result];

const without = (keys: Set<string>, value: unknown): Result =>
  JSON.parse(JSON.stringify(value, (key, inner: unknown) => (keys.has(key) ? undefined : inner))) as Result;

function run(server: Server, ...args: string[]): void {
  expect(server.command(args, PASSWORD), args.join(" ")).toMatchObject({ status: 0 });
}

// `scripts/snapshot --release` sets this.
const recording = process.env.SIDELONG_RELEASE;
if (recording) {
  test(`recording ${recording}`, async ({ app, server, provider }) => {
    const [folder, board] = [join(RELEASES, recording), (await showcase(app, server)).split("/")[2]];
    provider.play(
      () => [{ tool: "get_board", arguments: {} }],
      () => [ANSWER],
    );
    await app.ask(QUESTION);
    const caller = await Caller.signIn(server.url, makeToken(server));
    const { upload_id, url } = await caller.tool("create_upload", { filename: "prices.txt" });
    await fetch(url, { method: "PUT", body: "Rye: 4,50 €" });
    const file = await caller.tool("attach_upload", { upload_id, note: "Opening day" });
    await caller.tool("edit_note_text", { id: "Opening day", mode: "append", text: "Bring the float." });
    await caller.tool("update_notes", { ids: ["Opening day"], pinned: true, comment: "Doors at seven." });
    await caller.tool("trash_notes", { ids: ["Choose a name"] });
    const [properties, remind] = [[{ name: "Due", value: "2047-03-04T09:30" }], "2047-03-03T18:00"];
    await caller.tool("create_notes", {
      notes: [
        { title: "Order yeast", board, column: "To Do", properties, remind, repeat: "FREQ=WEEKLY;BYDAY=MO" },
        { title: "Till roll", body: "Counted on {{date}}", parent: "Opening day" },
      ],
    });
    await caller.tool("update_notes", { ids: ["Till roll"], is_template: true });
    await app.open("Print the menus");
    await app.body.press("End");
    await app.page.keyboard.type(" In colour.");
    await app.settled();
    run(server, "feed", "create", EMAIL);
    const calls = Object.entries({
      get_notes: { ids: ["Opening day", "Print the menus", "Order yeast", "Till roll"] },
      get_board: { board },
      list_notes: { sort: "title" },
      search_notes: { query: "flour", mode: "keyword" },
      get_workspace: {},
      list_boards: {},
      list_tags: {},
      list_changes: {},
      get_note_version: { id: "Opening day", version: 1 },
      read_attachment: { id: file.id },
      list_workspaces: {},
    });
    const results = calls.map(async ([tool, input]) => [tool, input, without(PASSING, await caller.tool(tool, input))]);
    writeFileSync(
      join(folder, "results.jsonl"),
      (await Promise.all(results)).map((call) => `${JSON.stringify(call)}\n`).join(""),
    );
    run(server, "export", join(folder, "export.zip"), "--user", EMAIL, "--time-zone", "UTC");
    run(server, "backup", join(folder, "backup.zip"));
  });
}

for (const release of readdirSync(RELEASES)) {
  const file = (name: string) => join(RELEASES, release, name);
  const recorded = () =>
    readFileSync(file("results.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line) as Recorded);

  test(`the backup of ${release} opens whole`, async ({ server, page }) => {
    await server.stop();
    run(server, "restore", file("backup.zip"));
    await server.start();
    const caller = await Caller.signIn(server.url, makeToken(server));
    for (const [tool, input, result] of recorded()) expect(await caller.tool(tool, input), tool).toMatchObject(result);
    const app = new App(page);
    await page.goto(server.url);
    await app.signIn();
    await expect(app.lastTurn).toContainText(ANSWER);
  });

  test(`the export of ${release} opens whole`, async ({ server }) => {
    run(server, "user", "add", EMAIL, "--password-stdin");
    run(server, "import", file("export.zip"), "--user", EMAIL, "--time-zone", "UTC");
    const caller = await Caller.signIn(server.url, makeToken(server));
    const results = Object.fromEntries(recorded().map(([tool, input, result]) => [tool, { input, result }]));
    for (const tool of ["list_notes", "list_tags", "list_boards"])
      expect(await caller.tool(tool, results[tool].input), tool).toMatchObject(
        without(NOT_EXPORTED, results[tool].result),
      );
    const [note] = (await caller.tool("get_notes", results.get_notes.input)).notes;
    const [attachment] = note.attachments as Result[];
    expect(note).toMatchObject({
      body: results.get_notes.result.notes[0].body,
      comments: [{ text: "Doors at seven." }],
    });
    expect((await caller.tool("read_attachment", { id: attachment.id })).text).toBe(
      results.read_attachment.result.text,
    );
  });
}
