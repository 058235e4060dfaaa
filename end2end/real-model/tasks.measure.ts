import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { App } from "../support/app";

const QUESTIONS = {
  "en-US": "what are my tasks today",
  "pt-BR": "quais são as minhas tarefas de hoje",
  "fr-FR": "quelles sont mes tâches aujourd'hui",
};

test("the tasks question, on the example board and on a real export", async ({ browser, page }, info) => {
  const { SIDELONG_SETUP_URL: address, SIDELONG_SAMPLES: samples } = process.env;
  if (!address || !samples) throw new Error("set SIDELONG_SETUP_URL and SIDELONG_SAMPLES; see docs/measurements.md");
  const admin = new App(page);
  await admin.setUp(address);
  const storageState = await page.context().storageState();

  const measure = async (name: string, pending: number, finished: string) => {
    for (const [locale, question] of Object.entries(QUESTIONS)) {
      const app = new App(await browser.newPage({ locale, storageState }));
      await app.page.goto(page.url());
      await app.ready();
      await app.chat.locator("header .icon-button").first().click();
      const started = Date.now();
      await app.ask(question, 10 * 60_000);
      const seconds = ((Date.now() - started) / 1000).toFixed(1);
      console.log(`\n=== ${name}, ${locale}: ${seconds} s\n${await app.lastTurn.innerText()}`);
      await app.page.screenshot({ path: info.outputPath(`${name}-${locale}.png`) });

      await expect.soft(app.lastTurn.locator(".step code")).toHaveText(["get_board"]);
      await expect.soft(app.lastTurn.locator("summary")).toContainText(new RegExp(`:\\s${pending} .*${finished}`));
      await expect.soft(app.lastTurn.locator(".receipt-column:not(.left-out) a")).toHaveCount(pending);
      await app.page.close();
    }
  };

  await measure("example", 3, "Done");
  await admin.dropFile("board.json", readFileSync(join(samples, "trello/kanban-template.json"), "utf8"));
  await expect(page).toHaveURL(/board\/\w+/);
  await measure("trello", 12, "Done 🎉");
});
