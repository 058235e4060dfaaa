import { Grid } from "./support/table";
import { expect, test } from "./support/test";
import { importBoard, numbered } from "./support/trello";

test("a tag is one tag however it is typed, and can be coloured, renamed and merged", async ({ app, page }) => {
  await app.tag("Fix login bug", "Reise, été, 旅行, 🌱garden");
  await app.tag("Review PR 42", "REISE, e\u0301te\u0301, trip");
  await app.go("Tags and properties");
  const tags = page.locator(".definitions a");
  await expect(tags).toHaveText(["Reise2 notes", "trip1 note", "été2 notes", "旅行1 note", "🌱garden1 note"]);
  await app.menu("trip", "Merge into…", "旅行");
  await app.menu("Reise", "Colour", "Pink");
  await app.menu("Reise", "Rename");
  await app.answer("Travel");
  await app.menu("été", "Delete");
  await expect(tags).toHaveText(["Travel2 notes", "旅行2 notes", "🌱garden1 note"]);
  // Until the server answers, the button is that of the edit before.
  await expect(app.toasts).toContainText("Deleted");
  await page.getByRole("button", { name: "Undo" }).click();
  await app.go("Workspace board");
  await expect(app.note("Review PR 42").locator(".tag")).toHaveText(["Travel", "été", "旅行"]);
  await expect(app.note("Review PR 42").getByText("Travel")).toHaveAttribute("data-color", "pink");
});

test("all seven types of property are edited in the panel and shown on the card", async ({ app, page }) => {
  await app.open("Fix login bug");
  const add = (kind: string, name: string) => app.addProperty(kind, name);
  for (const [kind, name, value] of [
    ["Text", "Owner", "<b>Ops</b>"],
    ["Number", "Points", "2,5"],
    ["Date", "Due", "2020-07-01"],
    ["URL", "Ticket", "example.com/42"],
  ]) {
    await (await add(kind, name)).fill(value);
    await page.keyboard.press("Enter");
  }
  await (await add("Checkbox", "Paid")).check();
  await add("Select", "Priority");
  await app.panel.getByRole("button", { name: "Priority Empty" }).click();
  await page.keyboard.type("High\n");
  await add("Multi-select", "Areas");
  await app.panel.getByRole("button", { name: "Areas Empty" }).click();
  await page.keyboard.type("API\nUI\n");
  await page.keyboard.press("Escape");
  await app.settled();

  await app.visit("/board");
  await expect(app.note("Fix login bug").locator(".badge, .option")).toHaveText([
    "API",
    "UI",
    "1 Jul 2020overdue",
    "Owner <b>Ops</b>",
    "Paid",
    "Points 2.5",
    "High",
    "Ticket +1",
  ]);
  await app.menu("Fix login bug", "Move to…", "Done");
  await expect(app.note("Fix login bug")).not.toContainText("overdue");
});

test("filters live in the address, reach the assistant and are saved as a view", async ({ app, page, server }) => {
  const due = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString();
  importBoard(server, "Bills", {
    Open: [
      { name: "Rent", due: due(-9) },
      { name: "Water", due: due(-3) },
      { name: "Tax", due: due(9) },
    ],
    Done: [{ name: "Power", due: due(-5) }],
  });
  await app.visit("/notes");
  await app.filter("Due", "is before", "today");
  await app.filter("Not in column", "Done");
  await page.getByRole("button", { name: "Table layout" }).click();
  await page.getByRole("columnheader").getByRole("button", { name: "Due", exact: true }).click();
  await expect(page).toHaveURL(/notes\?less_than.Due=today&not_column=Done&sort=property.Due&layout=table$/);
  await expect(new Grid(page).titles).toHaveText(["Rent", "Water"]);
  await expect(app.chips).toHaveText(["List view", "Table", "Due is before today", "Not in column: Done"]);
  await app.chat.getByRole("button", { name: "Show what the assistant is told", exact: true }).click();
  await expect(app.chat.getByRole("figure")).toContainText(
    'The view shows only notes whose property "Due" is less than "today".' +
      'The view shows only notes that are not in the column "Done".',
  );

  await page.getByRole("button", { name: "Save view" }).click();
  await app.answer("Late");
  await app.go("Tags and properties");
  await app.menu("Due", "Rename");
  await app.answer("Deadline");
  await app.settled();
  await app.visit("/notes?is_set.Due=true");
  await expect(page.getByRole("list", { name: "Filters" })).toContainText("no longer applies");
  await app.go("Late");
  await expect(page).toHaveURL(/layout=table/);
  await app.reload();
  await expect(new Grid(page).titles).toHaveText(["Rent", "Water"]);
});

test("notes are pinned and duplicated, a blank one goes, and the trash is emptied", async ({ app, page }) => {
  await app.visit("/notes?sort=title");
  const titles = page.locator(".note-list strong");
  await page.getByRole("button", { name: "New note" }).click();
  await expect(titles).toHaveCount(5);
  await page.keyboard.press("Escape");
  await app.menu("Review PR 42", "Pin");
  await app.menu("Fix login bug", "Duplicate");
  await app.menu("Plan Q4 roadmap", "Move to trash");
  await expect(titles).toHaveText(["Review PR 42", "Fix login bug", "Fix login bug (copy)", "Write release notes"]);
  await app.go("Trash");
  await page.getByRole("button", { name: "Empty trash" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Empty trash" }).click();
  await expect(page.getByText("Deleted 1 note for good.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Undo" })).toBeHidden();
});

test("a list of 10,000 notes is paged", async ({ app, page, server }) => {
  const cards = numbered(10_000, (number) => ({ name: `Item ${String(number).padStart(5, "0")}` }));
  importBoard(server, "Many", { All: cards });
  await app.visit("/notes?q=item&sort=title");
  const titles = page.locator(".note-list strong");
  await page.getByRole("link", { name: "Next" }).click();
  await expect(titles.first()).toHaveText("Item 00101");
  await expect(page.getByText("10000 notes · page 2 of 100")).toBeVisible();
  await app.visit("/notes?q=item&sort=title&page=100");
  await expect(titles).toHaveText(cards.slice(-100).map((card) => card.name));
  await expect(page.getByRole("link", { name: "Next" })).toBeHidden();
});

test("a saved view that was changed can be updated, and that undone and redone", async ({ app, page }) => {
  const link = page.locator(".sidebar").getByRole("link", { name: "Open" });
  await app.visit("/notes?finished=false");
  await page.getByRole("button", { name: "Save view" }).click();
  await app.answer("Open");
  await expect(link).toBeVisible();
  await page.getByRole("searchbox").fill("login");
  await page.getByRole("button", { name: "Save view" }).click();
  await app.choose("Update “Open”");
  await expect(link).toHaveAttribute("href", /q=login/);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(link).not.toHaveAttribute("href", /q=login/);
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await expect(link).toHaveAttribute("href", /q=login/);
});
