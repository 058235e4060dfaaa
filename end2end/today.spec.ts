// Quick add, Today, repeats, the calendar, daily notes and templates.

import type { Locator, Page } from "@playwright/test";
import type { App } from "./support/app";
import { look } from "./support/axe";
import { expect, test } from "./support/test";

/** Where midnight is hours away, and no clock is ever put forward. */
const timezoneId = new Date().getUTCHours() < 12 ? "Asia/Tokyo" : "America/Panama";

test.use({ timezoneId, contextOptions: { reducedMotion: "reduce" } });

const day = (ahead: number): string =>
  new Intl.DateTimeFormat("sv", { timeZone: timezoneId }).format(Date.now() + ahead * 86_400_000);
const cell = (page: Page, ahead: number): Locator => page.locator(`[data-day="${day(ahead)}"]`);
const listed = (app: App, name: string): Locator => app.column(name).locator("strong");

async function quickAdd(app: App, ...lines: string[]): Promise<void> {
  for (const line of lines) {
    await app.page.keyboard.press("q");
    await app.answer(line);
  }
  await app.settled();
}

test("a line is understood as it is typed, a click takes words back, and one undo takes it all", async ({
  app,
  page,
}) => {
  const marks = page.getByRole("group", { name: "Understood" }).getByRole("button");
  await app.column("To Do").getByRole("textbox").fill("Ship billing tomorrow 3pm @me #frontend p1 every 2 weeks");
  await expect(marks).toHaveText(["Tomorrow", "15:00", "owner", "frontend", "Urgent", "Every 2 weeks"]);
  await marks.getByText("frontend").click();
  await page.keyboard.press("Enter");
  await app.settled();
  await app.reload();
  await expect(app.titles("To Do").last()).toHaveText("Ship billing #frontend");
  await expect(app.note("Ship billing")).toContainText(/Tomorrow 15:00.*Urgent.*Repeat/);

  await quickAdd(app, "Second try today p2");
  await page.keyboard.press("Control+z");
  await expect(app.note("Second try")).toHaveCount(0);
});

test("a table's new row and the command menu understand a line too", async ({ app, page }) => {
  await page.keyboard.press("Control+k");
  await page.getByRole("dialog").getByRole("combobox").fill("Call the bank tomorrow p1");
  await page.getByRole("option", { name: /Add the card “Call the bank”/ }).click();
  await expect(app.note("Call the bank")).toContainText(/Tomorrow.*Urgent/);
  await app.settled();

  await app.visit("/board?layout=table");
  await page.locator("tr.new button").click();
  await page.keyboard.type("Order flour today #shop");
  await expect(page.getByRole("group", { name: "Understood" }).getByRole("button")).toHaveText(["Today", "shop"]);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("row", { name: /Order flour/ })).toContainText(/Today/);
});

test("Today has every board's cards, which are ticked off, put off and looked back on", async ({ app, page }, info) => {
  await quickAdd(
    app,
    `Pay the rent ${day(-2)} p1`,
    "Water the plants every day",
    "Call the bank today 4pm @me",
    "Order flour in 3 days #shop",
    "Far off in 3 weeks",
  );
  await app.go("Today");
  await expect(listed(app, "Overdue")).toHaveText(["Pay the rent"]);
  await expect(listed(app, "Due today")).toHaveText(["Call the bank", "Water the plants"]);
  await expect(listed(app, "In progress")).toHaveText(["Review PR 42"]);
  await expect(app.chips).toHaveText(["Today"]);
  await look(page, info, "today");

  await page.getByRole("checkbox", { name: "Finished: Water the plants" }).click();
  await expect(listed(app, "Coming up")).toHaveText(["Water the plants", "Order flour"]);
  await page.keyboard.press("Control+z");
  await expect(listed(app, "Coming up")).toHaveText(["Order flour"]);
  await app.note("Pay the rent").focus();
  await page.keyboard.press("x");
  await expect(app.note("Call the bank")).toBeFocused();
  await page.keyboard.press("t");
  await expect(app.column("Coming up")).toContainText(/Call the bank.*Tomorrow 16:00/);
  await app.settled();
  await app.reload();
  await page.getByText("The past week").click();
  await expect(listed(app, "Slipped")).toHaveText(["Pay the rent"]);
});

test("a calendar draws later repeats, and takes drags, keys and new cards", async ({ app, page }, info) => {
  await quickAdd(app, "Stand-up every 2 days 9:30", "Dentist today 4pm");
  await app.press("Display");
  await app.choose("Calendar");
  await expect(app.chips).toHaveText(["Board view", "Calendar"]);
  await expect(cell(page, 0).getByRole("link")).toHaveText([/09:30\s*Stand-up/, /16:00\s*Dentist/]);
  await app.note("Fix login bug").dragTo(cell(page, 0));
  await expect(cell(page, 0).getByRole("link")).toHaveCount(3);
  await look(page, info, "month");

  await app.press("Agenda");
  await expect(cell(page, 2).locator(".later")).toHaveText(/Stand-up/);
  await cell(page, 0)
    .getByRole("link", { name: /Dentist/ })
    .press("Shift+ArrowDown");
  await expect(cell(page, 7).getByRole("link")).toHaveText(/16:00\s*Dentist/);
  await expect(cell(page, 7).getByRole("link")).toBeFocused();
  await cell(page, 7)
    .getByRole("button", { name: /^Add on/ })
    .click();
  await app.answer("Pharmacy");
  await app.settled();
  await app.reload();
  await expect(cell(page, 7).getByRole("link")).toHaveText(["Pharmacy", /Dentist/]);
  await look(page, info, "agenda");
});

test("a repeat and a reminder are set in the panel, and a rule that is none is named", async ({ app, page }, info) => {
  await quickAdd(app, "Payroll tomorrow");
  await app.open("Payroll");
  const row = (name: string) => app.panel.getByRole("group", { name }).getByRole("button");
  await app.press("Add a time");
  await app.answer("08:15");
  await row("Reminder").click();
  await app.choose("1 hour before");
  await row("Repeat").click();
  await app.choose("Another way…");
  await app.answer("every last friday of the month");
  await app.settled();
  await expect(row("Repeat")).toHaveText("Every month, on the last Friday");
  await expect(app.note("Payroll")).toContainText(/08:15.*Repeat.*Reminder/);
  await look(page, info, "panel");
});

test("the daily note is on one key, and a board's template fills its new cards", async ({ app, page }) => {
  const title = app.panel.getByRole("textbox", { name: "Title" });
  await page.keyboard.press("w");
  await expect(title).toHaveValue(day(0));
  await app.body.fill("Steps for {{title}}");
  await app.press("Previous daily note");
  await expect(title).toHaveValue(day(-1));
  await app.press("Next daily note");
  await expect(app.body).toHaveText("Steps for {{title}}");
  await expect(app.saveState).toHaveText("Saved");

  await app.press("Note options");
  await app.choose("Make it a template");
  await page.keyboard.press("Escape");
  await app.press("Display");
  await app.choose("Template for new ones…", day(0));
  await app.addCard("To Do", "Crash");
  await app.open("Crash");
  await expect(app.body).toHaveText("Steps for Crash");
});
