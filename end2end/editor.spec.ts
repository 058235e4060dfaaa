import { App } from "./support/app";
import { expect, test } from "./support/test";

test("typing survives switching notes and closing the tab at once", async ({ app, page, context }) => {
  const board = page.url();
  await app.open("Fix login bug");
  await app.body.fill("First");
  await app.open("Write release notes");
  await app.body.fill("Second");
  await page.close();

  const later = new App(await context.newPage());
  await later.page.goto(board);
  await expect(later.note("Fix login bug")).toContainText("First");
  await expect(later.note("Write release notes")).toContainText("Second");
});

test("a new note is written, previewed and found", async ({ app, page }) => {
  await app.go("Notes");
  await page.getByRole("button", { name: "New note" }).click();
  await expect(app.panel.getByLabel("Title")).toBeFocused();
  await page.keyboard.type("Crème brûlée\n- [x] **100%25** sugar");
  await app.panel.getByRole("button", { name: "Preview" }).click();
  await expect(app.panel.getByRole("listitem").getByRole("checkbox")).toBeChecked();
  await page.keyboard.press("Escape");
  await page.getByRole("searchbox").fill("creme 100%25");
  await expect(app.chips).toHaveText(["List view", "Search: “creme 100%25”"]);
  await app.reload();
  await expect(page.getByRole("list", { name: "Notes" }).getByRole("listitem")).toHaveText([/Crème brûlée/]);
});

test("on a slow network each body stays with its note", async ({ app, page }) => {
  await app.open("Fix login bug");
  await page.route("**/api/*", async (route) => {
    await new Promise((resolve) => setTimeout(resolve, 700));
    await route.continue();
  });
  await app.body.fill("Belongs to the first");
  await app.note("Write release notes").click();
  await page.keyboard.type("stray");
  await expect(app.panel.getByLabel("Title")).toHaveValue("Write release notes");
  await expect(app.body).toHaveValue("");
  await expect(app.note("Fix login bug")).toContainText("Belongs to the first");
  await page.unrouteAll({ behavior: "wait" });
});

test.describe("when requests fail", () => {
  test.use({ failingRequests: true });

  test("two tabs that edit one note keep both texts", async ({ app, page, context }) => {
    await app.open("Fix login bug");
    const other = new App(await context.newPage());
    await other.page.goto(page.url());
    await other.ready();
    await page.route("**/api/save_text*", (route) => route.abort());
    await app.body.fill("Mine");
    await other.body.fill("Theirs");
    await expect(other.saveState).toHaveText("Saved");
    await page.unrouteAll();
    await expect(app.panel.getByRole("alert")).toContainText("Theirs");
    await app.panel.getByRole("button", { name: "Keep both" }).click();
    await expect(other.body).toHaveValue("Mine\n\n---\n\nTheirs");
  });

  test("a save whose answer is lost is no conflict", async ({ app, page }) => {
    await app.open("Fix login bug");
    await page.route("**/api/save_text*", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await app.body.fill("One");
    await expect(app.saveState).toHaveText("Not saved");
    await app.body.fill("One, two");
    await expect(app.saveState).toHaveText("Saved");
    await expect(app.note("Fix login bug")).toContainText("One, two");
  });

  test("after kill -9 all that showed as saved is there, and the rest follows", async ({ app, server, browser }) => {
    await app.addCard("Done", "Added");
    await app.open("Fix login bug");
    await app.body.fill("Saved before the kill");
    await expect(app.saveState).toHaveText("Saved");
    await server.stop("SIGKILL");
    await server.start();

    // Another browser has no draft to fall back on.
    const elsewhere = new App(await browser.newPage());
    await elsewhere.page.goto(server.printed);
    await elsewhere.signIn();
    await elsewhere.ready();
    await expect(elsewhere.note("Fix login bug")).toContainText("Saved before the kill");
    await expect(elsewhere.titles("Done")).toHaveText(["Plan Q4 roadmap", "Added"]);

    await server.stop("SIGKILL");
    await app.body.fill("Typed while it was down");
    await expect(app.saveState).toHaveText("Not saved");
    await server.start();
    await expect(app.saveState).toHaveText("Saved");
    await expect(elsewhere.note("Fix login bug")).toContainText("Typed while it was down", { timeout: 30_000 });
    await elsewhere.page.close();
  });

  test("cards added while the server is away arrive in order, after a reload too", async ({ app, page }) => {
    await page.route("**/api/create_note*", (route) => route.abort());
    await app.addCard("Done", "- One\n- [ ] Two");
    await app.addCard("Done", "Three");
    await expect(page.getByRole("alert")).toContainText("not saved yet");
    page.once("dialog", (dialog) => void dialog.accept());
    await app.reload();
    await page.unrouteAll();
    await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap", "One", "Two", "Three"]);
    await expect(page.getByRole("alert")).toBeHidden();
  });

  test("a draft outlasts an expired login", async ({ app, page, context }) => {
    await app.open("Fix login bug");
    await context.clearCookies();
    await app.body.fill("Typed while signed out");
    await expect(app.saveState).toHaveText("Not saved");
    await page.getByRole("link", { name: "Sign in" }).click();
    await app.signIn();
    await expect(app.body).toHaveValue("Typed while signed out");
    await expect(app.note("Fix login bug")).toContainText("Typed while signed out");
  });
});
