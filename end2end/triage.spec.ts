import { makeToken, Mcp } from "./support/mcp";
import { invite, signUp } from "./support/team";
import { expect, test } from "./support/test";

/** Where midnight is hours away, and no clock is ever put forward. */
const timezoneId = new Date().getUTCHours() < 12 ? "Asia/Tokyo" : "America/Panama";

test.use({ timezoneId });

test("30 cards get an owner, a date and a priority with seven keys each", async ({ app, page, server }) => {
  const mcp = await Mcp.connect(server, makeToken(server));
  const titles = Array.from({ length: 30 }, (_, number) => `Job ${number}`);
  await mcp.call("trash_notes", { where: { board: "workspace" } });
  await mcp.call("create_notes", { notes: titles.map((title) => ({ title, column: "To Do" })) });
  await app.reload();
  await app.note("Job 0").focus();
  for (const [number, title] of titles.entries()) {
    await expect(app.note(title).first()).toBeFocused();
    for (const key of ["i", "1", "d", "2", "p", String((number % 4) + 1), "ArrowDown"]) await page.keyboard.press(key);
  }
  await app.settled();
  const properties = [
    { name: "Due", op: "is", value: "tomorrow" },
    { name: "Priority", op: "is_set" },
  ];
  expect(await mcp.call("list_notes", { assignee: "me", properties, time_zone: timezoneId })).toMatchObject({
    total: 30,
  });
  const high = [{ name: "Priority", op: "is", value: "High" }];
  expect(await mcp.call("list_notes", { properties: high })).toMatchObject({ total: 8 });
});

test("a selection takes a priority in one step, which one undo takes back", async ({ app, page }) => {
  await app.note("Fix login bug").focus();
  for (const key of ["x", "ArrowDown", "x", "p"]) await page.keyboard.press(key);
  await app.choose("High");
  await expect(page.locator(".card .option")).toHaveText([/High/, /High/]);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(page.locator(".card .option")).toHaveCount(0);
});

test("a card and a column are archived, found again and put back in their place", async ({ app, page }) => {
  await app.note("Fix login bug").focus();
  await page.keyboard.press("e");
  await expect(app.titles("To Do")).toHaveText(["Write release notes"]);
  await expect(app.note("Write release notes")).toBeFocused();
  await app.columnMenu("Done", "Archive its cards");
  await expect(app.titles("Done")).toHaveCount(0);
  await app.settled();
  await app.reload();
  await page.getByRole("link", { name: "2 archived" }).click();
  await expect(page.locator(".card-title")).toHaveText(["Fix login bug", "Plan Q4 roadmap"]);
  await expect(app.chips).toContainText(["Archived"]);
  await app.open("Fix login bug");
  await app.press("Put back on the board");
  await app.go("Workspace board");
  await expect(app.titles("To Do")).toHaveText(["Fix login bug", "Write release notes"]);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.titles("To Do")).toHaveText(["Write release notes"]);
});

test("the receipt counts the archived cards that it left out", async ({ app, provider }) => {
  await app.menu("Fix login bug", "Archive");
  await app.settled();
  provider.play(
    () => [{ tool: "get_board", arguments: {} }],
    () => ["- Write release notes\n- Review PR 42"],
  );
  await app.ask("What are my tasks today?");
  await expect(app.lastTurn).toContainText("2 pending, 1 in Done left out, 1 archived left out");
});

test("a sorted board keeps its order in the address, and its manual order underneath", async ({ app, page }) => {
  await app.addCard("To Do", "Answer the mail");
  await app.press("Sort by");
  await app.choose("Title");
  await app.settled();
  await app.reload();
  await expect(app.titles("To Do")).toHaveText(["Answer the mail", "Fix login bug", "Write release notes"]);
  await app.note("Answer the mail").focus();
  await page.keyboard.press("Shift+ArrowDown");
  await expect(app.toasts).toContainText("This board is sorted");
  await app.press("Sort by");
  await app.choose("Manual order");
  await expect(app.titles("To Do")).toHaveText(["Fix login bug", "Write release notes", "Answer the mail"]);
});

test("J and K walk the panel through the board, and the focus stays behind when a card is moved", async ({
  app,
  page,
}) => {
  const title = app.panel.getByRole("textbox", { name: "Title" });
  await app.open("Fix login bug");
  for (const [key, next] of [
    ["j", "Write release notes"],
    ["j", "Review PR 42"],
    ["k", "Write release notes"],
  ]) {
    await page.keyboard.press(key);
    await expect(title).toHaveValue(next);
  }
  await app.press("Previous note");
  await expect(app.panel.getByRole("button", { name: "Previous note" })).toBeDisabled();
  await page.keyboard.press("Escape");
  await app.note("Fix login bug").focus();
  await page.keyboard.press("m");
  await app.choose("Done");
  await expect(app.note("Write release notes")).toBeFocused();
});

test("a new board is one step from the sidebar, and the activity page can keep to it", async ({ app, page }) => {
  await app.press("New board");
  await app.answer("Garden");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Garden");
  await app.addCard("To Do", "Sow beans");
  await app.settled();
  await app.go("Activity");
  const rows = page.locator(".activity > ol > li");
  await page.getByLabel("Show changes on").selectOption("Garden");
  await expect(rows.first()).toContainText("Sow beans");
  await expect(rows.filter({ hasText: "Fix login bug" })).toHaveCount(0);
  await page.getByLabel("Period").selectOption("last_month");
  await expect(rows).toHaveCount(0);
});

test("at 1440 px three columns stay whole beside a note, and a closed assistant stays closed", async ({
  app,
  page,
}) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  await app.open("Fix login bug");
  const overlap = async () => {
    const [column, panel] = await Promise.all([app.column("Done").boundingBox(), app.panel.boundingBox()]);
    return column && panel ? column.x + column.width - panel.x : Infinity;
  };
  await expect.poll(overlap).toBeLessThanOrEqual(0);
  await app.press("Hide the assistant");
  await expect.poll(overlap).toBeLessThanOrEqual(0);
  await page.reload();
  await app.awake();
  await expect(app.chat).toBeHidden();
});

test("one link lets several people in, and the activity page tells them apart", async ({ app, page, visitor }) => {
  await app.go("Members");
  await page.getByLabel("How many people a link lets in").selectOption("5");
  const link = await invite(app, "an editor");
  for (const name of ["Early", "Late"]) {
    const answers = { Name: `${name} shift`, Email: `${name}@example.com`, Password: "correct horse" };
    const newcomer = await signUp(await visitor(link), answers);
    await newcomer.addCard("To Do", `${name} card`);
    await newcomer.settled();
  }
  await app.go("Members");
  await expect(page.getByText("For 3 people")).toBeVisible();
  await app.go("Activity");
  await page.getByLabel("Show changes made by").selectOption("Early shift");
  await expect(page.locator(".activity > ol > li").filter({ hasText: " card" })).toHaveText([/Early card/]);
});
