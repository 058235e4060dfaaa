import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { countTokens as countOlder } from "gpt-tokenizer/encoding/cl100k_base";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { ERAS, makeToken, Mcp, type Result } from "./support/mcp";
import { expect, test } from "./support/test";

const MCP_ONLY = ["create_upload", "attach_upload", "list_workspaces"];
const titles = (notes: Result[]) => notes.map((note) => note.title);

test("the chat and MCP clients are sent the same tools", async ({ app, server, provider }) => {
  provider.play(() => ["Hello."]);
  await app.ask("Hello");
  const sent = provider.requests[0].tools;
  expect(sent).toHaveLength(29);

  for (const era of ERAS) {
    const { tools } = await (await Mcp.connect(server, makeToken(server), era)).client.listTools();
    const asFunctions = tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      parameters: inputSchema,
    }));
    const onlyHere = MCP_ONLY.map((name): unknown => expect.objectContaining({ name }));
    expect(asFunctions).toEqual([...sent.map((tool) => tool.function), ...onlyHere]);
    for (const { name, annotations, outputSchema } of tools) {
      expect(outputSchema, name).toMatchObject({ type: "object" });
      const reads = /^(get|list|search|read)_/.test(name);
      expect(annotations, name).toEqual({
        readOnlyHint: reads,
        destructiveHint: /^(edit|update|move|trash|undo|delete)_/.test(name),
        idempotentHint: reads || expect.any(Boolean),
        openWorldHint: false,
      });
    }
  }

  const counts = [countTokens, countOlder].map((count) => count(JSON.stringify(sent)));
  console.log(`The catalogue: ${counts[0]} tokens in o200k_base, ${counts[1]} in cl100k_base`);
  expect(Math.max(...counts)).toBeLessThan(5_000);
});

for (const era of ERAS) {
  test(`a ${era} client calls every tool, and the app shows the effect`, async ({ app, page, server }, info) => {
    const mcp = await Mcp.connect(server, makeToken(server, "--name", "Editor", "--screen"), era);
    expect(mcp.client.getNegotiatedProtocolVersion()).toBe(era);
    // Once it has listed the tools, the client checks each result against its outputSchema.
    const offered = await mcp.names();
    const workspace = await mcp.call("get_workspace");
    expect(workspace).toMatchObject({ name: "Personal", role: "owner", time_zone: "UTC" });
    expect(workspace.task_definition).toContain("get_board");
    expect(mcp.client.getInstructions()).toContain(workspace.task_definition);
    expect((await mcp.call("list_workspaces")).workspaces).toMatchObject([{ id: workspace.id, may_write: true }]);
    expect(await mcp.call("get_board")).toMatchObject({ pending_total: 3, finished_total: 1 });

    await mcp.call("create_property", { name: "Size", type: "select", options: ["S", "M"] });
    const draft = { title: "Cache it", body: "Memoize the parser.", tags: ["speed"], column: "to do" };
    const [{ id }] = (await mcp.call("create_notes", { notes: [draft] })).notes;
    await mcp.call("update_notes", { ids: id, add_tags: "perf", set_properties: [{ name: "size", value: "m" }] });
    await mcp.call("update_property", { property: "Size", rename_options: [{ from: "M", to: "Medium" }] });
    await expect(app.column("To Do")).toContainText("Medium");
    await mcp.call("update_tag", { tag: "perf", merge_into: "speed" });
    expect((await mcp.call("list_tags")).tags).toMatchObject([{ name: "speed", count: 1 }]);
    expect(titles((await mcp.call("list_notes", { tags: "SPEED", created: "last_2_days" })).notes)).toEqual([
      "Cache it",
    ]);
    expect((await mcp.call("search_notes", { query: "memoize" })).notes).toMatchObject([{ id, snippet: draft.body }]);

    await app.open("Cache it");
    await expect.poll(async () => (await mcp.call("get_screen")).context).toEqual({ note: id });
    const path = info.outputPath("it's [a] log.txt");
    writeFileSync(path, "Parsed in 9 s");
    const upload = await mcp.call("create_upload", { filename: path });
    expect(await mcp.refusal("attach_upload", { upload_id: upload.upload_id, note: id })).toContain("not arrived");
    execSync(upload.curl, { env: { PATH: process.env.PATH } });
    expect((await fetch(upload.url, { method: "PUT", body: "again" })).status).toBe(404);
    const file = await mcp.call("attach_upload", { upload_id: upload.upload_id, note: "Cache it" });
    await expect(app.panel.getByRole("region", { name: "Files" })).toContainText("it's [a] log.txt");
    expect((await mcp.call("read_attachment", { id: file.id })).text).toBe("Parsed in 9 s");
    await mcp.call("edit_note_text", { id, mode: "append", text: file.markdown });
    await app.expectText(`${draft.body}\n\n${file.markdown}`);
    expect((await mcp.call("get_notes", { ids: id })).notes).toMatchObject([
      { version: 2, attachments: [{ id: file.id }] },
    ]);
    expect((await mcp.call("get_note_version", { id, version: 1 })).body).toBe(draft.body);
    await page.keyboard.press("Escape");

    await mcp.call("create_column", { name: "Review", before: "Done" });
    await mcp.call("duplicate_note", { id, title: "Cache more" });
    await mcp.call("move_cards", { ids: ["Cache more", id], column: "Review" });
    await mcp.call("update_column", { column: "Review", name: "QA", wip_limit: "1" });
    await expect(app.titles("QA")).toHaveText(["Cache more", "Cache it"]);
    expect(await mcp.call("trash_notes", { where: { contains: "okapi" } })).toMatchObject({ matched: 0 });
    expect(await mcp.call("trash_notes", { where: { columns: "QA", contains: "more" } })).toMatchObject({ matched: 1 });
    await expect(app.titles("QA")).toHaveText(["Cache it"]);
    await mcp.call("restore_notes", { ids: "Cache more" });
    const deleted = await mcp.call("delete_column", { column: "QA", move_cards_to: "Done" });
    await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap", "Cache more", "Cache it"]);
    const [latest] = (await mcp.call("list_changes", { limit: 1 })).changes;
    expect(latest).toMatchObject({ change_id: deleted.change_id, surface: "mcp", client: "Editor" });
    expect((await mcp.call("undo_changes", { change_ids: [deleted.change_id] })).not_undone).toEqual([]);
    await expect(app.titles("QA")).toHaveText(["Cache more", "Cache it"]);

    await mcp.call("create_board", { note: id, columns: ["Now", "Shipped"] });
    const columns = [
      { name: "Now", finished: false },
      { name: "Shipped", finished: true },
    ];
    expect((await mcp.call("list_boards")).boards).toMatchObject([{ id: "workspace" }, { id, columns }]);
    const board = page.locator(".sidebar a:not(.sidebar-notes a)", { hasText: "Cache it" });
    await expect(board).toHaveCount(1);
    await mcp.call("delete_board", { board: "Cache it" });
    await mcp.call("delete_tag", { tag: "speed" });
    await mcp.call("delete_property", { property: "Size" });
    await expect(board).toHaveCount(0);
    await expect(app.column("QA")).not.toContainText(/speed|Medium/);

    expect([...mcp.called].sort()).toEqual(offered.sort());
    await expect(mcp.client.callTool({ name: "search", arguments: {} })).rejects.toMatchObject({ code: -32602 });
  });
}
