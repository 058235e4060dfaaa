// What a technical document needs: rich Markdown, tables, an outline, cards from a checklist, and paper.

import { readFileSync } from "node:fs";
import type { Locator } from "@playwright/test";
import type { App } from "./support/app";
import { look } from "./support/axe";
import { Caller, newId } from "./support/caller";
import { makeToken } from "./support/mcp";
import type { Server } from "./support/server";
import { invite, signUp } from "./support/team";
import { expect, test } from "./support/test";
import { importBoard, numbered } from "./support/trello";

const DOCUMENT = readFileSync(new URL("support/document.md", import.meta.url), "utf8");
const GLAZES = "## Celadon\n\nGreen, with $Fe_2O_3$. ![[Kiln]]\n\n## Tenmoku\n\nBrown.";
const SECTIONS = Array.from(
  { length: 26 },
  (_, at) => `## Part ${at + 1}\n\n${`Words of part ${at + 1}. `.repeat(90)}`,
);

/** Opens the first. */
async function write(app: App, server: Server, notes: Record<string, string>): Promise<Caller> {
  const caller = await Caller.signIn(server.url, makeToken(server));
  await caller.edit({ SaveView: { id: newId(), name: "Open work", board: "workspace", query: "finished=false" } });
  const made = await caller.tool("create_notes", {
    notes: Object.entries(notes).map(([title, body]) => ({ title, body })),
  });
  await app.visit(`/notes?note=${made.notes[0].id}`);
  await app.body.waitFor();
  return caller;
}

async function expectRich(text: Locator): Promise<void> {
  await expect(text.locator(".katex-display")).toHaveCount(1);
  await expect(text.locator("mark, .md-highlight")).toHaveText("matters most");
  await expect(text).toContainText("Clay costs $5 or $6.");
  await expect(text.locator("[data-callout=warning]").first()).toContainText("Keep the door shut");
  await expect(text.getByRole("img", { name: /^Diagram: flowchart LR/ })).toBeVisible({ timeout: 20_000 });
  await expect(text.locator(".code-keyword").first()).toHaveText("def");
  await expect(text.getByRole("cell", { name: "1240" })).toBeVisible();
  await expect(text.locator(".broken")).toHaveText([/\\frac\{1\}\{.*[Ee]xpected/, /flowchart nowhere.*error/s]);
  await expect(text.getByText("It took two days.")).toBeHidden();
}

/** A list that waits for newer offers still shows, and takes no click. */
const offer = (app: App, name: string) =>
  app.page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)").getByRole("option", { name });

const pages = (pdf: Buffer) => String(pdf).match(/\/Type \/Page\b/g)?.length ?? 0;

test("a document that uses everything reads the same in the editor, on a public link, in the chat and on paper", async ({
  app,
  page,
  server,
  provider,
  visitor,
}, info) => {
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await app.open("Fix login bug");
  await page.setViewportSize({ width: 1440, height: 1900 });
  expect(fetched.filter((url) => url.includes("/renderers/"))).toEqual([]);
  await write(app, server, { Kiln: DOCUMENT, Glazes: GLAZES });
  await expectRich(app.body);
  await expect(app.body.locator(".embed")).toHaveText([
    /Glazes\s*Celadon\s*Green, with .*\. Kiln\s*$/s,
    /Open work.*Fix login bug/s,
  ]);
  await page.screenshot({ path: info.outputPath("whole.png") });
  await page.pdf({ path: info.outputPath("document.pdf") });
  await look(page, info, "document");

  provider.play(() => [DOCUMENT]);
  await app.ask("Repeat this");
  await expectRich(app.lastTurn);
  await app.press("Note options");
  await app.choose("Share…");
  await app.press("Create a public link");
  const guest = await visitor(await app.takeLink("Public link"));
  await expectRich(guest.page.getByRole("article"));
  await expect(guest.page.getByRole("article")).not.toContainText(/Green|Fix login bug/);
  await guest.page.setViewportSize({ width: 900, height: 1700 });
  await guest.page.screenshot({ path: info.outputPath("public.png") });
  expect(fetched.filter((url) => !url.startsWith(server.url) && !url.startsWith("data:"))).toEqual([]);
});

test("a table is edited in its cells, and its rows and columns are added, moved and aligned", async ({
  app,
  page,
  server,
}, info) => {
  await write(app, server, { Stock: "| Item | Left |\n|---|---|\n| Clay | 4 |\n\nEnd" });
  await app.body.getByRole("cell", { name: "Clay" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type(" red|white");
  for (const cell of ["12", "Glaze"]) await page.keyboard.press("Tab").then(() => page.keyboard.type(cell));
  await expect(app.body.getByRole("cell")).toHaveText(["Clay red|white", "12", "Glaze", ""]);
  await look(page, info, "table");
  for (const key of ["Home", "Backspace", "Alt+ArrowUp", "End", "ArrowRight", "7"]) await page.keyboard.press(key);
  for (const tool of ["Change the column’s alignment", "Move the column left", "Add a column after"])
    await app.press(tool);
  await page.keyboard.type("kg");
  await app.expectText(
    "| Left |  | Item |\n| :---: | --- | --- |\n| 7 | kg | Glaze |\n| 12 |  | Clay red\\|white |\n\nEnd",
  );
  for (const tool of ["Delete the column", "Delete the row"]) await app.press(tool);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.type("Out");
  await app.expectText("| Left | Item |\n| :---: | --- |\n| 12 | Clay red\\|white |\n\nOut\nEnd");
  await app.body.getByRole("cell", { name: "12" }).click();
  for (const key of ["End", "Shift+Enter", "Control+Delete"]) await page.keyboard.press(key);
  await app.paste(" a|b\nc");
  await expect(app.body.getByRole("cell")).toHaveText(["12 a|b c", "Clay red|white"]);
  await app.body.getByRole("cell", { name: "Clay" }).click({ clickCount: 3 });
  await page.keyboard.type("Slip");
  for (const key of ["Shift+Home", "x", "ArrowDown", "ArrowDown", "Home", "Backspace", "!"])
    await page.keyboard.press(key);
  await app.expectText("| Left | Item |\n| :---: | --- |\n| 12 a\\|b c | x! |\n\nOut\nEnd");
});

test("a long note has an outline, folds, takes links to its headings, counts matches and prints whole", async ({
  app,
  page,
  server,
}) => {
  await write(app, server, { Index: "", Manual: SECTIONS.join("\n\n") });
  await app.body.click();
  await page.keyboard.type("[[Manual#part 2");
  await offer(app, "Part 21").click();
  await page.keyboard.type("\n");
  await app.body.getByRole("link").click();
  const heading = (number: number) => app.body.locator(".md-heading", { hasText: new RegExp(`Part ${number}…?$`) });
  await expect(heading(21)).toBeInViewport();

  await app.press("Outline");
  await page.getByRole("navigation", { name: "Outline" }).getByText("Part 7", { exact: true }).click();
  await expect(heading(7)).toBeInViewport();
  await page.keyboard.press("Control+.");
  await expect(app.body).not.toContainText("Words of part 7.");
  await page.keyboard.press("Control+f");
  await page.keyboard.type("of part 8.\n");
  await expect(app.panel.locator("output")).toHaveText("1/90");
  await page.keyboard.press("Escape");
  expect(pages(await page.pdf())).toBeGreaterThan(10);
});

test("a board prints all its cards", async ({ app, page, server }, info) => {
  await app.visit(importBoard(server, "Long", { Long: numbered(300, (number) => ({ name: `Card ${number}` })) }));
  // The page comes with the first twenty cards. The column has room for the rest once they have been fetched.
  const list = app.column("Long").locator("ul").first();
  await expect.poll(() => list.evaluate((list) => list.scrollHeight)).toBeGreaterThan(300 * 20);
  expect(pages(await page.pdf({ path: info.outputPath("board.pdf") }))).toBeGreaterThan(3);
});

test("a meeting mentions people, and its checklist becomes cards whose state it shows", async ({
  app,
  page,
  server,
  visitor,
}, info) => {
  const night = await signUp(await visitor(await invite(app, "an editor")));
  await write(app, server, { Standup: "" });
  await app.body.click();
  await page.keyboard.type("- [ ] Order clay 2037-03-04 @ni");
  await offer(app, "Night shift").click();
  await page.keyboard.type("\nSweep up");
  await night.page.getByRole("link", { name: /^Inbox/ }).click();
  await expect(night.page.getByText("owner mentioned you on “Standup”")).toBeVisible();

  await app.press("Make 2 cards");
  await expect(app.body.locator(".md-card")).toHaveText(["To Do · Night shift · 4 Mar 2037", "To Do"]);
  await expect(page.getByText("Added 2 cards to “Workspace board”")).toBeVisible();
  await night.go("Workspace board");
  await expect(night.titles("To Do")).toHaveCount(4);
  await page.keyboard.press("Control+z");
  await expect(app.body).toContainText("@Night shift");
  await expect(night.titles("To Do")).toHaveCount(2);
  await page.keyboard.press("Control+y");
  await night.open("Order clay");
  await expect(night.body.getByRole("link")).toHaveText("Standup");
  await night.panel.getByRole("group", { name: "Column" }).getByRole("button").click();
  await night.choose("Done");
  await expect(app.saveState).toHaveText("Saved");
  await app.reload();
  await expect(app.body.getByRole("checkbox", { name: "Order clay" })).toBeChecked();
  await app.body.getByRole("checkbox", { name: "Sweep up" }).click();
  await expect(night.titles("Done")).toContainText(["Sweep up"]);
  await look(page, info, "meeting");
  await page.keyboard.press("Control+z");
  await expect(night.titles("To Do")).toContainText(["Sweep up"]);
});

test("the cards of a hidden note are hidden, and keep their lines' links", async ({ app, page, server }) => {
  const caller = await Caller.signIn(server.url, makeToken(server));
  const notes = [{ title: "Salaries", body: "- [ ] Read [the offer](https://example.com)" }];
  const [{ id }] = (await caller.tool("create_notes", { notes })).notes;
  server.sql(`update notes set hidden_from_ai = true, out_of_sight = true where id = '${id}'`);
  await app.visit(`/notes?note=${id}`);
  await app.body.click();
  await page.keyboard.press("Control+End");
  await page.keyboard.press("Control+Shift+Enter");
  await expect
    .poll(() =>
      server.sql("select out_of_sight, body like 'Read [the offer](%' from notes where title = 'Read the offer'"),
    )
    .toEqual(["t|t"]);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 600 }, hasTouch: true, isMobile: true });

  test("the first tap places the cursor", async ({ app, page, server }) => {
    await write(app, server, { Plan: "Intro\n\nSecond\n\n- item\n  $$\n  y^2\n  $$\n\n> [!tip]\n> $$\n> x^2\n> $$" });
    await expect(app.body.locator(".katex-display")).toHaveCount(2);
    await app.body.locator(".cm-line", { hasText: "Second" }).tap();
    await page.keyboard.type("!");
    await expect(app.body).toContainText("Second!");
  });

  test("a bar formats the text and keeps the keyboard", async ({ app, page, server }, info) => {
    await write(app, server, { List: "" });
    await app.body.tap();
    for (const name of ["Checklist", "Bold"]) await page.getByRole("toolbar").getByRole("button", { name }).tap();
    await page.keyboard.type("Clay");
    await app.expectText("- [ ] **Clay**");
    await page.screenshot({ path: info.outputPath("phone.png") });
  });
});

test("details on one line have a bold summary, and fold none of the lines below", async ({ app, server }) => {
  const lines = "<details><summary>Short</summary>Beside it</details>\n\nBelow";
  await write(app, server, { Folds: `${lines}\n\n<details>\n<summary>Long</summary>\n\nInside\n\n</details>\n` });
  await expect(app.body.locator(".md-inline-summary")).toHaveText("Short");
  await expect(app.body.locator(".md-fold")).toHaveCount(1);
  await expect(app.body).toContainText(/Beside it\s*Below/);
  await expect(app.body).not.toContainText("Inside");
});
