// What happens at a bad moment: a key during an upload, a second click, a lost reply, a panic.

import { readFileSync } from "node:fs";
import { expect, GARDEN, test } from "./support/test";

const PICTURE = [...readFileSync(new URL("../public/icon-192.png", import.meta.url))];

test("a picture enters its note though that was closed during the upload", async ({ app, page, server }) => {
  const pasteAndClose = async () => {
    const release = await app.holdBack("**/api/files?*");
    await app.body.evaluate((body, bytes) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([new Uint8Array(bytes)], "plan.png", { type: "image/png" }));
      body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, PICTURE);
    await expect(app.saveState).toHaveText("Saving…");
    await page.keyboard.press("Escape");
    await expect(app.panel).toBeHidden();
    await app.open("Review PR 42");
    release();
  };
  const body = (title: string) => () => server.sql(`select body from notes where title = '${title}'`).join("\n");

  await app.open("Fix login bug");
  await app.body.fill("Above\nBelow");
  await app.body.press("ArrowUp");
  await app.body.press("End");
  await pasteAndClose();
  await expect.poll(body("Fix login bug")).toMatch(/^Above\n!\[.*\]\(\/files\/\w+\/plan.png\)\nBelow$/);

  await page.keyboard.press("Escape");
  await page.keyboard.press("n");
  await app.body.click();
  await pasteAndClose();
  await expect.poll(body("")).toMatch(/^!\[.*\]\(\/files\/\w+\/plan.png\)$/);
});

test("a double click on a link to a missing note makes one note", async ({ app, page, server }) => {
  await app.open("Fix login bug");
  await app.body.fill("[[Safari notes]]\n\nend");
  await expect(app.saveState).toHaveText("Saved");
  await page.route("**/api/link_target", (route) => setTimeout(() => void route.continue(), 300));
  await app.body.getByRole("link", { name: "Safari notes" }).dblclick();
  await expect(app.panel.getByRole("textbox", { name: "Title" })).toHaveValue("Safari notes");
  await app.comment("From [[fix login bug|the bug]]");
  expect(server.sql("select count(*) from notes where title = 'Safari notes'")).toEqual(["1"]);
  await app.panel.locator(".comments").getByRole("link", { name: "the bug" }).click();
  await expect(app.panel.getByRole("textbox", { name: "Title" })).toHaveValue("Fix login bug");
});

test("the address follows the panel after Back and Forward", async ({ app, page }) => {
  await app.open("Fix login bug");
  await page.goBack();
  await page.goForward();
  await app.panel.getByRole("button", { name: "Close" }).click();
  await expect(page).toHaveURL(/\/board$/);
});

test.describe(() => {
  test.use({ failingRequests: true });

  test("an import whose reply is lost says what really happened", async ({ app, page, server }) => {
    const dialog = page.getByRole("dialog");
    await page.route(
      "**/api/import?answer=progress*",
      async (route) => {
        const multipart = { file: { name: "garden.json", mimeType: "application/json", buffer: Buffer.from(GARDEN) } };
        await page.request.post(route.request().url(), { multipart });
        await route.abort();
      },
      { times: 2 },
    );
    await app.dropFile("garden.json", GARDEN);
    await dialog.getByRole("button", { name: "Import" }).click();
    await expect(dialog).toContainText("may or may not have been imported");
    await app.press("Try again");
    await expect(dialog).toContainText("Imported “Garden”");
    await expect(dialog).toContainText("3 cards");
    expect(server.sql("select count(*) from changes where action = 'import'")).toEqual(["1"]);
  });

  test("Escape closes a preview that failed", async ({ app, page }) => {
    await app.open("Fix login bug");
    const dialog = page.getByRole("dialog");
    const escape = async () => {
      await expect(dialog).toContainText("Nothing was imported");
      await page.keyboard.press("Escape");
      await expect(dialog).toBeHidden();
    };
    await app.dropFile("broken.json", "{", page.locator(".sidebar"));
    await escape();
    // The button that had the focus goes with the preview.
    await page.route("**/api/import?answer=progress*", (route) => route.fulfill({ status: 403, json: "Forbidden" }));
    await app.dropFile("garden.json", GARDEN, page.locator(".sidebar"));
    await dialog.getByRole("button", { name: "Import" }).click();
    await escape();
    await expect(app.panel).toBeVisible();
  });
});

test.describe(() => {
  // The console has the panic.
  test.use({ quietConsole: async ({ context }, use) => use(() => void context) });

  test("after a panic the page says so, loads again and has what was typed", async ({ app, page }) => {
    // In one step, or something else could be drawn first, and the message cover the button.
    const panic = () =>
      page.getByRole("button", { name: "Note options" }).evaluate((button: HTMLElement) => {
        Document.prototype.createElement = Node.prototype.cloneNode = () => {
          throw new Error("broken");
        };
        button.click();
      });
    await app.open("Fix login bug");
    await page.route("**/api/apply_edit*", (route) => route.abort());
    await app.body.fill("Not sent yet");
    // The message goes with the page a moment later, so it is kept for the next.
    await page.evaluate(() => {
      const keep = () => sessionStorage.setItem("said", document.querySelector(".crash")?.textContent ?? "");
      new MutationObserver(keep).observe(document.body, { childList: true });
    });
    const reloaded = page.waitForEvent("load");
    await panic();
    await page.unrouteAll();
    await reloaded;
    expect(await page.evaluate(() => sessionStorage.getItem("said"))).toContain("it is loading again");
    await app.ready();
    await app.expectText("Not sent yet");

    await page.evaluate(() => sessionStorage.setItem("crashed-at", String(Date.now())));
    await app.body.waitFor();
    await panic();
    await page.locator(".crash").getByRole("link", { name: "Reload" }).click();
    await expect(page.locator(".crash")).toBeHidden();
    await expect(app.body).toHaveText("Not sent yet");
  });
});
