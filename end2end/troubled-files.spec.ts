// Files after the kinds of fault that users of similar apps have reported, through the command and the HTTP API.

import { EMAIL } from "./support/app";
import { Caller } from "./support/caller";
import { makeToken } from "./support/mcp";
import { sample } from "./support/samples";
import { expect, test } from "./support/test";

const containing = (text: string): unknown => expect.stringContaining(text);

test("each comes in right, and the report says what was guessed", async ({ app, server }) => {
  await app.ready();
  const caller = new Caller(server.url, "", makeToken(server));
  const bring = async (file: string) => {
    const { status, output } = server.command([
      "import",
      sample(`faults/${file}`),
      "--user",
      EMAIL,
      "--time-zone",
      "UTC",
    ]);
    expect(status, output).toBe(0);
    const ids = server.sql(`select subject_id from change_entries where field = 'version'
                            and number = (select max(number) from changes) order by ordinal`);
    return { output, notes: (await caller.tool("get_notes", { ids })).notes };
  };
  const expectNote = async (file: string, note: Record<string, unknown>, remark = "") => {
    const { output, notes } = await bring(file);
    expect.soft(notes, file).toContainEqual(expect.objectContaining(note));
    expect.soft(output, file).toContain(remark);
    return notes;
  };
  const having = (properties: Record<string, unknown>) => ({
    properties: expect.objectContaining(properties) as unknown,
  });
  const day: unknown = expect.stringMatching(/^\d{4}-\d\d-\d\d$/);
  const picture: unknown = expect.stringMatching(/!\[.*\]\(\/files\//);

  await expectNote("kanban-date-format.md", { title: "Order seeds", ...having({ Due: "2026-04-21" }) });
  await expectNote("kanban-tasks-date.md", { title: "Renew the permit", ...having({ Due: "2026-04-21" }) });
  await expectNote("notion-date-range.zip", having({ Date: day, "Date end": day }), "Date end");
  await expectNote("notion-created-time.zip", {
    created_at: containing("2021-03-14"),
    updated_at: containing("2022-06-02"),
  });
  const tasks = await expectNote("ticktick.csv", { title: "Defrost the freezer", finished: false });
  expect.soft(tasks.filter((task) => task.finished)).toHaveLength(2);
  await expectNote("trello-cut-comments.json", { has_board: true }, "11 of 12 comments");
  const chinese = await expectNote("gbk-names.zip", { title: "读书笔记", body: picture }, "GBK");
  expect.soft(JSON.stringify(chinese.find((note) => note.title === "复习计划"))).toContain("读书笔记");
  await expectNote("cp1251.csv", { title: "Купить хлеб" }, "windows-1251");
  await expectNote("windows-image-paths.zip", { body: picture });
  await expectNote("img-tag.zip", { body: picture });
  await expectNote("na-in-numbers.csv", having({ Cost: expect.any(Number) }), "empty");
  await expectNote("currency.csv", having({ Cost: expect.any(Number), "Cost currency": expect.any(String) }));
  const [{ tags }] = (await bring("tag-punctuation.md")).notes;
  expect.soft(new Set(tags as string[])).toEqual(new Set(["flour", "yeast", "salt", "butter", "oven", "读书"]));
  await bring("arabic-hebrew.zip");
  for (const query of ["المدرسة", "שלום", "احمد"])
    expect.soft((await caller.tool("search_notes", { query })).notes, query).toHaveLength(1);
});
