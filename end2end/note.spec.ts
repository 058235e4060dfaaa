import { createHash, randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/test";

test("a link has a backlink, survives a rename, and creates the note that it names", async ({ app, page }) => {
  await app.open("Fix login bug");
  await app.body.fill("After [[review pr 42]], see [[Later]].");
  await app.expectText("After [[review pr 42]], see [[Later]].");
  await app.open("Write release notes");
  await page.keyboard.press("Escape");
  await app.open("Review PR 42");
  await app.panel.getByLabel("Title").fill("Review PR 43");
  await expect(app.note("Fix login bug")).toContainText("Review PR 43");
  await app.panel.getByRole("region", { name: "Linked from" }).getByRole("link", { name: "Fix login bug" }).click();
  await app.expectText("After [[Review PR 43]], see [[Later]].");
  await app.body.getByRole("link", { name: "Later" }).click();
  await expect(app.panel.getByLabel("Title")).toHaveValue("Later");
  await expect(app.panel.getByRole("region", { name: "Linked from" })).toContainText("Fix login bug");
});

test("history shows what a version changed, and restores it", async ({ app, page }) => {
  await app.open("Fix login bug");
  await app.body.fill("Meet on Monday at nine");
  await app.expectText("Meet on Monday at nine");
  const other = await app.anotherTab();
  await other.body.clear();
  await other.expectText("");
  await app.panel.getByRole("button", { name: "Version history" }).click();
  await expect(page.getByRole("deletion")).toContainText("Meet on Monday at nine");
  await page.getByRole("list", { name: "Versions" }).getByRole("button").nth(1).click();
  await expect(page.getByRole("insertion")).toContainText("Meet on Monday at nine");
  await page.getByRole("button", { name: "Restore this version" }).click();
  await expect(app.body).toHaveText("Meet on Monday at nine");
  await expect(other.body).toHaveText("Meet on Monday at nine");
});

test("the panel resizes, and opens to a full page that a reload keeps", async ({ app, page }) => {
  await app.open("Fix login bug");
  const width = async () => (await app.panel.boundingBox())!.width;
  const before = await width();
  const edge = (await app.panel.getByRole("separator").boundingBox())!;
  await app.panel.getByRole("separator").hover();
  await page.mouse.down();
  await page.mouse.move(edge.x - 100, 300);
  await page.mouse.up();
  await app.reload();
  await expect.poll(width).toBeGreaterThan(before + 90);
  await app.panel.getByRole("link", { name: "Open as a full page" }).click();
  await expect(page).toHaveURL(/full=1/);
  await app.reload();
  await expect(page.getByRole("main")).toBeHidden();
  await expect(app.chips).toHaveText(["This note"]);
  await page.keyboard.press("Escape");
  await expect(app.note("Fix login bug")).toBeVisible();
});

test("a file of 100 MB comes back whole, and one byte more is refused", async ({ app, page, server }) => {
  const attach = async (name: string, bytes: Buffer) => {
    writeFileSync(join(server.dataDir, name), bytes);
    const chooser = page.waitForEvent("filechooser");
    await app.panel.getByRole("button", { name: "Attach a file" }).click();
    await (await chooser).setFiles(join(server.dataDir, name));
  };
  const digest = (bytes: Buffer) => createHash("sha256").update(bytes).digest("hex");
  const bytes = randomBytes((100 << 20) + 1);
  await app.open("Fix login bug");
  await attach("over.bin", bytes);
  await expect(page.getByRole("alert")).toContainText("over.bin was not attached. That is over the limit of 100 MB.");
  await attach("données (1).bin", bytes.subarray(1));
  const downloading = page.waitForEvent("download", { timeout: 60_000 });
  await app.panel.getByRole("region", { name: "Files" }).getByRole("link").click({ timeout: 60_000 });
  const download = await downloading;
  expect(download.suggestedFilename()).toBe("données (1).bin");
  expect(digest(readFileSync(await download.path()))).toBe(digest(bytes.subarray(1)));
});

test("a dropped page or drawing is attached, and never served as one", async ({ app, page, request }) => {
  await app.open("Fix login bug");
  await app.dropFile("page.html", "<script>document.title = 'ran'</script>", app.body);
  await app.dropFile("drawing.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>", app.panel.getByLabel("Title"));
  const links = app.panel.getByRole("region", { name: "Files" }).getByRole("link");
  await expect(links).toHaveCount(2);
  for (const link of await links.all()) {
    const url = new URL((await link.getAttribute("href"))!, page.url()).href;
    expect((await page.request.get(url)).headers()).toMatchObject({
      "content-type": "application/octet-stream",
      "content-disposition": expect.stringMatching(/^attachment;/),
      "content-security-policy": expect.stringContaining("sandbox"),
      "x-content-type-options": "nosniff",
    });
    expect((await request.get(url)).status()).toBe(401);
  }
  await expect(page.getByRole("alert")).toHaveCount(0);
});
