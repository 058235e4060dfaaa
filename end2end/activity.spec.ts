import { makeToken, Mcp } from "./support/mcp";
import { expect, test } from "./support/test";

test("the activity page says who changed what, and undoes one change among others", async ({
  app,
  page,
  server,
  provider,
}) => {
  const mcp = await Mcp.connect(server, makeToken(server, "--name", "Editor"));
  await mcp.call("edit_note_text", { id: "Fix login bug", mode: "append", text: "From the editor." });
  provider.play(
    () => [{ tool: "move_cards", arguments: { ids: ["Fix login bug"], column: "Done" } }],
    () => ["Moved."],
  );
  await app.ask("The login bug is fixed");
  await expect(app.lastTurn.getByRole("group", { name: "What was changed" })).toContainText(
    "Fix login bug moved to Done",
  );
  await app.open("Fix login bug");
  await app.body.click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("\n\nTyped by hand.");
  await app.expectText("From the editor.\n\nTyped by hand.");
  await expect(app.saveState).toHaveText("Saved");

  await app.visit("/activity");
  const rows = page.locator(".activity > ol > li");
  await expect(rows).toContainText([
    /text edited\s*App\s*owner/,
    /moved to Done\s*Assistant/,
    /text edited\s*Editor/,
    /created/,
  ]);
  await page.getByLabel("Show changes made through").selectOption("Editor");
  await expect(rows).toHaveCount(1);
  await rows.getByRole("button", { name: "Undo" }).click();
  await expect(rows).toContainText("Undone");
  const note = async () => (await mcp.call("get_notes", { ids: "Fix login bug" })).notes[0];
  expect(await note()).toMatchObject({ body: "Typed by hand.", column: "Done" });
  await page.getByLabel("Show changes made through").selectOption("All changes");
  await rows.first().getByRole("button", { name: "Redo" }).click();
  await expect.poll(async () => (await note()).body).toBe("From the editor.\n\nTyped by hand.");
});

test("the chat shows what it would replace, waits through a reload, and offers Undo", async ({
  app,
  server,
  provider,
}) => {
  const mcp = await Mcp.connect(server, makeToken(server));
  const body = Array.from({ length: 400 }, (_, line) => `Step ${line}`).join("\n");
  await mcp.call("create_notes", { notes: [{ title: "Recipe", body, column: "To Do" }] });
  provider.play(
    () => [
      { tool: "edit_note_text", arguments: { id: "Recipe", mode: "replace_all", text: "Go.", expected_version: 1 } },
    ],
    () => ["Shortened."],
  );
  await app.open("Recipe");
  await app.send("Shorten this note");
  const question = app.chat.getByRole("group", { name: "Make this change?" });
  await expect(question.getByRole("deletion")).toContainText("Step 399");
  await app.reload();
  await app.expectText(body);
  await question.getByRole("button", { name: "Approve" }).click();
  await expect(app.body).toHaveText("Go.");
  await app.lastTurn.getByRole("button", { name: "Undo" }).click();
  await app.expectText(body);
});

test("a hidden note or tag is withheld, and its chip says so", async ({ app, page, provider }) => {
  await app.tag("Review PR 42", "salary");
  await app.menu("Fix login bug", "Hide from AI");
  await expect(app.column("To Do")).toContainText("Hidden from AI");
  await app.go("Tags and properties");
  await app.menu("salary", "Hide from AI");
  await app.settled();
  await app.visit("/board?tag=salary");
  await expect(app.chips).toHaveText([/hidden from AI/, /salary · hidden from AI/]);

  await app.visit("/board");
  await app.open("Fix login bug");
  await expect(app.chips).toHaveText(["This note · hidden from AI"]);
  provider.play(
    () => [{ tool: "get_board", arguments: {} }],
    () => ["Write release notes"],
  );
  await app.ask("What is left?");
  await expect(app.lastTurn).toContainText(/This note · hidden from AI[^]*1 pending/);
  expect(JSON.stringify(provider.requests)).not.toMatch(/login bug|PR 42|salary/);
  await page.getByRole("button", { name: "Show to AI again" }).click();
  await expect(app.chips).toHaveText(["This note"]);
});

test("a person's mode is kept, and one Undo takes back a whole turn", async ({ app, provider }) => {
  await app.chat.getByRole("button", { name: "Can edit" }).click();
  await app.choose("Ask before every change");
  await app.settled();
  await app.reload();
  await expect(app.chat.getByRole("button", { name: "Asks first" })).toBeVisible();
  provider.play(
    () => [{ tool: "create_notes", arguments: { notes: [{ title: "Ship it", column: "Done" }] } }],
    () => [{ tool: "move_cards", arguments: { ids: ["Review PR 42"], column: "Done" } }],
    () => ["Both done."],
  );
  await app.send("Wrap up");
  for (const change of ["Ship it created", "Review PR 42 moved to Done"]) {
    const question = app.chat.getByRole("group", { name: "Make this change?" });
    await expect(question).toContainText(change);
    await question.getByRole("button", { name: "Approve" }).click();
  }
  await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap", "Ship it", "Review PR 42"]);
  await app.lastTurn.getByRole("button", { name: "Undo" }).click();
  await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap"]);
  await expect(app.titles("In Progress")).toHaveText(["Review PR 42"]);
});
