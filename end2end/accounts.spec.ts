import { existsSync } from "node:fs";
import { join } from "node:path";
import { App, PASSWORD } from "./support/app";
import { expect, test } from "./support/test";

test.use({ failingRequests: true });

test("the set-up code works once, and signing in returns to the page that was asked for", async ({
  app,
  page,
  server,
}) => {
  await app.go("Settings");
  await expect(page.getByText("Admin", { exact: true })).toBeVisible();
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page).toHaveURL(/login/);
  await page.goto(server.printed);
  await page.getByLabel("Email").fill("second@example.com");
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Create account" }).click();
  await expect(page.getByRole("alert")).toContainText("has been used");

  await page.goto(`${server.url}/notes?q=review`);
  await app.signIn(undefined, "not the password");
  await expect(page.getByRole("alert")).toHaveText("The email address or the password is wrong.");
  await app.signIn();
  await expect(app.chips).toHaveText(["List view", "Search: “review”"]);
});

test("an account added by command has its own empty workspace", async ({ app, page, server, context }) => {
  await app.open("Fix login bug");
  const privateNote = page.url();
  await page.goto("about:blank");
  await server.stop();
  expect(server.command(["user", "add", "new@example.com", "--password-stdin"], `${PASSWORD}\r\n`).status).toBe(0);
  expect(existsSync(join(server.dataDir, "postgres/postmaster.pid"))).toBe(false);
  await server.start();

  await context.clearCookies();
  await page.goto(privateNote);
  await app.signIn("new@example.com");
  await expect(app.panel).toContainText("This does not exist");
  await expect(page.getByRole("main").getByRole("heading", { level: 2 })).toHaveText(["To Do", "In Progress", "Done"]);
  await expect(page.locator(".card")).toHaveCount(0);
});

test("writes need a login and our own origin", async ({ app, page, server, request }) => {
  const sent = page.waitForRequest("**/api/apply_edit*");
  await app.addCard("Done", "Mine");
  const [url, data] = [(await sent).url(), (await sent).postData()];
  const headers = { "content-type": "application/json" };
  expect((await request.post(url, { data, headers })).status()).toBe(401);
  expect((await request.post(`${server.url}/api/import?name=a&time_zone=UTC`)).status()).toBe(401);
  const foreign = { ...headers, origin: "http://elsewhere.example" };
  expect((await page.request.post(url, { data, headers: foreign })).status()).toBe(403);
  expect((await page.request.post(url, { data, headers })).status()).toBe(200);
  await app.reload();
  await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap", "Mine"]);
  expect((await request.get(`${server.url}/healthz`)).status()).toBe(200);
  expect((await page.request.get(`${server.url}/nowhere`)).status()).toBe(404);
});

test("the eighth tab still loads and saves", async ({ app, page, context }) => {
  let tab = app;
  for (let count = 2; count <= 8; count++) {
    tab = new App(await context.newPage());
    await tab.page.goto(page.url());
    await tab.ready();
  }
  await tab.addCard("Done", "From the eighth");
  await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap", "From the eighth"]);
});

for (const [locale, chip, heading] of [
  ["pt-BR", "Visão de quadro", "Quadro principal"],
  ["fr-CA", "Vue tableau", "Tableau principal"],
]) {
  test.describe(locale, () => {
    test.use({ locale });

    test("the interface follows the browser's language", async ({ app, page }) => {
      await app.reload();
      await expect(page.getByRole("heading", { level: 1 })).toHaveText(heading);
      await expect(app.chat.getByRole("listitem")).toHaveText([chip]);
    });
  });
}
