import { type App, EMAIL } from "./support/app";
import { IdentityProvider } from "./support/identity";
import { invite, NIGHT } from "./support/team";
import { expect, test } from "./support/test";

test.use({ failingRequests: true });

test("signing on through an OpenID provider", async ({ app, server, visitor }) => {
  const provider = new IdentityProvider();
  await provider.serve(server);
  const signOn = async (email: string | undefined, address: string): Promise<App> => {
    provider.signedIn = email;
    const person = await visitor(address);
    await person.page.getByRole("link", { name: "Continue with Staff login" }).click();
    return person;
  };

  const refusal = async () => (await signOn(EMAIL, "/login")).page.getByRole("alert");
  provider.isVerified = false;
  await expect(await refusal()).toContainText("does not say that the address is verified");
  provider.isVerified = true;
  provider.claims = { aud: ["sidelong", "project"], azp: "another" };
  await expect(await refusal()).toContainText("was not valid");
  provider.claims = { aud: ["sidelong", "project"], azp: "sidelong" };

  const owner = await signOn(EMAIL, "/notes?q=review");
  await expect(owner.chips).toHaveText(["List view", "Search: “review”"]);
  await expect((await signOn(undefined, "/login")).page.getByRole("alert")).toContainText("cancelled");
  await expect((await signOn(NIGHT.Email, "/login")).page.getByRole("alert")).toContainText("Sign-up is closed");
  const night = await signOn(NIGHT.Email, await invite(app, "an editor"));
  await expect(night.titles("In Progress")).toHaveText(["Review PR 42"]);
  await night.visit("/settings");
  await expect(night.page.getByRole("main")).toContainText(`Night shift · ${NIGHT.Email}`);

  const elsewhere = await visitor("/sso/callback?code=any&state=any");
  await expect(elsewhere.page.getByRole("alert")).toContainText("another browser");
  // It may still be fetching its code.
  await elsewhere.page.close();
  await server.stop();
  server.settings.SIDELONG_OIDC_ISSUER += "/";
  await server.start();
  await expect(await refusal()).toContainText("calls itself by another address");
  provider.stop();
  await expect(await refusal()).toContainText("could not be reached");
});

test.describe("in French", () => {
  test.use({ locale: "fr-FR" });

  test("an account that a provider makes starts in the browser's language", async ({ app, server, visitor }) => {
    await app.ready();
    const provider = new IdentityProvider();
    await provider.serve(server);
    server.sql("update admissions set sign_up = 'provider'");
    provider.signedIn = NIGHT.Email;
    const { page } = await visitor("/login");
    await page.getByRole("link", { name: /Staff login/ }).click();
    await expect(page.getByRole("region", { name: "À faire", exact: true })).toBeVisible();
    provider.stop();
  });
});
