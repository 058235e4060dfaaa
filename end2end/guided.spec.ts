// Guided mode: the scripted model only chooses, and the answers are the server's.

import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "./support/test";

const plan =
  (...commands: string[][]) =>
  () => [JSON.stringify(commands)];

test.describe("with a guided model", () => {
  test.use({ guided: true });

  test("the tasks are cards that open and tick, and stay true after a reload", async ({ app, page, provider }) => {
    provider.play(plan(["tasks"]));
    await app.ask("what are my tasks today");
    await expect(app.lastTurn).toContainText("3 cards are pending on Workspace board.");
    await expect(app.lastTurn).toContainText("Left out: 1 finished card in Done.");
    expect((await new AxeBuilder({ page }).include(".chat").analyze()).violations).toEqual([]);

    const tick = app.lastTurn.getByRole("checkbox", { name: "Finished: Review PR 42" });
    await tick.check();
    await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap", "Review PR 42"]);
    await app.settled();
    await app.reload();
    await expect(tick).toBeChecked();
    await tick.uncheck();
    await expect(app.titles("In Progress")).toHaveText(["Review PR 42"]);
    await app.lastTurn.getByRole("link", { name: "Fix login bug" }).first().click();
    await expect(page.getByRole("region", { name: "Note" })).toBeVisible();
  });

  test("a question's buttons outlive a reload, and Undo follows Redo", async ({ app, page, provider }) => {
    await app.addCard("To Do", "Fix export bug");
    provider.play(plan(["done", "the bug"]));
    await app.ask("the bug is done");
    await app.reload();
    await app.lastTurn.getByRole("button", { name: /^Fix export bug/ }).click();
    await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap", "Fix export bug"]);
    await expect(app.chat.getByRole("group", { name: "Choices" })).toHaveCount(0);

    const undo = app.lastTurn.getByRole("group", { name: "What was changed" }).getByRole("button");
    await undo.click();
    await expect(undo).toHaveText("Undone");
    await page.getByRole("button", { name: "Redo" }).click();
    await expect(undo).toHaveText("Undo");
    await undo.click();
    await app.settled();
    await app.reload();
    await expect(undo).toHaveText("Undone");
  });
});

test("the receipt objects to a change that was only claimed, and to a fact that was not read", async ({
  app,
  provider,
}) => {
  provider.play(() => ["I moved it, under ticket 8841."]);
  await app.ask("Move the review to Done");
  await expect(app.lastTurn.locator("mark")).toHaveText("8841");
  await expect(app.lastTurn.getByRole("group", { name: "Checks of the answer" })).toHaveText(
    /Nothing was changed.*In nothing that was read: 8841/s,
  );
});

test.describe("after a restart", () => {
  test.use({ failingRequests: true });

  test("an interrupted question has no buttons", async ({ app, provider, server }) => {
    provider.play(() => [{ tool: "trash_notes", arguments: { ids: ["Fix login bug"] } }]);
    await app.send("Delete the login card");
    await expect(app.chat.getByRole("button", { name: "Approve" })).toBeVisible();
    await server.stop("SIGKILL");
    await server.start();
    server.sql("update turns set lease_until = now()");
    await expect(app.lastTurn).toContainText("interrupted");
    await expect(app.chat.getByRole("button", { name: "Approve" })).toHaveCount(0);
  });

  test("the chat says why the local model did not start", async ({ app, server }) => {
    await server.stop();
    server.settings = { SIDELONG_LOCAL_MODEL_PROBLEM: "It needs 9 GB of disk." };
    await server.start();
    await app.reload();
    await expect(app.chat).toContainText("The local model is not running. It needs 9 GB of disk.");
  });
});
