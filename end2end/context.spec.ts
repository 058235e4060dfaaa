import type { App } from "./support/app";
import type { Provider } from "./support/provider";
import { expect, test } from "./support/test";

const BOARD = `The user is looking at the workspace board. Its columns are "To Do", "In Progress" and "Done" (finished).`;
const LIST = "The user is looking at the list of notes. No board is on screen.";
const TODAY = /^Today is \w+ \d+ \w+ \d{4} \([\d-]+\) in the user's time zone, Europe\/Paris\.$/;

/** Checks the chips, the sentences that they reveal, and that the model gets exactly those. */
async function check(app: App, provider: Provider, chips: string[], sentences: (string | RegExp)[]) {
  await expect(app.chips).toHaveText(chips);
  const reveal = app.chat.getByRole("button", { name: "Show what the assistant is told", exact: true });
  await reveal.click();
  const shown = app.chat.getByRole("figure", { name: "Sent with your next message" }).getByRole("paragraph");
  await expect(shown).toHaveText([...sentences, TODAY]);
  const exact = await shown.allTextContents();
  await reveal.click();
  provider.play((sent) => {
    expect(sent.last).toBe(`${exact.join("\n")}\n\nThe user's message:\nHello`);
    return ["Hi."];
  });
  await app.ask("Hello");
  await expect(app.lastTurn.locator(".chip")).toHaveText(chips);
}

test("the board, and a selection on it", async ({ app, provider, page }) => {
  await check(app, provider, ["Board view"], [BOARD]);
  await page.getByRole("checkbox", { name: "Select Fix login bug" }).check();
  await app.note("Review PR 42").click({ modifiers: ["Shift"] });
  const selected = /^The user has selected 2 cards: "Fix login bug" \(id \w+, in "To Do"\) and "Review PR 42" \(/;
  await check(app, provider, ["Board view", "Selected: 2"], [BOARD, selected]);
  await app.go("Trash");
  await check(app, provider, ["Trash"], ["The user is looking at the trash. No board is on screen."]);
});

test("the list with its filters, and the panel over it", async ({ app, provider, page }) => {
  await app.tag("Fix login bug", "work");
  await app.go("Notes");
  await check(app, provider, ["List view"], [LIST]);
  await page.getByRole("searchbox").fill("login");
  await expect(page).toHaveURL(/q=login/);
  await page.getByRole("button", { name: "work", exact: true }).click();
  const chips = ["List view", "Search: “login”", "Tag: work"];
  const filters = [`The view is filtered by the search "login".`, `The view is filtered by the tag "work".`];
  await check(app, provider, chips, [LIST, ...filters]);

  await app.open("Fix login bug");
  await app.reload();
  await check(
    app,
    provider,
    ["This note"],
    [
      /^The user has the note "Fix login bug" \(id \w+\) open\./,
      `It is a card in the column "To Do" of the workspace board.`,
      `It is tagged "work".`,
      "It has no text.",
    ],
  );
  await page.keyboard.press("Escape");
  await expect(app.panel).toBeHidden();
  await expect(app.chips).toHaveText(chips);

  await app.chat.getByRole("button", { name: "Remove Tag: work" }).click();
  await check(app, provider, chips.slice(0, 2), [LIST, filters[0]]);
  await expect(app.chips).toHaveText(chips);
});

test("this note means the one now open, with what was just typed", async ({ app, provider }) => {
  provider.play(
    () => ["About A."],
    (sent) => {
      expect(sent.last).toContain(`the note "Write release notes"`);
      expect(sent.last).toContain(`Its text is: "A new line"`);
      return ["About B."];
    },
  );
  await app.open("Fix login bug");
  await app.ask("Summarise this note");
  await app.open("Write release notes");
  await app.body.fill("A new line");
  await app.ask("Summarise this note");
  await expect(app.lastTurn).toContainText("About B.");
});

test("the first HTML holds the cards, the open note and the chips", async ({ app, page }) => {
  const html = async () => (await (await page.request.get(page.url())).text()).replace(/<script.*?<\/script>/gs, "");
  for (const text of ["Fix login bug", "Write release notes", "Review PR 42", "Plan Q4 roadmap", "Board view"]) {
    expect(await html()).toContain(text);
  }
  await app.open("Review PR 42");
  await app.body.click();
  await app.paste("\n</textarea><b>1 &amp; 2");
  await app.expectText("\n</textarea><b>1 &amp; 2");
  await expect(app.saveState).toHaveText("Saved");
  expect(await html()).toContain("This note");
  expect(await html()).not.toContain("<b>1");
  await app.reload();
  await app.expectText("\n</textarea><b>1 &amp; 2");
});
