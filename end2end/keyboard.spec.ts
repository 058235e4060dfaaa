import { expect, test } from "./support/test";

test("the focus follows the panel in and back out", async ({ app, page }) => {
  await app.note("Write release notes").focus();
  await page.keyboard.press("Enter");
  await expect(app.panel).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(app.note("Write release notes")).toBeFocused();
});

test("Escape discards a column's new name and a half-typed tag, and Enter saves", async ({ app, page }) => {
  const rename = async (name: string, key: string) => {
    await app.column("Done").getByRole("button", { name: "Column options" }).click();
    await app.column("Done").getByLabel("Column name").fill(name);
    await page.keyboard.press(key);
  };
  await rename("Oops", "Escape");
  await app.open("Fix login bug");
  await app.panel.getByLabel("Add a tag").fill("oops");
  await page.keyboard.press("Escape");
  await expect(app.panel.getByLabel("Add a tag")).toHaveValue("");
  await page.keyboard.press("Escape");
  await rename("Shipped", "Enter");
  await expect(app.column("Shipped")).toBeVisible();
  await expect(page.getByText(/oops/i)).toHaveCount(0);
});

test("a new note takes typing before the server has answered", async ({ app, page }) => {
  await app.go("Notes");
  await expect(page.getByText("4 notes")).toBeVisible();
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/api/*", (route) => held.then(() => route.continue()));
  await page.getByRole("button", { name: "New note" }).click();
  await page.keyboard.type("A new idea");
  await expect(app.panel.getByLabel("Title")).toHaveValue("A new idea");
  release();
  await expect(app.note("A new idea")).toBeVisible();
  await expect(page.getByText("5 notes")).toBeVisible();
  await page.unrouteAll({ behavior: "wait" });
});
