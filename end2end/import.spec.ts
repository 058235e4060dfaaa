import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { EMAIL, PASSWORD } from "./support/app";
import { expect, GARDEN, GARDEN_PATH, test } from "./support/test";

const DEALS = "Client;Stage;Due;Secret\nMill;Won;03/04/2026;a\nBakery;Open;05/04/2026;b\n";

test("a dropped export is previewed, reported and opened, and comes in only once", async ({ app, page }) => {
  const dialog = page.getByRole("dialog");
  await app.dropFile("garden.json", GARDEN);
  await expect(dialog).toContainText("3 cards");
  await dialog.getByRole("button", { name: "Import" }).click();
  await expect(dialog).toContainText("Imported “Garden”");
  await expect(page.getByText("Skipped the checklist “Lost list”")).toBeVisible();
  await dialog.getByRole("button", { name: "Open" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Garden");
  await expect(app.titles("To plant")).toHaveText(["Tomatoes", "Basil"]);

  await app.dropFile("garden.json", GARDEN);
  await expect(dialog).toContainText("6 notes are here already");
  await expect(dialog.getByRole("button", { name: "Import" })).toBeDisabled();
  await app.visit("/notes?tag=archived");
  await expect(app.note("Pumpkins")).toBeVisible();
  await app.visit("/notes?archived=true");
  await expect(app.note("Mint")).toBeVisible();
});

test("a table's columns are mapped, its dates asked about, and it becomes the workspace board", async ({
  app,
  page,
  server,
}) => {
  server.command(["user", "add", "new@example.com", "--password-stdin"], PASSWORD);
  await page.goto("about:blank");
  await page.context().clearCookies();
  await page.goto(`${server.url}/board`);
  await app.signIn("new@example.com");
  await app.ready();
  const dialog = page.getByRole("dialog");
  await app.dropFile("Deals.csv", DEALS);
  await dialog.getByLabel("Stage").selectOption("status");
  await dialog.getByLabel("Secret").selectOption("skip");
  await dialog.getByLabel("Use it as the workspace board").check();
  await dialog.getByRole("button", { name: "Import" }).click();
  await expect(dialog.getByRole("group", { name: "How should 03/04/2026 in “Due” be read?" })).toBeVisible();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await dialog.getByLabel("Day, then month").check();
  await dialog.getByRole("button", { name: "Import" }).click();
  await expect(app.titles("Won")).toHaveText(["Mill"]);
  await expect(app.note("Mill")).toContainText("Due 3 Apr");
  await expect(app.note("Mill")).not.toContainText("Secret");
  await dialog.getByRole("button", { name: "Undo" }).click();
  await expect(page.locator(".card-title")).toHaveCount(0);
  await expect(page.getByRole("main")).toContainText("In Progress");
});

test("a folder is imported, and what is on screen is exported", async ({ app, page }, info) => {
  const folder = info.outputPath("Vault");
  mkdirSync(join(folder, "Trips"), { recursive: true });
  writeFileSync(join(folder, "Trips/Kyoto.md"), "---\ntags: [travel]\n---\n=Temples ![[plan.txt]]");
  writeFileSync(join(folder, "plan.txt"), "Monday");
  await app.more();
  await app.press("Import and export");
  await page.getByLabel("Choose a folder").setInputFiles(folder);
  await expect(page.getByRole("dialog")).toContainText("1 attachment");
  await page.getByRole("dialog").getByRole("button", { name: "Import" }).click();
  await expect(page.getByRole("dialog")).toContainText("Imported “Vault”");

  await app.visit("/notes?tag=travel");
  const download = async (item: string) => {
    await page.getByRole("button", { name: "Export", exact: true }).click();
    const [file] = await Promise.all([page.waitForEvent("download"), app.choose(item)]);
    return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
  };
  const sheet = await download("This view");
  expect(sheet.name).toBe("Personal.csv");
  expect(sheet.text.trim().split("\r\n").slice(1)).toEqual([
    expect.stringMatching(/^"Kyoto","","travel","Trips",.*"'=Temples/),
  ]);
  expect((await download("Export all notes")).text).toMatch(/Attachments\/plan\.txt.*Trips\/Kyoto\.md/s);
});

test("the command imports beside a running server, in the zone it is given", async ({ app, page, server }) => {
  const run = (...more: string[]) => server.command(["import", GARDEN_PATH, "--user", EMAIL, ...more]).output;
  expect(run("--dry-run")).toContain("Nothing was stored");
  expect(run("--time-zone", "Europe/Istanbul")).toMatch(/Cards: 3. Notes off the board: 1.*Archived cards: 1/s);
  await page.getByRole("link", { name: "Garden" }).click();
  await app.open("Tomatoes");
  await expect(app.panel.getByLabel("Due", { exact: true })).toHaveValue("2026-03-10");
  await app.panel.getByLabel("Due", { exact: true }).fill("2026-04-01");
  await expect(app.note("Tomatoes")).toContainText("Due 1 Apr");
});

test.describe("a bad file", () => {
  test.use({ failingRequests: true });

  test("changes nothing and says why", async ({ app, page, server }, info) => {
    await app.dropFile("cut.json", GARDEN.slice(0, 900));
    await expect(page.getByRole("alert")).toContainText("Nothing was imported from cut.json. The file ends too early");
    writeFileSync(info.outputPath("deals.csv"), DEALS);
    const refusals = [
      [[import.meta.filename, "--user", EMAIL], "is none of these"],
      [[info.outputPath("deals.csv"), "--user", EMAIL], "--date-order dmy"],
      [[GARDEN_PATH, "--user", EMAIL, "--as-workspace-board"], "only while that has no cards"],
      [[GARDEN_PATH, "--user", "nobody@example.com"], "no account for nobody@example.com"],
      [[GARDEN_PATH, "--user", EMAIL, "--time-zone", "Mars"], "not an IANA time zone"],
    ] as const;
    for (const [args, reason] of refusals) {
      const { status, output } = server.command(["import", ...args]);
      expect(status).toBe(1);
      expect(output).toContain(reason);
    }

    // The part that arrives would be a whole table.
    const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
    const headers = { cookie, origin: server.url, "content-length": "1000" };
    const cut = request(`${server.url}/api/import?name=a.csv`, { method: "POST", headers });
    cut.write("Title\nHalf\n", () => cut.socket?.end());
    await new Promise((ended) => cut.on("error", ended).on("response", ended));
    await app.visit("/notes?cards=true");
    await expect(page.getByText("4 notes")).toBeVisible();
  });
});
