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

test("a new note is written and found", async ({ app, page }) => {
  await app.go("Notes");
  await page.getByRole("button", { name: "New note" }).click();
  await expect(app.panel.getByLabel("Title")).toBeFocused();
  await page.keyboard.type("Crème brûlée\n- [x] **100%25** sugar");
  await app.expectText("- [x] **100%25** sugar");
  await expect(app.note("Crème brûlée")).toContainText("1/1");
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
  await expect(app.body.locator(".cm-placeholder")).toBeVisible();
  await app.expectText("");
  await expect(app.note("Fix login bug")).toContainText("Belongs to the first");
  await page.unrouteAll({ behavior: "wait" });
});

test("a body over 5 MB is refused with the reason, and stays in the editor", async ({ app, page }) => {
  await app.open("Fix login bug");
  await app.body.fill("Start ");
  await app.expectText("Start ");
  await app.paste(`${"word ".repeat(19)}word\n`.repeat(52_500) + "The end");
  await expect(app.saveState).toHaveText("Not saved · 1 refused");
  await expect(app.panel).toContainText("This note is over the limit of 5 MB");
  await app.open("Write release notes");
  await app.open("Fix login bug");
  await app.body.press("ControlOrMeta+End");
  await expect(app.body).toContainText("The end");
  await app.expectText("Start ");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("Short");
  await expect(app.saveState).toHaveText("Saved");
});

test.describe("when requests fail", () => {
  test.use({ failingRequests: true });
  // As behind a proxy that passes no WebSockets, so that texts are saved whole.
  test.beforeEach(async ({ page, app }) => {
    await page.routeWebSocket("**/api/text*", (socket) => socket.close());
    await app.reload();
  });

  test("two browsers that write in the same place keep both texts", async ({ app, page, anotherBrowser }) => {
    await app.open("Fix login bug");
    const other = await anotherBrowser(app);
    await page.route("**/api/apply_edit*", (route) => route.abort());
    await app.body.fill("Mine");
    await other.body.fill("Theirs");
    await expect(other.saveState).toHaveText("Saved");
    await page.unrouteAll();
    await expect(app.panel.getByRole("alert")).toContainText("Theirs");
    await app.panel.getByRole("button", { name: "Keep both" }).click();
    await other.expectText("Mine\n\n---\n\nTheirs");
    await expect(other.body).toContainText("Mine");
  });

  test("two browsers that edit different words are merged, through a reload too", async ({
    app,
    page,
    anotherBrowser,
  }) => {
    await app.open("Fix login bug");
    await app.body.fill("One cat. Two dogs.");
    await app.expectText("One cat. Two dogs.");
    const other = await anotherBrowser(app);
    await page.route("**/api/apply_edit*", (route) => route.abort());
    await app.body.fill("One lion. Two dogs.");
    await other.body.fill("One cat. Two wolves.");
    await other.expectText("One cat. Two wolves.");
    await app.reload();
    await expect(app.saveState).toHaveText("Not saved · 1 waiting");
    await page.unrouteAll();
    for (const tab of [app, other]) await expect(tab.body).toHaveText("One lion. Two wolves.");
    await expect(app.panel.getByRole("alert")).toBeHidden();
  });

  test("typing in a note that is deleted meanwhile becomes a new note", async ({ app, page, anotherBrowser }) => {
    const other = await anotherBrowser(app);
    await app.open("Fix login bug");
    await page.route("**/api/apply_edit*", (route) => route.abort());
    await app.body.fill("Worth keeping");
    await other.menu("Fix login bug", "Move to trash");
    await other.go("Trash");
    await other.page.getByRole("button", { name: "Empty trash" }).click();
    await other.page.getByRole("dialog").getByRole("button", { name: "Empty trash" }).click();
    await other.settled();
    await page.unrouteAll();
    await expect(page.getByText("your text is now a new note")).toBeVisible();
    await app.expectText("Worth keeping");
  });

  test("the editor is fetched only for a note, and until it comes a plain field saves", async ({ app, page }) => {
    const fetched = () => performance.getEntriesByType("resource").filter(({ name }) => name.includes("/editor/"));
    expect(await page.evaluate(fetched)).toEqual([]);
    await page.route("**/editor/main.js*", (route) => route.abort());
    await app.note("Fix login bug").click();
    await app.panel.getByRole("textbox", { name: "Text" }).fill("Plain");
    await app.expectText("Plain");
    await page.unrouteAll();
    await expect(app.body).toBeFocused();
    await page.keyboard.type(" and rich");
    await app.expectText("Plain and rich");
  });

  test("a save whose answer is lost is no conflict", async ({ app, page }) => {
    await app.open("Fix login bug");
    await page.route("**/api/apply_edit*", (route) => route.fetch().then(() => route.abort()));
    await app.body.fill("One");
    await expect(app.saveState).toHaveText("Not saved · 1 waiting");
    await app.body.fill("One, two");
    await page.unrouteAll({ behavior: "wait" });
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
    await expect(app.saveState).toHaveText("Not saved · 1 waiting");
    await server.start();
    await expect(app.saveState).toHaveText("Saved");
    await expect(elsewhere.note("Fix login bug")).toContainText("Typed while it was down", { timeout: 30_000 });
    await elsewhere.page.close();
  });

  test("cards added while the server is away arrive in order, after a reload too", async ({ app, page }) => {
    await page.route("**/api/apply_edit*", (route) => route.abort());
    await app.addCard("Done", "- One\n- [ ] Two");
    await app.addCard("Done", "Three");
    await expect(app.saveState).toHaveText("Not saved · 3 waiting");
    await app.settled();
    await app.reload();
    await page.unrouteAll();
    await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap", "One", "Two", "Three"]);
    await expect(app.saveState).toHaveText("Saved");
  });

  test("a draft outlasts an expired login", async ({ app, page, context }) => {
    await app.open("Fix login bug");
    await context.clearCookies();
    await app.body.fill("Typed while signed out");
    await expect(app.saveState).toHaveText("Not saved · 1 waiting");
    await page.getByRole("link", { name: "Sign in" }).click();
    await app.signIn();
    await expect(app.body).toHaveText("Typed while signed out");
    await expect(app.note("Fix login bug")).toContainText("Typed while signed out");
  });
});
