import { EMAIL, PASSWORD } from "./support/app";
import { NIGHT, signUp } from "./support/team";
import { expect, test } from "./support/test";

test.use({ failingRequests: true });

test("a person changes their name, language and password, and revokes a login", async ({ app, page, visitor }) => {
  const other = await visitor("/settings");
  await other.signIn();
  await other.ready();
  await app.go("Settings");
  await app.press("Change name");
  await app.answer("Day shift");
  await expect(page.getByRole("main")).toContainText(`Day shift · ${EMAIL}`);
  await page.getByRole("list", { name: "Logins" }).getByRole("button", { name: "Revoke" }).click();
  await expect(other.page.getByRole("alert")).toContainText("You are signed out");

  await app.press("Change password");
  await app.fillIn({ "New password": "another one", "Current password": "a guess" });
  await expect(page.getByRole("alert")).toHaveText("The current password is wrong.");
  await app.fillIn({ "Current password": PASSWORD });
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.getByRole("combobox", { name: "Language" }).selectOption("fr");
  await expect(page.locator("html")).toHaveAttribute("lang", "fr");
  await other.page.reload();
  await other.signIn(EMAIL, "another one");
  await expect(other.page.locator("html")).toHaveAttribute("lang", "fr");
});

test("an admin opens sign-up and resets a password, and the account is deleted", async ({
  app,
  page,
  server,
  visitor,
}) => {
  const night = await visitor("/signup");
  await expect(night.page.getByRole("alert")).toContainText("Sign-up is closed");
  await app.go("Administration");
  await page.getByRole("radio", { name: /^Open/ }).check();
  await app.settled();
  await night.page.reload();
  await signUp(night);
  await night.visit("/admin");
  await expect(night.page.getByRole("main")).toContainText("not allowed");

  await app.reload();
  await app.menu(NIGHT.Email, "Password reset link");
  const returning = await visitor(await app.takeLink("Password reset link"));
  await signUp(returning, { Password: "another one" });
  await expect(night.page.getByRole("alert")).toContainText("You are signed out");

  expect(server.command(["user", "password", NIGHT.Email, "--password-stdin"], "a third one\n").status).toBe(0);
  await returning.page.goto(`${server.url}/settings`);
  await returning.signIn(NIGHT.Email, "a third one");
  await returning.ready();
  await returning.press("Delete account");
  await returning.answer("a third one");
  await expect(returning.page).toHaveURL(/login/);
  expect(server.command(["user", "list"]).output).toBe(`${EMAIL}\tadmin\towner\n`);
});
