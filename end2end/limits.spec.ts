// The stated limits on what a note holds, each met exactly and then passed, through every way in.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { EMAIL } from "./support/app";
import { boardQuery, Caller, newId } from "./support/caller";
import { makeToken } from "./support/mcp";
import { expect, test } from "./support/test";

const MEGABYTE = 2 ** 20;
const BODY = 5 * MEGABYTE;
/** Of four bytes each, and hard to compress, so that they are as large as they can be in an index or an address. */
const letters = (count: number): string =>
  String.fromCodePoint(...Array.from({ length: count }, (_, index) => 0x20000 + ((index * 7_919) % 40_000)));
/** JSON takes two bytes for each of these. */
const lines = (bytes: number): string => `${'"'.repeat(63)}\n`.repeat(bytes / 64 + 1).slice(0, bytes - 1) + ".";
const names = (count: number): string[] => Array.from({ length: count }, (_, index) => `name ${index}`);

type Case = [what: string, limit: number, send: (size: number) => Promise<unknown>];

async function check(cases: Case[]): Promise<void> {
  for (const [what, limit, send] of cases) {
    await test.step(what, async () => {
      await send(limit);
      await expect(send(limit + 1)).rejects.toThrow(/OverLimit|limit|at most/);
    });
  }
}

test("a note of 5 MB is typed in and saved from the browser", async ({ app, page, server }) => {
  await app.open("Fix login bug");
  await app.body.click();
  await app.paste(lines(BODY - 1));
  await page.keyboard.type("!");
  await expect
    .poll(() => server.sql("select max(octet_length(body)) from notes"), { timeout: 60_000 })
    .toEqual([`${BODY}`]);
  await expect(app.saveState).toHaveText("Saved");
  await page.keyboard.type("!");
  await expect(app.panel).toContainText("over the limit of 5 MB");
  await page.keyboard.press("Backspace");
  await expect(app.saveState).toHaveText("Saved", { timeout: 60_000 });
});

test("the limits hold for a tab's requests", async ({ app, server }) => {
  await app.page.goto("about:blank");
  const tab = await Caller.signIn(server.url);
  const [{ id: column }] = await tab.columns();
  const note = await tab.addCard(column, "Note");
  await tab.edit({ CreateProperty: ["Remark", "text"] });
  const [property] = server.sql("select id from properties");
  const upload = async (name: string, bytes: number) => {
    const address = `${server.url}/api/files?note=${note}&name=${encodeURIComponent(name)}`;
    const response = await fetch(address, {
      method: "POST",
      body: Buffer.alloc(bytes),
      headers: { cookie: tab.cookie },
    });
    if (!response.ok) throw new Error(await response.text());
  };
  await check([
    ["a new note's text", BODY, (size) => tab.addCard(column, "Long", { body: lines(size) })],
    ["a title", 16_384, async (size) => tab.save(await tab.addCard(column, ""), 1, letters(size), "")],
    ["a tag's name", 512, (size) => tab.edit({ AddTags: [[note], [letters(size)]] })],
    ["tags", 100, (size) => tab.addCard(column, "Tagged", { tags: names(size) })],
    ["a column's name", 512, (size) => tab.edit({ CreateColumn: [newId(), "workspace", letters(size)] })],
    ["a property's name", 512, (size) => tab.edit({ CreateProperty: [letters(size), "text"] })],
    ["a view's name", 512, (size) => tab.edit({ SaveView: { id: newId(), name: letters(size), query: "" } })],
    ["a value", 10_000, (size) => tab.edit({ SetValue: [note, property, { text: letters(size) }] })],
    ["a comment", 10_000, (size) => tab.edit({ Comment: [note, letters(size)] })],
    ["a search", 1_000, (size) => tab.call("run_query", boardQuery(undefined, { search: letters(size) }))],
    [
      "instructions",
      4_000,
      (size) => tab.call("save_instructions", { key: newId(), for_workspace: true, text: letters(size) }),
    ],
    ["a file's name", 512, (size) => upload(letters(size), 1)],
  ]);
  await upload("film.mov", 100 * MEGABYTE);
});

test("the limits hold over MCP", async ({ app, server }) => {
  await app.page.goto("about:blank");
  const client = new Caller(server.url, "", makeToken(server));
  const create = (note: object) => client.tool("create_notes", { notes: [{ title: "Note", ...note }] });
  const update = (edit: object) => client.tool("update_notes", { ids: ["Fix login bug"], ...edit });
  await client.tool("create_property", { name: "Remark", type: "text" });
  await check([
    ["a new note's text", BODY, (size) => create({ body: lines(size) })],
    ["a title", 16_384, (size) => create({ title: letters(size) })],
    ["a tag's name", 512, (size) => create({ tags: [letters(size)] })],
    ["tags", 100, (size) => create({ tags: names(size) })],
    [
      "notes in one call",
      100,
      (size) => client.tool("create_notes", { notes: names(size).map((title) => ({ title })) }),
    ],
    [
      "options in one call",
      100,
      (size) => client.tool("create_property", { name: `${size}`, type: "select", options: names(size) }),
    ],
    ["a value", 10_000, (size) => update({ set_properties: { Remark: letters(size) } })],
    ["a comment", 10_000, (size) => update({ comment: letters(size) })],
    ["a search", 1_000, (size) => client.tool("search_notes", { query: letters(size) })],
  ]);
});

test("a note of 5 MB is imported, exported and shown to a visitor whole", async ({ app, server }) => {
  await app.page.goto("about:blank");
  const tab = await Caller.signIn(server.url);
  const table = (name: string) =>
    `| a | b |\n|-|-|\n${`| ${"x".repeat(1_000)} | y |\n`.repeat(5_000)}| ${name} | z |\n\n`.padEnd(BODY, "word ");
  const file = join(server.dataDir, "Command.md");
  writeFileSync(file, table("command"));
  expect(server.command(["import", file, "--user", EMAIL]).status).toBe(0);
  const request = { method: "POST", body: table("upload"), headers: { cookie: tab.cookie } };
  expect((await fetch(`${server.url}/api/import?name=Upload.md`, request)).status).toBe(200);
  const [note, ...others] = server.sql(`select id from notes where octet_length(body) >= ${BODY - 1} order by title`);
  expect([others.length, server.command(["export", `${file}.zip`, "--user", EMAIL]).status]).toEqual([1, 0]);

  await tab.call("change_team", { change: { Share: { Note: note } } });
  const html = await (await fetch(`${server.url}/shared/${server.sql("select secret from shares")[0]}`)).text();
  expect(["<table>", "<tr>", "<td>command</td>", "</html>"].map((part) => html.split(part).length - 1)).toEqual([
    1, 5_002, 1, 1,
  ]);
});
