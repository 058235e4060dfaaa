import { expect, test } from "./support/test";

test.use({ locale: "fr-FR", colorScheme: "dark" });

test("an import names its due dates in that language", async ({ app, page, server }) => {
  await app.ready();
  await page.locator(".first-steps button").last().click();
  await expect(app.note("Commander la farine")).toBeVisible();
  expect(server.sql("select name from properties where kind = 'date'")).toEqual(["Échéance"]);
});

test("the browser picks the language and the theme, until the settings do", async ({ app, page }) => {
  await app.go("Réglages");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await page.getByLabel("Thème").selectOption("Clair");
  await page.getByRole("combobox", { name: "Langue" }).selectOption("Português (Brasil)");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Configurações");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "light");

  await app.visit("/board");
  await expect(page.locator(".sidebar")).toContainText("Personnel");
  await expect(app.titles("À faire")).toHaveText(["Corriger le bug de connexion", "Rédiger les notes de version"]);
  await app.note("Corriger le bug de connexion").click();
  await expect(app.page.locator(".cm-content")).toHaveAccessibleName("Texto");
  await page.getByRole("button", { name: "Criar um quadro" }).click();
  const columns = page.getByRole("main").getByRole("heading", { level: 2 });
  await expect(columns).toHaveText(["A fazer", "Em andamento", "Concluído"]);
  await expect(columns.last()).toHaveClass(/finished/);

  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("idioma automatico\n");
  await expect(page.locator("html")).toHaveAttribute("lang", "fr");
});
