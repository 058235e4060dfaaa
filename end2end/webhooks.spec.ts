import { EMAIL } from "./support/app";
import { Caller } from "./support/caller";
import { makeToken } from "./support/mcp";
import { Receiver } from "./support/receiver";
import type { Server } from "./support/server";
import { expect, test } from "./support/test";

async function allowLoopback(server: Server): Promise<Caller> {
  await server.stop();
  server.settings.SIDELONG_WEBHOOK_ALLOW = "127.0.0.1";
  await server.start();
  return Caller.signIn(server.url, makeToken(server));
}

test.use({ failingRequests: true });

test("each act is one signed event, in order, and a run of typing is one", async ({ app, server }) => {
  const caller = await allowLoopback(server);
  const all = (await new Receiver().start()).subscribe(server);
  const moves = (await new Receiver().start()).subscribe(server, "--events", "moved", "--board", "workspace");
  const [{ id }] = (await caller.tool("create_notes", { notes: [{ title: "Rent", column: "To Do" }] })).notes;
  await caller.tool("move_cards", { ids: id, column: "In Progress" });
  await caller.tool("update_notes", { ids: id, add_tags: "home", comment: "Paid?" });
  await caller.tool("update_notes", { ids: id, add_tags: "money" });
  await caller.tool("create_board", { note: id, columns: ["Now", "Later"] });
  await caller.tool("create_notes", { notes: [{ title: "Inner", board: id }] });
  await caller.tool("move_cards", { ids: "Inner", board: id, column: "Later" });
  await caller.tool("move_cards", { ids: id, column: "Done" });
  await caller.tool("trash_notes", { ids: "Fix login bug" });
  const acts = ["created Rent", "moved Rent", "commented Rent", "changed Rent", "changed Rent", "created Inner"];
  acts.push("moved Inner", "finished Rent", "trashed Fix login bug");
  await expect.poll(() => all.outline).toEqual(acts.map((act) => `note.${act}`));
  expect(all.events[1].data).toMatchObject({
    by: { email: EMAIL },
    from: { board: "workspace", column: "To Do" },
    to: { column: "In Progress", finished: false },
  });
  expect(all.events[2].data).toMatchObject({ comment: "Paid?", fields: ["tags"] });
  await expect.poll(() => moves.outline).toEqual(["note.moved Rent", "note.moved Rent"]);

  await app.visit("/board");
  await app.open("Rent");
  await app.panel.locator(".cm-content").click();
  for (const word of ["One ", "two ", "three"]) {
    await app.page.keyboard.type(word);
    await expect.poll(() => server.sql(`select body from notes where id = '${id}'`)[0]).toContain(word.trim());
  }
  await expect.poll(() => all.outline.slice(acts.length)).toEqual(["note.changed Rent"]);
  expect(server.sql("select count(*) from changes where action = 'save_text'")).not.toEqual(["1"]);
  await caller.tool("trash_notes", { ids: "Inner" });
  await expect.poll(() => all.outline.slice(acts.length)).toEqual(["note.changed Rent", "note.trashed Inner"]);
});

test("notes that are hidden from AI reach only a webhook that was granted them", async ({ app, server }) => {
  await app.ready();
  const caller = await allowLoopback(server);
  const [{ id: column, cards }, next] = await caller.columns();
  await caller.edit({ Hide: [[cards[0].id], true] });
  const plain = (await new Receiver().start()).subscribe(server);
  const granted = (await new Receiver().start()).subscribe(server, "--hidden");
  await caller.move(cards[0].id, next.id);
  await caller.addCard(column, "Open");
  await expect.poll(() => granted.outline).toEqual([`note.moved ${cards[0].title}`, "note.created Open"]);
  await expect.poll(() => plain.outline).toEqual(["note.created Open"]);
});

test("settings adds one, shows why it fails, and sends again; a dead one slows nobody", async ({
  app,
  page,
  server,
}) => {
  const [receiver, dead] = [await new Receiver().start(), await new Receiver().start()];
  const add = async () => {
    await app.visit("/settings");
    await page.getByRole("button", { name: "New webhook" }).click();
    await page.getByLabel("Address", { exact: true }).fill(receiver.url);
    await page.keyboard.press("Enter");
  };
  await add();
  await expect(page.getByRole("alert")).toContainText("SIDELONG_WEBHOOK_ALLOW");
  expect(() => dead.subscribe(server)).toThrow("SIDELONG_WEBHOOK_ALLOW");
  const caller = await allowLoopback(server);
  await add();
  receiver.secret = await page.getByRole("textbox", { name: "Signing secret" }).inputValue();
  await page.keyboard.press("Escape");
  dead.subscribe(server).status = undefined;

  receiver.status = 307;
  // The pause after the second attempt is then the longest, so that only a click brings on a third.
  receiver.onAttempt = () => {
    if (receiver.attempts === 2) server.sql("update webhooks set failures = 10");
  };
  await page.getByRole("button", { name: "Deliveries" }).first().click();
  await page.getByRole("dialog").getByRole("button", { name: "Send a test" }).click();
  const rows = page.locator(".deliveries li");
  await expect(rows).toHaveText([/test.*Waiting.*Attempt 2: .*307.*redirects are not followed/]);
  await caller.tool("create_notes", { notes: [{ title: "Later" }] });
  await expect(rows).toHaveCount(2);
  receiver.status = 204;
  await rows.last().getByRole("button").click();
  await expect(rows.first()).toContainText("Delivered");
  await rows.first().getByRole("button", { name: "Send again" }).click();
  await expect.poll(() => receiver.events.at(-1)?.id === receiver.events.at(-2)?.id).toBe(true);
  expect([receiver.outline[0], receiver.outline.at(-1), dead.attempts]).toEqual(["test", "note.created Later", 1]);
  await expect(rows).toHaveText([/Delivered/, /Delivered/, /Delivered/]);

  // The guard holds for a webhook that was allowed when it was made.
  await server.stop();
  delete server.settings.SIDELONG_WEBHOOK_ALLOW;
  await server.start();
  await caller.tool("create_notes", { notes: [{ title: "Barred" }] });
  await expect(rows.first()).toContainText("the address is private");
  await page.keyboard.press("Escape");
  await page.getByRole("list", { name: "Webhooks" }).getByRole("button", { name: "Delete" }).first().click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect.poll(() => server.command(["webhook", "list", EMAIL]).output).not.toContain(receiver.url);
});

test("an event names the board and the columns as they were at the time", async ({ server, app }) => {
  await app.ready();
  const caller = await allowLoopback(server);
  const [{ id }] = (await caller.tool("create_notes", { notes: [{ title: "Move house" }] })).notes;
  await caller.tool("create_board", { note: id, columns: ["Now", "Completed", "Done"] });
  await caller.tool("create_notes", { notes: ["Pack", "Van"].map((title) => ({ title, board: id })) });
  const receiver = (await new Receiver().start()).subscribe(server, "--board", id);
  server.sql("update webhooks set leased_until = now() + interval '1 hour'");
  await caller.tool("update_notes", { ids: "Van", comment: "Booked" });
  await caller.tool("move_cards", { ids: "Van", board: "workspace", column: "To Do" });
  await caller.tool("move_cards", { ids: "Pack", board: id, column: "Completed" });
  await caller.tool("delete_column", { board: id, column: "Completed", move_cards_to: "Done" });
  await caller.tool("trash_notes", { ids: id });
  server.sql("update webhooks set leased_until = now()");
  await expect
    .poll(() => receiver.outline.slice(0, 4))
    .toEqual(["note.commented Van", "note.moved Van", "note.finished Pack", "note.moved Pack"]);
  expect(receiver.events[3].data).toMatchObject({ from: { column: "Completed", finished: true } });
});

test("an event that is still waiting when its note is hidden from AI is not sent", async ({ app, server }) => {
  await app.ready();
  const caller = await allowLoopback(server);
  const receiver = (await new Receiver().start()).subscribe(server, "--events", "created");
  receiver.status = 503;
  await caller.tool("create_notes", { notes: [{ title: "Open" }] });
  const [kept, gone] = (await caller.tool("create_notes", { notes: [{ title: "Salaries" }, { title: "Rises" }] }))
    .notes;
  await expect.poll(() => server.sql("select count(*) from webhook_deliveries")).toEqual(["3"]);
  await caller.edit({ Hide: [[kept.id, gone.id], true] });
  await caller.edit({ Trash: [gone.id] });
  await caller.edit({ Delete: gone.id });
  await caller.tool("create_notes", { notes: [{ title: "Later" }] });
  receiver.status = 204;
  await expect.poll(() => receiver.outline).toEqual(["note.created Open", "note.created Later"]);
});
