// Somebody moves in with real files, and organises them. Each screen is attached to the report, and passes axe.

import { look } from "./support/axe";
import { sample } from "./support/samples";
import { Grid, importPath } from "./support/table";
import { expect, test } from "./support/test";

test.use({ contextOptions: { reducedMotion: "reduce" } });

test("a vault, a Trello board and a sheet of 300 cards are planned, edited and archived", async ({
  app,
  page,
  server,
}, info) => {
  test.slow();
  importPath(server, sample("obsidian-vault"));
  const trello = importPath(server, sample("trello/kanban-template.json"));
  await app.visit(importPath(server, sample("workbench/cards.csv")));

  await app.filter("board", "is", "Design");
  // The other cards stay until the server has answered. Then the header counts them.
  await expect(page.locator(".page-header")).toContainText("hidden by filters");
  await app.titles("Backlog").first().locator("..").focus();
  for (const key of "1223") {
    await page.keyboard.press("p");
    await page.getByRole("dialog").waitFor();
    await page.keyboard.press(key);
    await page.keyboard.press("ArrowDown");
  }
  await app.press("Display");
  await app.choose("Fields…", "board");
  await page.keyboard.press("Escape");
  await app.press("Display");
  await app.choose("Lanes…", "Priority");
  const cell = (lane: string, name: string) => app.column(lane).getByRole("group", { name, exact: true });
  await cell("High", "Backlog").getByRole("link").first().dragTo(cell("Urgent", "In Progress"), { steps: 5 });
  await expect(cell("Urgent", "In Progress").getByRole("link")).toHaveText(/Urgent/);
  await look(page, info, "lanes");

  await page.getByRole("treeitem", { name: "References" }).click();
  await app.filter("categories", "is", "Books");
  await app.press("Table layout");
  const table = new Grid(page);
  await expect(table.titles).toHaveCount(2);
  await table.select("rating", 0);
  await page.keyboard.press("Shift+ArrowDown");
  await table.paste("6");
  await expect(await table.column("rating")).toHaveText(["6", "6"]);
  await look(page, info, "table");
  await app.open("Out of Control");
  await look(page, info, "note");

  await app.visit(trello);
  await app.columnMenu("Done 🎉", "Archive its cards");
  await expect(app.titles("Done 🎉")).toHaveCount(0);
  await look(page, info, "archived");
});
