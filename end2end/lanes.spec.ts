import type { Locator } from "@playwright/test";
import type { App } from "./support/app";
import { expect, test } from "./support/test";

const cell = (app: App, lane: string, column: string): Locator =>
  app.column(lane).getByRole("group", { name: column, exact: true });
const titles = (app: App, lane: string, column: string): Locator => cell(app, lane, column).locator(".card-title");

async function prioritise(app: App, title: string, key: string): Promise<void> {
  await app.note(title).focus();
  await app.page.keyboard.press("p");
  await app.page.getByRole("dialog").waitFor();
  await app.page.keyboard.press(key);
}

test("a drop into another lane moves the card and sets the value, as one change", async ({ app, page }) => {
  await prioritise(app, "Review PR 42", "2");
  await app.press("Display");
  await app.choose("Lanes…", "Priority");
  await expect(page).toHaveURL(/group=Priority$/);
  await expect(app.chips).toHaveText(["Board view", "By Priority"]);
  await app.settled();
  await app.reload();

  await app.note("Fix login bug").dragTo(app.note("Review PR 42"), { steps: 5, targetPosition: { x: 40, y: 4 } });
  await expect(titles(app, "High", "In Progress")).toHaveText(["Fix login bug", "Review PR 42"]);
  await app.settled();
  await page.keyboard.press("Control+z");
  await expect(titles(app, "No Priority", "To Do")).toHaveText(["Fix login bug", "Write release notes"]);

  await cell(app, "Low", "Done").getByRole("textbox").fill("Small thing");
  await page.keyboard.press("Enter");
  await app.note("Small thing").focus();
  await page.keyboard.press("Shift+ArrowUp");
  await expect(titles(app, "Medium", "Done")).toHaveText(["Small thing"]);
  await expect(app.note("Small thing")).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await expect(app.note("Plan Q4 roadmap")).toBeFocused();
});

test("a card is in the lane of each of its tags, and a drop swaps only the one", async ({ app, server }) => {
  server.sql("delete from note_tags");
  await app.reload();
  await app.tag("Fix login bug", "a, b");
  await app.tag("Review PR 42", "c");
  await app.visit("/board?group=tags");
  await expect(app.note("Fix login bug")).toHaveCount(2);
  await cell(app, "b", "To Do")
    .getByRole("link")
    .dragTo(cell(app, "c", "To Do"), { steps: 5 });
  await expect(cell(app, "c", "To Do").locator(".tag")).toHaveText(["a", "c"]);
});

test("a board's fields are everybody's, come first in its cards, and a new card fits the view", async ({
  app,
  page,
  anotherBrowser,
}) => {
  await prioritise(app, "Fix login bug", "1");
  await expect(app.note("Fix login bug").locator(".option")).toHaveAttribute("data-color", "red");
  await app.open("Fix login bug");
  await app.addProperty("Number", "Points");
  await app.comment("Seen");
  await app.menu("Priority", "Edit options…", "Urgent", "Colour", "Purple");
  await page.keyboard.press("Escape");
  await app.settled();
  await app.visit("/board");
  await app.press("Display");
  await app.choose("Fields…", "First words", "Tags", "Points");
  await page.keyboard.press("Escape");
  await app.settled();

  const other = await anotherBrowser(app);
  await expect(other.note("Fix login bug")).toHaveText(/^Fix login bug\s*Urgent\s*Comments 1$/);
  await expect(other.note("Fix login bug").locator(".option")).toHaveAttribute("data-color", "purple");
  await other.visit("/board?is.Priority=Low&is.Points=3");
  await other.addCard("Done", "Fitted");
  await expect(other.note("Fitted")).toHaveText(/Low\s*Points 3$/);
  await other.open("Fitted");
  await expect(other.panel.locator(".detail > button:first-child")).toHaveText(["Priority", "Points"]);
});
