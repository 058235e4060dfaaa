import { Caller } from "./support/caller";
import { makeToken } from "./support/mcp";
import type { Server } from "./support/server";
import { invite, signUp } from "./support/team";
import { expect, test } from "./support/test";

test.use({ failingRequests: true });

const stored = (server: Server) => () =>
  server.sql(`select concat(name, '=', text, number, date, array_length(choices, 1))
    from property_values join properties on id = property_id order by name`);

test("a half-typed value survives Back and a reload, and is not called saved before", async ({ app, page, server }) => {
  await app.open("Fix login bug");
  const [owner, points] = [await app.addProperty("Text", "Owner"), await app.addProperty("Number", "Points")];
  await points.pressSequentially("42");
  await expect(app.saveState).toHaveText("Editing…");
  await page.goBack();
  await expect.poll(stored(server)).toEqual(["Points=42"]);

  await app.open("Fix login bug");
  await owner.pressSequentially("Night shi");
  await app.reload();
  await expect(owner).toHaveValue("Night shi");
  await expect(app.saveState).toHaveText("Saved");
  expect(stored(server)()).toEqual(["Owner=Night shi", "Points=42"]);

  await owner.fill("Day shi");
  const address = page.url();
  await page.goto("about:blank");
  server.sql("update property_values set text = 'Set since' where text is not null");
  await page.goto(address);
  await expect(app.toasts).toContainText("You had typed “Day shi”");
  expect(stored(server)()).toEqual(["Owner=Set since", "Points=42"]);

  await app.go("Settings");
  await page.locator(".instructions textarea").first().pressSequentially("Be brief");
  await page.goBack();
  await expect.poll(() => server.sql("select instructions from users")).toEqual(["Be brief"]);
});

test("an impossible number or date is refused, and the stored one stays", async ({ app, page, server }) => {
  await app.open("Fix login bug");
  const [due, points] = [await app.addProperty("Date", "Due"), await app.addProperty("Number", "Points")];
  await points.pressSequentially("0,125\n");
  await due.fill("2027-01-15");
  await expect.poll(stored(server)).toEqual(["Due=2027-01-15", "Points=0.125"]);
  await points.fill("1,2,3");
  await due.click({ position: { x: 12, y: 12 } });
  await expect(app.toasts).toContainText("“1,2,3” was not saved.");
  await page.keyboard.type("02312027\n");
  await expect(app.toasts).toContainText("That date is incomplete or does not exist");
  await expect(app.saveState).toHaveText("Editing…");
  for (const typed of ["25/03/2027", "13/01/2027", "01/35/2027"]) {
    await due.click({ position: { x: 12, y: 12 } });
    await page.keyboard.type(`${typed}\n`);
  }
  await page.keyboard.press("Escape");
  await expect(due).toHaveValue("2027-01-15");
  await app.settled();
  expect(stored(server)()).toEqual(["Due=2027-01-15", "Points=0.125"]);
  await due.click({ position: { x: 12, y: 12 } });
  await page.keyboard.type("02282027\n");
  await expect.poll(stored(server)).toEqual(["Due=2027-02-28", "Points=0.125"]);
  await due.click({ position: { x: 12, y: 12 } });
  for (const key of ["Backspace", "Tab", "Backspace", "Tab", "Backspace", "Enter"]) await page.keyboard.press(key);
  await expect.poll(stored(server)).toEqual(["Points=0.125"]);
});

test.describe("in a Brazilian browser", () => {
  test.use({ locale: "pt-BR" });

  test("a point groups thousands, and a comma is the decimal mark", async ({ app, page, server }) => {
    server.sql(`insert into properties (id, workspace_id, name, name_key, kind, options)
      select 'pppppppppp', id, 'Valor', 'valor', 'number', '{}' from workspaces`);
    await app.reload();
    await page.locator(".card-title").first().click();
    const field = page.getByLabel("Valor", { exact: true });
    await field.pressSequentially("1.250\n");
    await expect.poll(stored(server)).toEqual(["Valor=1250"]);
    await field.fill("1,25");
    await field.press("Enter");
    await expect.poll(stored(server)).toEqual(["Valor=1.25"]);
    await field.blur();
    await page.keyboard.press("ControlOrMeta+z");
    await expect(app.toasts).toContainText("Valor definido como 1,25.");
    await page.keyboard.press("ControlOrMeta+Shift+z");
    await expect(app.toasts).toContainText("Refeito");
    await app.reload();
    await expect(field).toHaveValue("1,25");
    await expect(page.locator(".card .badge")).toHaveText("Valor 1,25");
  });
});

test("two people who pick themselves at once are both assigned", async ({ app, server, visitor }) => {
  const night = await signUp(await visitor(await invite(app, "an editor")));
  await app.open("Fix login bug");
  await app.addProperty("Person", "Who");
  await app.settled();
  await night.open("Fix login bug");
  const releases = [];
  for (const person of [app, night]) {
    await person.press("Who Empty");
    releases.push(await person.holdBack("**/api/apply_edit*"));
    await person.choose("You");
  }
  releases.forEach((release) => release());
  await expect.poll(stored(server)).toEqual(["Who=2"]);
});

test("typing a tag that the note has keeps it, and a click takes it off", async ({ app, page }) => {
  await app.tag("Fix login bug", "urgent");
  await app.tag("Fix login bug", "Urgent");
  await app.reload();
  await expect(app.note("Fix login bug").locator(".tag")).toHaveText(["urgent"]);
  await app.open("Fix login bug");
  await app.press("Add a tag");
  await page.keyboard.type("urg");
  await app.choose("urgent");
  await expect(app.note("Fix login bug").locator(".tag")).toHaveCount(0);
});

test("a field follows somebody else's value, and a refused one is quoted", async ({ app, server }) => {
  await app.open("Fix login bug");
  const remark = await app.addProperty("Text", "Remark");
  await remark.pressSequentially("mine\n");
  const client = new Caller(server.url, "", makeToken(server));
  await expect.poll(stored(server)).toEqual(["Remark=mine"]);
  await client.tool("update_notes", { ids: ["Fix login bug"], set_properties: { Remark: "theirs" } });
  await expect(remark).toHaveValue("theirs");
  await remark.fill("second thoughts");
  await client.tool("trash_notes", { ids: ["Fix login bug"] });
  await expect(remark).toBeDisabled();
  await app.page.goBack();
  await expect(app.toasts).toContainText("You had typed “second thoughts”. It was not saved.");
});
