import { expect, test } from "./support/test";

test("a drag, an addition and an edit keep their order in every tab", async ({ app }) => {
  const other = await app.anotherTab();
  await app.addCard("To Do", "C");
  await app
    .titles("To Do")
    .last()
    .dragTo(app.note("Fix login bug"), { targetPosition: { x: 40, y: 4 } });
  await app.addCard("To Do", "D");
  await expect(app.panel).toBeHidden();
  await app.open("Fix login bug");
  await app.body.fill("Edited");
  await expect(app.saveState).toHaveText("Saved");
  await app.reload();
  for (const tab of [app, other]) {
    await expect(tab.titles("To Do")).toHaveText(["C", "Fix login bug", "Write release notes", "D"]);
  }
});

test("a drag under a filter moves only that card", async ({ app }) => {
  await app.visit("/board?q=review");
  await app.note("Review PR 42").dragTo(app.column("To Do"));
  await expect(app.titles("To Do")).toHaveText(["Review PR 42"]);
  await app.go("Workspace board");
  await expect(app.titles("To Do")).toHaveText(["Fix login bug", "Write release notes", "Review PR 42"]);
});

test("selected cards are tagged and moved together, go to the trash and come back", async ({ app, page }) => {
  const select = async () => {
    await page.getByRole("checkbox", { name: "Select Review PR 42" }).check();
    // Clicks are held back while the toolbar's code is on its way.
    await expect(page.getByRole("toolbar")).toBeVisible();
    await page.getByRole("checkbox", { name: "Select Fix login bug" }).check();
  };
  await select();
  await page.getByRole("toolbar").getByRole("button", { name: "Tags…" }).click();
  await page.keyboard.type("soon\n");
  await page.keyboard.press("Escape");
  await expect(page.locator(".card .tag")).toHaveText(["soon", "soon"]);
  await page.getByRole("button", { name: "Move to…" }).click();
  await app.choose("Done");
  const done = ["Plan Q4 roadmap", "Fix login bug", "Review PR 42"];
  await expect(app.titles("Done")).toHaveText(done);
  await select();
  await page.getByRole("button", { name: "Move to trash" }).click();
  await expect(app.chips).toHaveText(["Board view"]);

  await app.go("Trash");
  const row = (title: string) => page.getByRole("listitem").filter({ hasText: title });
  await row("Fix login bug").getByRole("button", { name: "Restore" }).click();
  await row("Review PR 42").getByRole("button", { name: "Delete for good" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete for good" }).click();
  await expect(page.getByText("The trash is empty")).toBeVisible();
  await app.go("Workspace board");
  await expect(app.titles("Done")).toHaveText(done.slice(0, 2));
});

test("a half-typed card is kept through Escape, a click outside and a reload", async ({ app, page }) => {
  await app.column("Done").getByRole("button", { name: "Add a card" }).click();
  await page.keyboard.type("Half a ");
  await page.keyboard.press("Escape");
  await app.column("Done").getByRole("button", { name: "Draft: Half a" }).click();
  await page.keyboard.type("thou");
  await page.getByRole("heading", { level: 1 }).click();
  await app.reload();
  await app.column("Done").getByRole("button", { name: "Draft: Half a thou" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type("ght\n");
  await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap", "Half a thought"]);
});

test("a note gets a board of its own, whose columns can be shaped", async ({ app, page }) => {
  await app.open("Plan Q4 roadmap");
  await app.panel.getByRole("button", { name: "Add a board" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Plan Q4 roadmap");
  await page.getByRole("button", { name: "Add a column" }).click();
  await page.keyboard.type("Live\n");
  await app.addCard("Live", "Launch");
  const pending = page
    .getByRole("navigation", { name: "Main" })
    .getByRole("link", { name: "Plan Q4 roadmap" })
    .locator("small");
  await expect(pending).toHaveText("1");
  await app.columnMenu("Live", "Cards here are finished");
  await expect(pending).toHaveText("0");

  await page.getByRole("link", { name: "Open note" }).click();
  await app.panel.getByRole("button", { name: "Note options" }).click();
  await app.choose("Move to trash");
  await expect(page.getByText("2 notes moved to the trash.")).toBeVisible();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Workspace board");
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap"]);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true });

  // Escape is the same request to close as a phone's Back.
  test("Back closes the assistant's sheet and the drawer", async ({ app, page }) => {
    await page.locator(".chat-opener").tap();
    await expect(app.chat.getByRole("log")).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(app.chat).toBeHidden();
    await page.getByRole("button", { name: "Menu" }).tap();
    await expect(page.locator(".sidebar")).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(page.locator(".sidebar")).toBeHidden();
  });

  test("a swipe scrolls, a long press drags and a menu moves", async ({ app, page, context }) => {
    const touch = await context.newCDPSession(page);
    const stroke = async (from: { x: number; y: number }, by: { x: number; y: number }, press: boolean) => {
      // A swipe that waited for the answer could rest long enough to be a press.
      const down = touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [from] });
      if (press) await page.locator(".ghost").waitFor();
      for (const part of [0.25, 0.5, 0.75, 1]) {
        const touchPoints = [{ x: from.x + by.x * part, y: from.y + by.y * part }];
        await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints });
      }
      await down;
      await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    };
    const box = (await app.note("Fix login bug").boundingBox())!;
    const start = { x: box.x + 190, y: box.y + 20 };
    await stroke(start, { x: 0, y: 90 }, true);
    await expect(app.titles("To Do")).toHaveText(["Write release notes", "Fix login bug"]);
    await stroke(start, { x: -180, y: 0 }, false);
    await expect.poll(() => page.locator(".board").evaluate((board) => board.scrollLeft)).toBeGreaterThan(50);
    await expect(app.titles("To Do")).toHaveCount(2);
    await page.getByRole("button", { name: "Options for Review PR 42" }).tap();
    await app.choose("Move to…", "To Do");
    await expect(app.titles("To Do")).toHaveText(["Write release notes", "Fix login bug", "Review PR 42"]);

    await page.getByRole("button", { name: "Ask" }).click();
    await expect(app.chips).toHaveText(["Board view"]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});
