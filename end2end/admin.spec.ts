import { expect, test } from "./support/test";

test.describe("with no model", () => {
  test.use({ withModel: false });

  test("an admin lists, tests and chooses one, and its key never comes back", async ({
    app,
    page,
    provider,
    server,
  }) => {
    const key = "sk-only-for-this-test";
    const received: Promise<string>[] = [];
    page.on("requestfinished", (request) =>
      received.push(
        request
          .response()
          .then((response) => response!.text())
          .catch(() => ""),
      ),
    );
    await app.chat.getByRole("link", { name: "Connect a model" }).click();
    const form = page.locator("#model");
    await form.getByLabel("Provider").selectOption("Anthropic");
    await expect(form.getByLabel("Address")).toHaveValue("https://api.anthropic.com/v1");
    await form.getByLabel("Provider").selectOption("Another OpenAI-compatible server");
    await form.getByLabel("Address").fill(provider.url);
    await form.getByLabel("API key").fill(key);
    await form.getByRole("button", { name: "List models" }).click();
    await app.choose("large");

    provider.play(
      () => ({ status: 401 }),
      () => [{ tool: "get_board", arguments: {} }],
      () => ["Fix login bug, Write release notes and Review PR 42."],
      (sent) => [`I am ${sent.model}.`],
    );
    for (const verdict of ["refused the API key", "It works."]) {
      await form.getByRole("button", { name: "Test this model" }).click();
      await expect(form).toContainText(verdict);
    }
    await form.getByRole("button", { name: "Use this model" }).click();
    await expect(form).toContainText("The assistant uses large.");
    await expect(app.chat.getByRole("button", { name: "What are my tasks today?" })).toBeVisible();

    await page.goto("about:blank");
    await server.stop();
    await server.start();
    await app.visit(`${server.url}/settings`);
    await expect(form.getByLabel("API key")).toHaveAttribute("placeholder", /^Stored/);
    await app.ask("Who are you?");
    await expect(app.lastTurn).toContainText("I am large.");
    await app.lastTurn.getByRole("button", { name: "Show the whole prompt" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
    expect(provider.keys).toEqual(Array(5).fill(`Bearer ${key}`));
    expect((await Promise.all(received)).join() + server.log).not.toContain(key);

    await form.getByRole("button", { name: "Disconnect" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Disconnect" }).click();
    await expect(app.chat.getByRole("button", { name: "My tasks Not AI" })).toBeVisible();
  });
});

test("at a plan's limit the chat says when it resets, and the board still works", async ({ app, page, provider }) => {
  await app.go("Administration");
  await page.getByRole("button", { name: "New plan" }).click();
  await page.getByRole("dialog").getByLabel("Name").fill("Taster");
  await page.getByLabel("Messages per month").fill("1");
  await page.keyboard.press("Enter");
  await page.getByLabel(/^Plan of Personal/).selectOption("Taster");
  await app.go("Settings");
  const usage = page.getByRole("region", { name: "Usage this month" });
  await expect(usage).toContainText("0 of 1");

  provider.play(() => ["Hello."]);
  await app.ask("Hi");
  await expect(usage).toContainText("1 of 1");
  await app.lastTurn.getByRole("button", { name: "Retry" }).click();
  await expect(app.chat.getByRole("article")).toHaveText([/Hello\./, /used all its messages.*reset on 1 \w+ \d{4}/]);
  await app.visit("/board");
  await app.menu("Fix login bug", "Move to trash");
  await app.settled();
  await app.reload();
  await expect(app.titles("To Do")).toHaveText(["Write release notes"]);
});
