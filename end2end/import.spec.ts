import { EMAIL } from "./support/app";
import { expect, GARDEN, GARDEN_PATH, test } from "./support/test";

test("a dropped export opens as a board, and what was skipped is listed", async ({ app, page }) => {
  await app.dropFile("garden.json", GARDEN);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Garden");
  await expect(app.titles("To plant")).toHaveText(["Tomatoes", "Basil"]);
  await expect(page.getByText("Skipped the checklist “Lost list”")).toBeVisible();
  await app.visit("/notes?tag=archived");
  await expect(page.getByRole("list", { name: "Notes" }).getByRole("listitem")).toHaveCount(2);
});

test("the command imports beside a running server, in the zone it is given", async ({ app, page, server }) => {
  const { output } = server.command(["import", GARDEN_PATH, "--user", EMAIL, "--time-zone", "Europe/Istanbul"]);
  expect(output).toContain("Cards: 3. Notes off the board: 2");
  await page.getByRole("link", { name: "Garden" }).click();
  await app.open("Tomatoes");
  await expect(app.panel.getByLabel("Due", { exact: true })).toHaveValue("2026-03-10");
  await app.panel.getByLabel("Due", { exact: true }).fill("2026-04-01");
  await expect(app.note("Tomatoes")).toContainText("Due · 1 Apr");
});

test.describe("a bad file", () => {
  test.use({ failingRequests: true });

  test("changes nothing and says why", async ({ app, page, server }) => {
    await app.dropFile("cut.json", GARDEN.slice(0, 900));
    await expect(page.getByRole("alert")).toContainText("Nothing was imported from cut.json. The file ends too early");
    const refusals = [
      [[import.meta.filename, "--user", EMAIL], "is not JSON"],
      [[GARDEN_PATH, "--user", "nobody@example.com"], "no account for nobody@example.com"],
      [[GARDEN_PATH, "--user", EMAIL, "--time-zone", "Mars"], "not an IANA time zone"],
    ] as const;
    for (const [args, reason] of refusals) {
      const { status, output } = server.command(["import", ...args]);
      expect(status).toBe(1);
      expect(output).toContain(reason);
    }
    await app.go("Notes");
    await expect(page.getByText("4 notes")).toBeVisible();
  });
});
