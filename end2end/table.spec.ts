import type { App } from "./support/app";
import type { Server } from "./support/server";
import { Grid, importTable } from "./support/table";
import { invite, signUp } from "./support/team";
import { expect, test } from "./support/test";

const BOOKS = `Title,Pages,Read,Shelf,Remark,Since
Dune,412,yes,Home,Sand,2026-03-04
Emma,474,no,Home,,
Ulysses,730,no,Lent,Long,
Walden,,no,Lent,,
`;

async function books(app: App, server: Server): Promise<Grid> {
  await app.visit(importTable(server, "Books", BOOKS));
  const table = new Grid(app.page);
  await expect(table.titles).toHaveText(["Dune", "Emma", "Ulysses", "Walden"]);
  return table;
}

test("every kind of cell is edited in place by keys, and Escape leaves it as it was", async ({ app, page, server }) => {
  const [table, { keyboard }] = [await books(app, server), page];
  await table.select("Pages", 2);
  await keyboard.type("1,000\n350\n", { delay: 30 });
  await expect(await table.column("Pages")).toHaveText(["412", "474", "1000", "350"]);
  await expect(table.totals).toContainText("Sum 2236");

  await keyboard.type("many\n");
  await expect(app.toasts).toContainText("“many” was not saved");
  await keyboard.press("Escape");
  await keyboard.press("ArrowRight");
  await keyboard.press("Space");
  await expect((await table.column("Read")).getByRole("img", { name: "yes" })).toHaveCount(2);
  await keyboard.press("ArrowRight");
  await keyboard.press("ArrowRight");
  await keyboard.type("nature");
  await keyboard.press("Shift+Tab");
  await keyboard.type("Attic\n");
  await expect((await table.column("Shelf")).last()).toHaveText("Attic");
  await keyboard.press("Home");
  await keyboard.press("Enter");
  await keyboard.type(" Pond\n");
  await app.settled();
  await app.reload();
  await expect(table.titles.last()).toHaveText("Walden Pond");
  await expect((await table.column("Remark")).last()).toHaveText("nature");

  await app.press("Add a row");
  await keyboard.type("Zadig\nZola\n");
  await keyboard.press("Escape");
  await expect(table.titles).toHaveCount(6);
  await app.settled();
  expect(server.sql("select count(*) from notes where parent_id is not null")).toEqual(["6"]);
});

test("a range is copied, pasted, filled and cleared, and one undo takes back each", async ({ app, page, server }) => {
  const [table, { keyboard }] = [await books(app, server), page];
  const [pages, remarks] = [await table.column("Pages"), await table.column("Remark")];
  await table.select("Pages", 0);
  await table.select("Remark", 1, true);
  await keyboard.press("Control+c");
  await table.select("Pages", 3);
  await keyboard.press("Control+v");
  await expect(table.titles).toHaveCount(5);
  await expect(page.getByRole("row", { name: /Walden/ })).toContainText(/412.*Sand/);
  await app.settled();
  await keyboard.press("Control+z");
  await expect(pages).toHaveText(["412", "474", "730", ""]);

  await table.select("Remark", 0);
  for (let step = 0; step < 3; step++) await keyboard.press("Shift+ArrowDown");
  await keyboard.press("Control+d");
  await expect(remarks).toHaveText(["Sand", "Sand", "Sand", "Sand"]);
  await table.paste("=1+1");
  await expect(remarks.last()).toHaveText("=1+1");
  await keyboard.press("Control+c");
  await keyboard.press("Delete");
  await expect(remarks).toHaveText(["", "", "", ""]);
  for (let step = 0; step < 3; step++) await keyboard.press("Control+z");
  await expect(remarks).toHaveText(["Sand", "", "Long", ""]);
  await app.chat.getByRole("textbox").press("Control+v");
  await expect(app.chat.getByRole("textbox")).toHaveValue(/^'=1\+1\n/);
});

test("a paste that does not fit names the cells, and changes nothing until asked", async ({ app, page, server }) => {
  const [table, dialog] = [await books(app, server), page.getByRole("dialog")];
  await table.select("Pages", 0);
  await table.paste("1\tno\r\nthick\tyes\r\n\tperhaps\r\n");
  await expect(dialog.getByRole("listitem")).toHaveText([
    /Emma · Pages.*thick.*not a number/,
    /Ulysses · Read.*perhaps/,
  ]);
  await expect(await table.column("Pages")).toHaveText(["412", "474", "730", ""]);
  await app.press("Paste the others");
  await expect(await table.column("Pages")).toHaveText(["1", "474", "", ""]);
  await table.paste("x\n".repeat(1_005));
  await expect(app.toasts).toContainText("Nothing was pasted");
});

test("columns are grouped, totalled, moved, resized and hidden, and a saved view keeps that", async ({
  app,
  page,
  server,
}) => {
  const table = new Grid(page);
  await app.visit(importTable(server, "Books", BOOKS));
  await expect(table.headings).toHaveText(["Title", "Pages", "Read", "Shelf", "Remark", "Since"]);
  await table.menu("Remark");
  await app.choose("Move left");
  await table.menu("Since");
  await app.choose("Hide");
  const edge = (await table.headings.nth(1).locator(".edge").boundingBox())!;
  await page.mouse.move(edge.x + 3, edge.y + 9);
  await page.mouse.down();
  await page.mouse.move(edge.x + 103, edge.y + 9, { steps: 4 });
  await page.mouse.up();
  await app.go("Workspace board");
  await page.locator(".sidebar").getByRole("link", { name: "Books" }).click();
  await expect(table.headings).toHaveText(["Title", "Pages", "Read", "Remark", "Shelf"]);
  await expect(table.headings.nth(1)).toHaveCSS("width", "212px");

  await table.menu("Shelf");
  await app.choose("Group by this");
  await expect(table.grid.locator(".heading")).toHaveText([/Home2Sum 886/, /Lent2Sum 730/]);
  await table.grid.getByRole("button", { name: /Home/ }).click();
  await table.select("Pages", 0);
  await page.keyboard.press("Shift+ArrowDown");
  await page.keyboard.press("Shift+Space");
  await expect(app.chips).toHaveText(["List view", "Table", "By Shelf", "Under Books", "Selected: 2"]);
  await page.keyboard.type("p1");
  await expect(await table.column("Shelf")).toHaveText(["Lent", "Lent"]);
  await app.settled();
  expect(server.sql("select count(*) from property_values where text = 'Urgent'")).toEqual(["2"]);
});

test("a long table draws and fetches only what is near, and a row stays put as it is edited", async ({
  app,
  page,
  server,
}) => {
  const rows = Array.from({ length: 1_500 }, (_, number) => `Row ${number},${number + 2}`);
  const table = new Grid(page);
  await app.visit(importTable(server, "Long", `Title,Count\n${rows.join("\n")}`));
  await table.select("Count", 0);
  await page.keyboard.press("Control+ArrowDown");
  const last = table.grid.locator('[aria-rowindex="1501"]');
  await expect(last).toContainText("Row");
  const title = await last.getByRole("link").innerText();
  await page.keyboard.type("-1000000\n");
  await expect(table.totals).toContainText(/1500 notes.*Sum 12\d{4}(?!\d)/);
  await expect(last).toHaveText(new RegExp(`${title}.*-1000000`));
  expect(await table.titles.count()).toBeLessThan(50);
});

test("a board is a table too, whose new rows are cards, and a viewer only looks", async ({ app, page, visitor }) => {
  const viewer = await signUp(await visitor(await invite(app, "a viewer")));
  const table = new Grid(page);
  await app.press("Display");
  await app.choose("Table");
  await expect(table.titles).toHaveText(["Fix login bug", "Write release notes", "Review PR 42", "Plan Q4 roadmap"]);
  await table.select("Title", 3);
  await table.paste("Plan Q4 roadmap\tTo do\nNew card\tIn Progress\tfresh, big");
  await expect(await table.column("Column")).toHaveText(["To Do", "To Do", "To Do", "In Progress", "In Progress"]);

  await viewer.visit("/board?layout=table");
  const seen = new Grid(viewer.page);
  await expect((await seen.column("Tags")).last()).toHaveText(/big.*fresh/);
  await seen.select("Title", 0);
  await viewer.page.keyboard.press("Enter");
  await expect(viewer.page.locator(".cell-editor, .grid .new")).toHaveCount(0);
  await page.goBack();
  await expect(app.titles("In Progress")).toHaveText(["Review PR 42", "New card"]);
});

test("a property changes its type after a preview, and a relation shows from both ends", async ({
  app,
  page,
  server,
}) => {
  const [table, dialog] = [await books(app, server), page.getByRole("dialog")];
  await table.select("Remark", 1);
  await page.keyboard.type("Dune\n");
  await table.menu("Remark");
  await app.choose("Change type…", "Relation");
  await expect(dialog.getByRole("status")).toHaveText(
    /1 value converts. These 2 do not, and will be kept in “Remark \(2\)”/,
  );
  await app.press("Convert");

  await expect(await table.column("Remark (2)")).toHaveText(["Sand", "", "Long", ""]);
  await table.select("Remark", 3);
  await page.keyboard.type("dun");
  await app.choose("Dune");
  await page.keyboard.press("Escape");
  await app.open("Dune");
  await expect(app.panel.getByRole("region", { name: "Named in Remark by" }).getByRole("link")).toHaveText([
    "Emma",
    "Walden",
  ]);
});

test("a date is typed over, a new option is one step, and a half-typed title outlasts a reload", async ({
  app,
  page,
  server,
}) => {
  const [table, { keyboard }] = [await books(app, server), page];
  await table.select("Since", 0);
  await keyboard.type("11252027\n", { delay: 30 });
  await table.select("Shelf", 0);
  await keyboard.type("Attic\n", { delay: 30 });
  await app.settled();
  await keyboard.press("Control+z");
  await expect((await table.column("Shelf")).first()).toHaveText("Home");
  await app.settled();
  expect(server.sql("select date from property_values where date is not null")).toEqual(["2027-11-25"]);
  expect(server.sql("select options from properties where name = 'Shelf'")).toEqual(["{Home,Lent}"]);

  await keyboard.press("Home");
  await keyboard.press("Enter");
  await keyboard.type(" Messiah");
  await app.reload();
  await expect(table.titles.first()).toHaveText("Dune Messiah");
});

test("a paste fills an empty table, passes over blank lines, and does not drop what lands on a fixed date", async ({
  app,
  page,
}) => {
  const table = new Grid(page);
  await app.visit("/notes?cards=false&layout=table");
  await table.grid.focus();
  await table.paste("Oak\ttree\n\nFern\n");
  await expect(table.titles).toHaveCount(2);
  await table.select("Updated", 0);
  await table.paste("words");
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText([/words.*cannot be edited/]);
});

test("a table's properties are offered on its rows, and not on a card elsewhere", async ({ app, server }) => {
  importTable(server, "Books", "Title,Pages\nDune,412\nEmma,\n");
  await app.visit("/notes?q=emma");
  await app.open("Emma");
  await expect(app.panel.getByLabel("Pages", { exact: true })).toBeVisible();
  await app.go("Workspace board");
  await app.open("Fix login bug");
  await expect(app.panel.getByLabel("Pages", { exact: true })).toBeHidden();
  await app.press("Add a property");
  await app.choose("Pages");
  await expect(app.panel.getByLabel("Pages", { exact: true })).toBeVisible();
});
