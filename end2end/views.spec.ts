import { expect, test } from "./support/test";
import { importBoard, numbered } from "./support/trello";

test("the open view follows a renamed property, tag and column, and their undoing", async ({ app, page, server }) => {
  const labels = [{ name: "home", color: "green" }];
  const path = importBoard(server, "Bills", { Open: [{ name: "Rent", due: "2020-01-01T12:00:00Z", labels }] });
  await app.visit(`${path}?tag=home&column=Open&is_set.Due=true`);
  await app.open("Rent");
  await app.menu("Due", "Rename");
  await app.answer("Deadline");
  await expect(page).toHaveURL(/is_set.Deadline=true/);
  await page.keyboard.press("Escape");
  await app.columnMenu("Open", "Rename");
  await app.answer("Unpaid");
  const other = await app.anotherTab();
  await other.go("Tags and properties");
  await other.menu("home", "Rename");
  await other.answer("house");
  await expect(page).toHaveURL(/\?tag=house&column=Unpaid&is_set.Deadline=true$/);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(page).toHaveURL(/column=Open/);
  await expect(app.titles("Open")).toHaveText(["Rent"]);
});

test("saving a view under a name in use asks first", async ({ app, page, server }) => {
  const save = async (query: string) => {
    await app.visit(`/notes?${query}`);
    await app.press("Save view");
    await app.answer("Mine");
  };
  await save("q=bug");
  await app.settled();
  await save("q=notes");
  await expect(page.getByRole("dialog")).toContainText("A view named “Mine” exists.");
  await app.press("Cancel");
  expect(server.sql("select query from views")).toEqual(["q=bug"]);
  await save("q=notes");
  await app.press("Replace");
  await expect.poll(() => server.sql("select query from views")).toEqual(["q=notes"]);
});

test("on a phone a board's name and its active tag can be read", async ({ app, page, server }) => {
  const cards = numbered(20, (number) => ({
    name: `Card ${number}`,
    labels: [{ name: `tag ${number}`, color: "red" }],
  }));
  await page.setViewportSize({ width: 390, height: 800 });
  await app.visit(`${importBoard(server, "Kitchen renovation", { Open: cards })}?tag=tag+9`);
  const heading = page.getByRole("heading", { level: 1 });
  expect(await heading.evaluate((name) => name.scrollWidth <= name.clientWidth)).toBe(true);
  const chip = page.getByRole("list", { name: "Filters" }).getByRole("listitem");
  await expect(chip).toContainText("tag 9");
  await expect(chip).toBeInViewport({ ratio: 1 });
  await chip.getByRole("button").click();
  await expect(app.titles("Open")).toHaveCount(20);
});
