// The longest main-thread task, in milliseconds, while working on a large board and a large note. While a task is
// measured, nothing here searches the page: that would be a long task of its own.

import { expect, type Page } from "@playwright/test";
import { App } from "../support/app";
import type { Server } from "../support/server";
import { type Card, importBoard, numbered } from "../support/trello";
import { measure } from "./main-thread";
import { BASELINE, test } from "./programs";

const SECTION = `## A heading\n\nA paragraph with **bold** words, \`code\` and a [[Link]]. ${"It goes on. ".repeat(30)}

- [ ] Something to do\n- [x] Something done\n\n| A | B |\n| --- | --- |\n| 1 | 2 |\n\n\`\`\`js\nlet x = 1;\n\`\`\`\n\n`;
const TYPED = "The quick brown fox jumps over the lazy dog, and takes **a rest**.\n";
/** Long enough for a save, and for the load that follows it. */
const AFTERMATH = 2_500;

function card(number: number): Card {
  return {
    name: `Card ${number}, with a title of ordinary length`,
    desc: "A line or two about it, which its face shows.\n- [x] One\n- [ ] Two",
    due: number % 3 === 0 ? "2026-03-09T12:00:00Z" : undefined,
    labels: [
      { name: `area ${number % 7}`, color: "blue" },
      { name: `kind ${number % 4}`, color: "green" },
    ],
  };
}

/** Runs `work` on each program, and gives it a name for its rows. */
function compare(title: string, work: (name: string, app: App, server: Server) => Promise<void>): void {
  test(title, async ({ servers, browser }) => {
    for (const server of servers) {
      const app = new App(await browser.newPage({ viewport: { width: 1440, height: 900 } }));
      await app.setUp(server.printed);
      await work(`${title}, ${server.program === BASELINE ? "0.1.0" : "now"}`, app, server);
      await app.page.close();
    }
  });
}

async function scroll(page: Page, distance: number): Promise<void> {
  for (let step = 0; step < 40; step++) {
    await page.mouse.wheel(0, distance / 40);
    await page.waitForTimeout(16);
  }
}

for (const [title, lengths] of [
  ["1,000 cards in five columns", [200, 200, 200, 200, 200]],
  ["1,000 cards in one column", [1000, 0]],
] as const) {
  compare(title, async (name, app, server) => {
    const { page } = app;
    const columns = Object.fromEntries(lengths.map((length, index) => [`Step ${index}`, numbered(length, card)]));
    await app.visit(importBoard(server, name, columns));
    const [from, to] = [(await app.column("Step 0").boundingBox())!, (await app.column("Step 1").boundingBox())!];
    await page.waitForTimeout(AFTERMATH);

    await measure(page, `${name}: scrolling`, async () => {
      await page.mouse.move(from.x + 100, from.y + 100);
      await scroll(page, 16_000);
      await scroll(page, -16_000);
    });
    await measure(page, `${name}: dragging and dropping`, async () => {
      await page.mouse.move(from.x + 60, from.y + 70);
      await page.mouse.down();
      await page.mouse.move(from.x + 100, 600, { steps: 30 });
      await page.mouse.move(to.x + 100, to.y + 50, { steps: 30 });
      await page.mouse.up();
      await page.waitForTimeout(AFTERMATH);
    });
    const cards = "select count(*) from notes join columns c on c.id = column_id where c.name = 'Step 1'";
    expect(server.sql(cards)).toEqual([String(lengths[1] + 3)]);
  });
}

for (const [title, bytes] of [
  ["A 1 KB note", 1 << 10],
  ["A 1 MB note", 1 << 20],
] as const) {
  compare(title, async (name, app, server) => {
    const { page } = app;
    const desc = SECTION.repeat(Math.ceil(bytes / SECTION.length));
    await app.visit(importBoard(server, name, { Notes: [{ name: "Long", desc }] }));
    await app.open("Long");
    const type = async () => {
      await page.keyboard.type(TYPED, { delay: 60 });
      await page.waitForTimeout(AFTERMATH);
    };
    for (const [place, share] of Object.entries({ start: 0, middle: 0.5, end: 1 })) {
      await page.locator(".panel-body").evaluate((body, share) => body.scrollTo(0, body.scrollHeight * share), share);
      await page.waitForTimeout(AFTERMATH);
      const lines = app.body.locator(".cm-line", { hasText: "It goes on." });
      await lines.nth(Math.floor(((await lines.count()) - 1) * share)).click();
      await page.waitForTimeout(AFTERMATH);
      await measure(page, `${name}: typing at the ${place}, and saving`, type);
      await expect(app.body).toContainText("The quick brown fox");
      await app.settled();
    }
  });
}
