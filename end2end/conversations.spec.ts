import { expect, test } from "./support/test";

const say = (words: string) => () => [words];

test("conversations are searched, reopened, renamed and deleted", async ({ app, page, provider }) => {
  provider.play(say("Un café crème."), say("Sunny."), (sent) => [`${sent.messages.length} messages.`]);
  await app.ask("What did I order?");
  await app.chat.getByRole("button", { name: "New conversation" }).click();
  await app.settled();
  await app.reload();
  await app.ask("And the weather?");
  await expect(app.chat.getByRole("article")).toHaveCount(1);

  const history = app.chat.getByRole("region", { name: "Earlier conversations" });
  const open = () => app.chat.getByRole("button", { name: "Earlier conversations" }).click();
  await open();
  await expect(history.getByRole("listitem")).toHaveText([/And the weather/, /What did I order/]);
  await history.getByRole("searchbox").fill("creme");
  await expect(history.getByRole("listitem")).toHaveText([/What did I order/]);
  await app.menu("What did I order?", "Rename");
  await app.answer("Breakfast");
  await history.getByRole("button", { name: /^Breakfast/ }).click();
  await expect(app.lastTurn).toContainText("Un café crème.");
  await app.reload();
  await app.ask("Again?");
  await expect(app.lastTurn).toContainText("4 messages.");

  await open();
  await app.menu("Breakfast", "Delete");
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(history.getByRole("listitem")).toHaveText([/And the weather/]);
  await page.keyboard.press("Escape");
  await expect(app.chat.getByText("It sees what you see")).toBeVisible();
});

test("an answer is retried, edited, copied and saved, and its steps and prompt unfold", async ({
  app,
  page,
  provider,
  context,
}) => {
  provider.play(
    say("First."),
    say("Second."),
    say("Later."),
    () => [{ tool: "list_notes", arguments: { contains: "login" } }],
    say("Just **one**."),
  );
  await app.ask("Anything?");
  await app.lastTurn.getByRole("button", { name: "Retry" }).click();
  await expect(app.chat.getByRole("article")).toHaveText([/Second\./]);
  await app.ask("More?");
  await app.chat.getByRole("button", { name: "Edit this question" }).first().click();
  await app.chat.getByRole("textbox", { name: "Edit this question" }).fill("Login notes");
  await page.keyboard.press("Enter");
  await expect(app.chat.getByRole("article")).toHaveText([/Login notes.*Just one\./s]);
  await expect(app.lastTurn).toHaveAttribute("aria-busy", "false");

  await app.lastTurn.getByText("List notes").click();
  await expect(app.lastTurn.getByText('"contains": "login"')).toBeVisible();
  await app.lastTurn.getByRole("button", { name: "Show the whole prompt" }).click();
  await expect(page.getByRole("dialog")).toContainText(provider.requests[4].messages[0].content!);
  await page.keyboard.press("Escape");

  await context.grantPermissions(["clipboard-read"]);
  await app.lastTurn.getByRole("button", { name: "Copy the answer" }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("Just **one**.");
  await app.lastTurn.getByRole("button", { name: "Save as a note" }).click();
  await expect(app.panel.getByLabel("Title")).toHaveValue("Login notes");
  await app.expectText("Just **one**.");
});

test("@ points at a note, and stays text in an address", async ({ app, page, provider }) => {
  provider.play(say("Fine."), say("Fine."));
  const field = app.chat.getByRole("textbox");
  await field.pressSequentially("🙂 compare @rele");
  await expect(app.chat.getByRole("option")).toHaveText([/Write release notes/]);
  await page.keyboard.press("Enter");
  await page.keyboard.type("with it");
  await expect(field).toHaveValue("🙂 compare @Write release notes with it");
  await app.reload();
  await expect(app.chips).toHaveText(["Board view", "@Write release notes"]);
  await field.fill("compare");
  await expect(app.chips).toHaveText(["Board view"]);
  await app.send("compare @Write release notes with it");
  await expect(app.lastTurn).toContainText("Fine.");
  await expect(app.chips).toHaveText(["Board view"]);
  await expect(app.lastTurn).toHaveAttribute("aria-busy", "false");

  await field.pressSequentially("mail me@work\n");
  await expect(app.chat.getByRole("article").nth(1)).toContainText("Fine.");
  expect(provider.requests.map(({ last }) => last.includes('points at the note "Write release notes"'))).toEqual([
    true,
    false,
  ]);
});

test("selected text is a chip, and suggestions follow the screen", async ({ app, page, provider }) => {
  const suggestions = app.chat.locator(".suggestions button");
  await expect(suggestions.first()).toHaveText("What are my tasks today?");
  await app.open("Fix login bug");
  await expect(suggestions.first()).toHaveText("Summarise this note");
  await app.body.fill("It fails in Safari");
  await page.keyboard.press("End");
  for (let step = 0; step < 6; step++) await page.keyboard.press("Shift+ArrowLeft");
  await expect(app.chips).toHaveText(["This note", "Text: “Safari”"]);
  provider.play(say("A browser."));
  await suggestions.getByText("Explain the selected text").click();
  await expect(app.lastTurn).toContainText("A browser.");
  expect(provider.requests[0].last).toContain('selected this passage of it: "Safari"');
  await app.panel.getByRole("button", { name: "Close" }).click();
  await expect(app.chips).toHaveText(["Board view"]);
});

test("a card that the assistant touches lights up for a while", async ({ app, page, provider }) => {
  provider.play(() => [{ tool: "move_cards", arguments: { ids: ["Review PR 42"], column: "Done" } }], say("Moved."));
  await app.send("The review is done");
  await expect(app.column("Done").locator(".card.just-changed .card-title")).toHaveText(["Review PR 42"]);
  await expect(page.locator(".card.just-changed")).toHaveCount(0);
});

test("a step that is unfolded while its turn runs stays so", async ({ app, provider }) => {
  let finish = () => {};
  provider.play(
    () => [{ tool: "list_notes", arguments: { contains: "login" } }],
    () => ["Just ", new Promise<void>((resolve) => (finish = resolve)), "one."],
  );
  await app.send("Login notes");
  await expect(app.lastTurn).toContainText("Just");
  await app.lastTurn.getByText("List notes").click();
  finish();
  await expect(app.lastTurn).toHaveAttribute("aria-busy", "false");
  await expect(app.lastTurn.getByText('"contains": "login"')).toBeVisible();
});
