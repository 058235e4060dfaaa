import { expect, test } from "./support/test";
import { importBoard, numbered } from "./support/trello";

test("columns are reordered, limited, collapsed and deleted, and that is undone", async ({ app, page }) => {
  const names = page.getByRole("main").getByRole("heading", { level: 2 });
  await names.last().dragTo(app.column("To Do"), { targetPosition: { x: 20, y: 20 } });
  await app.columnMenu("To Do", "Move right");
  await app.columnMenu("To Do", "Limit work in progress…");
  await app.answer("1");
  await app.columnMenu("Done", "Collapse");
  await app.settled();
  await app.reload();
  await expect(names).toHaveText(["Done", "In Progress", "To Do"]);
  await expect(app.column("To Do")).toContainText("2 / 1 · too many");
  await expect(app.titles("Done")).toHaveCount(0);

  await app.columnMenu("To Do", "Delete column…", "Move its cards to In Progress");
  await expect(app.titles("In Progress")).toHaveText(["Review PR 42", "Fix login bug", "Write release notes"]);
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(app.titles("To Do")).toHaveText(["Fix login bug", "Write release notes"]);
});

test("boards inside boards have breadcrumbs back", async ({ app, page }) => {
  await app.menu("Plan Q4 roadmap", "Add a board");
  await expect(page.getByText("This board has no cards yet")).toBeVisible();
  await app.addCard("To Do", "Hiring");
  await app.settled();
  await app.menu("Hiring", "Add a board");
  const trail = page.getByRole("navigation", { name: "Breadcrumbs" }).getByRole("link");
  await expect(trail).toHaveText(["Workspace board", "Plan Q4 roadmap"]);
  await trail.last().click();
  await expect(app.titles("To Do")).toHaveText(["Hiring"]);
});

test("a drag scrolls a long column and a wide board", async ({ app, page, server }) => {
  const empty = Object.fromEntries(numbered(7, (number) => ({ name: `Step ${number}` })).map(({ name }) => [name, []]));
  await app.visit(importBoard(server, "Wide", { ...empty, Long: numbered(60, (n) => ({ name: `Card ${n}` })) }));
  await app.addCard("Step 1", "Traveller");
  await app.settled();
  const board = (await page.locator(".board").boundingBox())!;
  await app.note("Traveller").hover();
  await page.mouse.down();
  await page.mouse.move(board.x + board.width - 8, board.y + 200, { steps: 4 });
  await expect(page.locator(".new-column")).toBeInViewport({ ratio: 1 });
  await page.mouse.move(board.x + board.width - 170, board.y + board.height - 10);
  await expect(app.note("Card 60")).toBeInViewport({ ratio: 1 });
  await page.mouse.up();
  await expect(app.titles("Long").last()).toHaveText("Traveller");
});

test.describe("when the server is slow or says no", () => {
  test.use({ failingRequests: true });

  test("a change shows at once, and rolls back with the reason", async ({ app, page }) => {
    let release = () => {};
    const held = new Promise<void>((resolve) => (release = resolve));
    await page.route("**/api/apply_edit*", (route) => held.then(() => route.continue()));
    await app.columnMenu("To Do", "Rename");
    await app.answer("DONE");
    await expect(app.column("DONE")).toBeVisible();
    release();
    await expect(page.getByRole("alert")).toContainText("The name “DONE” is already in use.");
    await expect(app.titles("To Do")).toHaveCount(2);
  });
});
