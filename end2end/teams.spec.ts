import { Mcp } from "./support/mcp";
import { changeMember, invite, NIGHT, signUp } from "./support/team";
import { expect, test } from "./support/test";

test.use({ failingRequests: true });

test("two people see each other's moves and write one note, until one is removed", async ({
  app,
  server,
  visitor,
  provider,
}) => {
  const link = await invite(app, "an editor");
  const night = await signUp(await visitor(link));
  await expect((await visitor(link)).page.getByRole("alert")).toContainText("was used");
  await night.menu("Fix login bug", "Move to…", "Done");
  await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap", "Fix login bug"]);
  await app.addCard("To Do", "Order paper");
  await expect(night.titles("To Do")).toHaveText(["Write release notes", "Order paper"]);

  await app.open("Order paper");
  await app.body.fill("Top:\n\nMiddle\n\nEnd:");
  await app.expectText("Top:\n\nMiddle\n\nEnd:");
  await night.open("Order paper");
  await expect(night.body).toContainText("End:");
  await app.body.press("ControlOrMeta+Home");
  await app.body.press("End");
  await night.body.press("ControlOrMeta+End");
  await Promise.all([
    app.page.keyboard.type(" two reams of A4", { delay: 120 }),
    night.page.keyboard.type(" and one of card", { delay: 130 }),
  ]);
  await app.expectText("Top: two reams of A4\n\nMiddle\n\nEnd: and one of card");
  await expect(night.body).toContainText("two reams of A4");

  const mcp = await Mcp.connect(server, server.command(["token", "create", NIGHT.Email]).output.trim());
  await mcp.call("get_board");
  provider.play(() => ["Thinking", new Promise(() => {})]);
  await night.send("What now?");
  await expect(night.lastTurn).toContainText("Thinking");
  await app.chat.getByRole("button", { name: "Earlier conversations" }).click();
  await expect(app.chat).not.toContainText("What now?");

  const noteAddress = night.page.url();
  await changeMember(app, "Remove from workspace");
  await app.press("Remove from workspace");
  await expect(night.page.getByText("You are no longer in that workspace.")).toBeVisible();
  await expect(mcp.call("get_board")).rejects.toThrow();
  await expect.poll(() => server.sql("select count(*) from turns where ending is null")).toEqual(["0"]);
  await night.visit(noteAddress);
  await expect(night.panel).toContainText("This does not exist");
  await expect(night.page.locator(".card")).toHaveCount(0);
});

test("mentions and assignments reach the inbox, My cards and the assistant", async ({ app, visitor, provider }) => {
  const night = await signUp(await visitor(await invite(app, "an editor")));
  await expect(app.page.getByRole("link", { name: "My cards" })).toBeVisible();
  await app.menu("Review PR 42", "Assign…", "Night shift");
  await expect(night.note("Review PR 42").getByRole("img", { name: "Night shift" })).toBeVisible();
  await app.open("Fix login bug");
  await app.panel.getByRole("button", { name: /^Assignee/ }).click();
  await app.choose("owner");
  await app.page.keyboard.press("Escape");
  await app.panel.getByRole("textbox", { name: "Comment" }).pressSequentially("Ask @nig");
  await app.page.keyboard.press("Enter");
  await app.page.keyboard.type("first\n");

  await night.page.getByRole("link", { name: /^Inbox ?2/ }).click();
  await expect(night.page.getByRole("list", { name: "Inbox" }).getByRole("listitem")).toHaveText([
    /owner mentioned you on “Fix login bug”.*Ask @Night shift first/,
    /owner assigned “Review PR 42” to you/,
  ]);
  await night.page.getByText("owner mentioned you").click();
  await expect(night.panel.locator(".comments strong")).toHaveText("@Night shift");
  await expect(night.page.getByRole("link", { name: /^Inbox ?1/ })).toBeVisible();
  await night.comment("On it");
  await night.press("Comment options");
  await night.choose("Edit");
  await night.panel.getByRole("listitem").getByRole("textbox").fill("Done");
  await night.page.keyboard.press("Enter");
  await expect(app.panel.locator(".comments .prose")).toHaveText(["Ask @Night shift first", "Done"]);

  await night.go("My cards");
  await expect(night.page.locator(".note-list strong")).toHaveText(["Review PR 42"]);
  await night.go("Workspace board");
  provider.play(
    ({ last }) => (expect(last).toContain("Night shift <night@example.com>"), [{ tool: "get_board", arguments: {} }]),
    () => ["Review PR 42 is yours."],
  );
  await night.ask("what are my tasks today");
  await expect(night.lastTurn).toContainText("1 yours, 1 with others, 1 unassigned");
  await expect(night.lastTurn).not.toContainText("skipped");
  await night.filter("Assigned to me");
  await night.addCard("To Do", "Also mine");
  await night.settled();
  await night.reload();
  await expect(night.page.locator(".card-title")).toHaveText(["Also mine", "Review PR 42"]);
});

test("a viewer is offered no way to write, until their role changes", async ({ app, visitor }) => {
  const night = await signUp(await visitor(await invite(app, "a viewer")));
  await expect(night.page.getByRole("button", { name: "Add a card" })).toHaveCount(0);
  await night.open("Fix login bug");
  await expect(night.panel.getByLabel("Title")).not.toBeEditable();
  await night.body.click();
  await night.page.keyboard.type("zzz");
  await expect(night.body).not.toContainText("zzz");
  // The news of a role can overtake the answer to the write that changed it.
  await app.page.route("**/api/change_team*", async (route) => {
    const response = await route.fetch();
    await expect(night.panel.getByLabel("Title")).toBeEditable();
    await route.fulfill({ response });
  });
  await changeMember(app, "Transfer ownership");
  await app.press("Transfer ownership");
  await expect(night.panel.getByLabel("Title")).toBeEditable();
  await expect(app.page.getByRole("list", { name: "Members" }).getByRole("listitem")).toHaveText([/Editor/, /Owner/]);
});

test("each tab keeps to its workspace, and links lead between them", async ({ app, page }) => {
  const first = await app.anotherTab();
  await app.press("Personal");
  await app.choose("New workspace");
  await app.answer("Bakery");
  await expect(page.locator(".brand")).toHaveText("Bakery");
  await app.ready();
  await app.addCard("To Do", "Flour");
  await first.addCard("Done", "Still here");
  await first.settled();
  await first.reload();
  await expect(first.titles("Done")).toHaveText(["Plan Q4 roadmap", "Still here"]);

  await app.open("Flour");
  await app.body.pressSequentially("[[Review");
  // The offers for fewer letters take no click.
  const offers = page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)");
  await offers.getByRole("option", { name: /Review PR 42/ }).click();
  await expect(app.saveState).toHaveText("Saved");
  await first.open("Review PR 42");
  await first.panel.getByRole("link", { name: /Flour ?Bakery/ }).click();
  await expect(first.page.locator(".brand")).toHaveText("Bakery");

  await app.go("Members");
  await app.press("Delete workspace");
  await app.answer("Bakeries");
  await expect(page.getByRole("alert")).toContainText("not the name");
  await app.answer("Bakery");
  for (const tab of [page, first.page]) await expect(tab.locator(".brand")).toHaveText("Personal");
});

test("a public link shows one board until it is revoked", async ({ app, page, visitor }) => {
  await app.open("Fix login bug");
  await app.body.fill("Steps to **repeat** it\n");
  await app.dropFile("steps.txt", "one, two", app.body);
  await expect(app.body).toContainText("steps.txt");
  await app.comment("Between us");
  await expect(app.saveState).toHaveText("Saved");
  await app.visit("/board");
  await app.press("Share this board");
  await app.press("Create a public link");
  const guest = await visitor(await app.takeLink("Public link"));
  await expect(guest.titles("To Do")).toHaveText(["Fix login bug", "Write release notes"]);
  await guest.note("Fix login bug").click();
  await expect(guest.page.locator(".prose strong")).toHaveText("repeat");
  expect(await guest.page.content()).not.toMatch(/Between us|owner@example/);
  const file = await guest.page
    .getByRole("link", { name: "steps.txt" })
    .evaluate((link: HTMLAnchorElement) => link.href);
  expect(await (await fetch(file)).text()).toBe("one, two");

  await app.go("Members");
  await page.getByRole("list", { name: "Public links" }).getByRole("button", { name: "Revoke" }).click();
  await app.settled();
  await guest.page.reload();
  await expect(guest.page.getByRole("heading")).toContainText("was revoked");
  expect((await fetch(file)).status).toBe(404);
});

test("an invitation, a change of role and a public link each say what is so", async ({ app, page, visitor }) => {
  const night = await signUp(await visitor(await invite(app, "a viewer")));
  await night.page.goto(await invite(app, "an editor"));
  await night.press("Join");
  await night.ready();
  await night.press("Share this board");
  await night.press("Create a public link");
  await night.takeLink("Public link");
  await night.page.goto(await invite(app, "a viewer"));
  await expect(night.page.getByText("Your role stays: Editor.")).toBeVisible();

  await app.menu("Fix login bug", "Share…");
  await app.press("Create a public link");
  await app.takeLink("Public link");
  await app.menu("Fix login bug", "Move to trash");
  await changeMember(app, "Viewer");
  await expect(page.getByRole("dialog")).toContainText("1 public link that Night shift made will stop working");
  await app.press("Viewer");
  await expect(page.getByRole("list", { name: "Public links" }).getByRole("listitem")).toHaveText([/Not working/]);
});

test("a comment is edited from a menu that was opened before the server had it", async ({ app, page }) => {
  await app.open("Fix login bug");
  const release = await app.holdBack("**/api/apply*");
  await app.panel.getByRole("textbox", { name: "Comment" }).fill("On it");
  await page.keyboard.press("Enter");
  await app.press("Comment options");
  await expect(app.saveState).toHaveText("Saving…");
  release();
  await expect(app.panel.locator(".comments .prose:not(.unsent)")).toHaveText("On it");
  await app.choose("Edit");
  await app.panel.getByRole("listitem").getByRole("textbox").fill("Done");
  await page.keyboard.press("Enter");
  await expect(app.panel.locator(".comments .prose:not(.unsent)")).toHaveText("Done");
});
