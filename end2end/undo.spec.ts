import type { App } from "./support/app";
import { expect, GARDEN, test } from "./support/test";

const UNDO = "ControlOrMeta+z";
const REDO = "ControlOrMeta+Shift+z";

async function expectAfter(app: App, keys: string, toast: string): Promise<void> {
  await app.page.keyboard.press(keys);
  await expect(app.toasts).toContainText(toast);
}

test("undo takes back each step in turn, and names it", async ({ app, page }) => {
  await app.menu("Fix login bug", "Move to…", "Done");
  await app.menu("Review PR 42", "Hide from AI");
  await app.addCard("To Do", "Order paper");
  await page.keyboard.press("Escape");
  await app.open("Write release notes");
  await app.body.fill("Mention the new search");
  await page.keyboard.press("Escape");
  await expect(app.panel).toBeHidden();
  await app.columnMenu("In Progress", "Collapse");

  await expectAfter(app, UNDO, "Undone: Column “In Progress” collapsed.");
  await expectAfter(app, UNDO, "Undone: “Write release notes” text edited.");
  await expect(app.note("Write release notes")).not.toContainText("Mention");
  await expectAfter(app, UNDO, "Undone: “Order paper” created.");
  await expect(app.titles("To Do")).toHaveText(["Write release notes"]);
  await expect(app.note("Review PR 42")).toContainText("Hidden from AI");
  await expectAfter(app, REDO, "Redone: “Order paper” created.");
  await expectAfter(app, UNDO, "Undone: “Order paper” created.");
  await expectAfter(app, UNDO, "Undone: “Review PR 42” hidden from AI.");
  await expectAfter(app, UNDO, "Undone: “Fix login bug” moved to Done.");
  await expectAfter(app, UNDO, "There is nothing to undo. Earlier changes are under Activity.");
  await expect(app.titles("To Do")).toHaveText(["Fix login bug", "Write release notes"]);
});

test("a new note, an edited comment, an import and a shared link are steps too", async ({ app, page }) => {
  await page.keyboard.press("n");
  await app.panel.getByRole("textbox", { name: "Title" }).fill("Packing list");
  await expect(app.saveState).toHaveText("Saved");
  await app.comment("Tent");
  await app.press("Comment options");
  await app.choose("Edit");
  await app.panel.getByRole("textbox", { name: "Comment" }).first().fill("Stove");
  await app.press("Save");
  await expect(app.panel.locator(".comments .prose")).toHaveText("Stove");
  await app.panel.focus();
  await expectAfter(app, UNDO, "Undone: comment edited.");
  await expect(app.panel.locator(".comments .prose")).toHaveText("Tent");
  await page.keyboard.press("Escape");

  await app.dropFile("garden.json", GARDEN);
  await page.getByRole("dialog").getByRole("button", { name: "Import" }).click();
  await expect(page.getByRole("dialog")).toContainText("Imported “Garden”");
  await page.keyboard.press("Escape");
  await app.press("Share this board");
  await app.press("Create a public link");
  await app.takeLink("Public link");

  await expectAfter(app, UNDO, "The last step cannot be undone.");
  await expectAfter(app, UNDO, "Undone: “Garden” created, and more.");
  await expectAfter(app, UNDO, "Undone: “Packing list” comment added.");
  await expectAfter(app, UNDO, "Undone: “Packing list” created.");
  await app.go("Trash");
  await expect(app.note("Packing list")).toBeVisible();
});

test("undos and redos that are pressed faster than the server answers run in order", async ({ app, page }) => {
  await app.addCard("To Do", "Order paper");
  await app.menu("Order paper", "Move to…", "Done");
  await app.menu("Order paper", "Pin");
  await app.settled();
  await page.route("**/api/apply_edit*", (route) => setTimeout(() => void route.continue(), 200));
  for (const keys of [UNDO, UNDO, UNDO, REDO, REDO, REDO]) await page.keyboard.press(keys);
  await expect(app.toasts).toContainText("Redone: “Order paper” pinned.");
  await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap", "Order paper"]);
});

test("an undo that was refused on the activity page stays on the stack", async ({ app, page }) => {
  await app.menu("Fix login bug", "Add a board");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Fix login bug");
  await app.addCard("To Do", "Reproduce it");
  await page.getByRole("link", { name: "Open note" }).click();
  await app.press("Note options");
  await app.choose("Delete its board");
  await expect(page).toHaveURL(/notes/);
  await app.press("Note options");
  await app.choose("Move to trash");
  await app.go("Activity");
  await page.getByRole("listitem").filter({ hasText: "board deleted" }).getByRole("button", { name: "Undo" }).click();
  await expect(app.toasts).toContainText("Not undone: “Fix login bug” board deleted.");
  await expectAfter(app, UNDO, "Undone: “Fix login bug” moved to the trash.");
  await expectAfter(app, UNDO, "Undone: “Fix login bug” board deleted.");
});
