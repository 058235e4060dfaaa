// The README's pictures. The answers in them are those of the model that the SIDELONG_LLM_ settings name.

import type { Page } from "@playwright/test";
import { showcase } from "../support/showcase";
import { expect, test } from "../support/test";

test.use({ withModel: false, viewport: { width: 1360, height: 780 }, contextOptions: { reducedMotion: "reduce" } });

test.setTimeout(600_000);

const QUESTION = "what are my tasks today";

test.beforeEach(async ({ app, server }) => {
  const model = Object.entries(process.env).filter(([name]) => name.startsWith("SIDELONG_LLM_"));
  Object.assign(server.settings, Object.fromEntries(model));
  await app.page.goto("about:blank");
  await server.stop();
  await server.start();
  await app.visit(`${server.url}/board`);
});

async function shoot(page: Page, name: string): Promise<void> {
  await page.mouse.move(0, 0);
  await page.screenshot({ path: new URL(`../../docs/screenshots/${name}.png`, import.meta.url).pathname });
}

test("on a desk", async ({ app, page, server }) => {
  await showcase(app, server);
  await app.ask(QUESTION, 300_000);
  await expect(app.lastTurn).toContainText("6 pending");
  await shoot(page, "board");

  await page.emulateMedia({ colorScheme: "dark" });
  await app.visit("/notes?layout=table");
  await app.chat.getByRole("button", { name: "Hide the assistant" }).click();
  await app.open("Opening day");
  await expect(app.body.getByRole("table")).toBeVisible();
  await shoot(page, "note");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true });

  test("the chat is a sheet", async ({ app, page, server }) => {
    await showcase(app, server);
    await page.getByRole("button", { name: "Ask" }).tap();
    await app.ask(QUESTION, 300_000);
    await expect(app.lastTurn).toContainText("6 pending");
    await shoot(page, "phone");
  });
});
