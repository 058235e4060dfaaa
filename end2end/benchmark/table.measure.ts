// The longest main-thread task in a table of 10,000 rows and 20 fields, and in a tree of as many notes, and how long a
// paste takes. Release 0.1 has neither.

import { expect, type Page } from "@playwright/test";
import { App } from "../support/app";
import { Grid, importTable } from "../support/table";
import { measure } from "./main-thread";
import { ms, test } from "./programs";

const ROWS = 10_000;
/** Long enough for a save, its patch and the new totals. */
const AFTERMATH = 2_500;
const FIELDS: Record<string, (number: number) => string> = {
  Amount: (number) => String(number + 2),
  Day: (number) => `2027-03-${String((number % 28) + 1).padStart(2, "0")}`,
  Kind: (number) => `kind ${number % 7}`,
  Remark: (number) => `A few words on ${number}`,
  Seen: (number) => (number % 3 ? "yes" : "no"),
};
const names = Object.keys(FIELDS).flatMap((name) => [1, 2, 3, 4].map((copy) => `${name} ${copy}`));
const values = (number: number) => names.map((name, at) => FIELDS[name.split(" ")[0]](number + at));

async function scroll(page: Page, step: number): Promise<void> {
  for (let turn = 0; turn < 60; turn++) {
    await page.mouse.wheel(0, step);
    await page.waitForTimeout(16);
  }
  await page.waitForTimeout(500);
}

test("a large table and a large tree", async ({ servers, browser }) => {
  const [server, app] = [servers.at(-1)!, new App(await browser.newPage({ viewport: { width: 1440, height: 900 } }))];
  const [{ page }, table] = [app, new Grid(app.page)];
  await app.setUp(server.printed);
  const rows = Array.from({ length: ROWS }, (_, number) => [`Row ${number}`, ...values(number)].join(","));
  await app.visit(importTable(server, "Large", [["Title", ...names].join(","), ...rows].join("\n")));
  await table.select("Amount 1", 0);
  await page.waitForTimeout(AFTERMATH);

  await measure(page, "Table: scrolling, 120 px a step", () => scroll(page, 120));
  await measure(page, "Table: jumping, 1,500 px a step", () => scroll(page, 1_500));
  await page.keyboard.press("Control+ArrowUp");
  await page.waitForTimeout(AFTERMATH);
  await measure(page, "Table: typing in five cells, and saving", async (run) => {
    await page.keyboard.type(`7${run}\n`.repeat(5), { delay: 80 });
    await page.waitForTimeout(AFTERMATH);
  });
  const took: number[] = [];
  await measure(page, "Table: pasting 1,000 cells", async (run) => {
    const text = Array.from({ length: 50 }, (_, number) => values(ROWS * (run + 1) + number + run).join("\t")).join(
      "\n",
    );
    const [before] = server.sql("select max(number) from changes");
    const [began, saved] = [performance.now(), page.waitForResponse("**/apply_edit*")];
    await page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.activeElement!.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, text);
    expect((await saved).ok()).toBe(true);
    took.push(performance.now() - began);
    await page.waitForTimeout(AFTERMATH);
    expect(server.sql("select max(number) from changes")).toEqual([String(Number(before) + 1)]);
  });
  console.log(`| Pasting 1,000 cells, until the server has them | ${took.map(ms).join(", ")} |`);

  await app.go("Workspace board");
  await page.getByRole("tree").press("ArrowRight");
  await page.getByRole("treeitem", { name: "Row 0", exact: true }).waitFor();
  await page.keyboard.press("End");
  await page.getByRole("treeitem", { name: /^Show/ }).click();
  await page.waitForTimeout(AFTERMATH);
  await page.mouse.move(100, 500);
  await measure(page, "Tree: scrolling, 120 px a step", () => scroll(page, 120));
  await measure(page, "Tree: jumping, 1,500 px a step", () => scroll(page, 1_500));
  await page.mouse.click(110, 500);
  await app.panel.getByRole("textbox", { name: "Title" }).click();
  await page.waitForTimeout(AFTERMATH);
  await measure(page, "Tree: renaming a note, and saving", async () => {
    await page.keyboard.type(" again", { delay: 80 });
    await page.waitForTimeout(AFTERMATH);
  });
});
