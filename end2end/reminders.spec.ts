// Reminders and feeds, as they reach a mail server, a push service and a calendar.

import { execFileSync } from "node:child_process";
import { App, EMAIL } from "./support/app";
import { Caller, newId } from "./support/caller";
import { MailServer, PushService } from "./support/mail";
import { freePort } from "./support/ports";
import { Server } from "./support/server";
import { expect, test } from "./support/test";

const remind = (caller: Caller, id: string, millis: number) => {
  const reminder = { by: id, zone: "UTC", at: new Date(Date.now() + millis), minutes: 0 };
  return caller.edit({ Schedule: [[id], { Remind: reminder }] });
};

test("a reminder reaches the inbox, a device and the mail, which a dead mail server only delays", async ({ page }) => {
  const [mail, push] = [new MailServer(await freePort(), await freePort()), new PushService()];
  const server = new Server({
    SIDELONG_SMTP_URL: `smtp://127.0.0.1:${mail.smtp}`,
    SIDELONG_MAIL_FROM: "Sidelong <notes@example.com>",
    SIDELONG_PUSH_ALLOW: "127.0.0.1",
  });
  server.isQuiet = true;
  try {
    await server.start();
    const app = new App(page);
    await app.setUp(server.printed);
    const [caller, id, title] = [await Caller.signIn(server.url), newId(), "<b>Rent</b>\r\nBcc: other@example.com"];
    await caller.call("change_notifications", { change: { Push: await push.start() } });
    await caller.edit({ Create: { id, title, tags: [], slot: null } });
    await remind(caller, id, 1_000);

    const subject = "Reminder: <b>Rent</b> Bcc: other@example.com";
    await expect
      .poll(() => push.received)
      .toMatchObject([
        { message: { title: subject, path: `/inbox?note=${id}` }, headers: { authorization: /^vapid t=/ } },
      ]);
    // Mail is sent apart from push messages, and the admin's page shows how it stood when that was loaded.
    const failed = "select count(*) from deliveries where endpoint is null and problem is not null";
    await expect.poll(() => server.sql(failed)).toEqual(["1"]);
    await app.visit("/admin");
    await expect(page.getByRole("alert")).toContainText("1 mail has been waiting");
    mail.start();
    await expect.poll(() => mail.received(), { timeout: 30_000 }).toMatchObject([{ Subject: subject }]);
    expect((await mail.received())[0].Bcc ?? []).toEqual([]);
    expect(server.command(["doctor"]).output).toContain("ok       Mail: the mail server answers");

    await page
      .locator(".sidebar")
      .getByRole("link", { name: /^Inbox/ })
      .click();
    await app.press("Snooze");
    await app.choose("In an hour");
    await expect(page.locator(".inbox .unread")).toHaveCount(0);
    await app.go("Settings");
    await app.press("Send a test");
    await expect.poll(async () => [(await mail.received()).length, push.received.length]).toEqual([2, 2]);
  } finally {
    mail.stop();
    push.stop();
    await page.goto("about:blank");
    await server.remove();
  }
});

test("invitations and password resets are mailed, and nothing shows who has an account", async ({ page }) => {
  const mail = new MailServer(await freePort(), await freePort());
  const server = new Server({ SIDELONG_SMTP_URL: `smtp://127.0.0.1:${mail.smtp}`, SIDELONG_MAIL_FROM: EMAIL });
  try {
    mail.start();
    await server.start();
    const app = new App(page);
    await app.setUp(server.printed);
    await app.visit("/workspace");
    await page.getByLabel("Mail to these addresses").fill("day@example.com, night@example.com");
    await app.press("Invite an editor");
    await expect(page.getByRole("list", { name: "Invitations" })).toContainText("night@example.com");
    await expect.poll(() => mail.link("night@example.com")).toContain("/join/");

    await page.goto("about:blank");
    await page.context().clearCookies();
    await page.goto((await mail.link("night@example.com"))!);
    await expect(page.getByText("has invited you. Your role: Editor.")).toBeVisible();
    for (const address of ["nobody@example.com", EMAIL]) {
      // The second form is sent before the page's code has come.
      if (address === EMAIL) await page.route("**/sidelong.wasm", () => {});
      await page.goto(`${server.url}/login`);
      await page.getByRole("link", { name: "Forgotten your password?" }).click();
      await page.getByLabel("Email").fill(address);
      await page.getByRole("button", { name: "Send me a link" }).click();
      await expect(page.getByRole("status")).toContainText("a link is on its way");
    }
    await page.unrouteAll();
    await expect.poll(() => mail.link(EMAIL)).toContain("/reset/");
    expect(await mail.received()).toHaveLength(3);
    await page.goto((await mail.link(EMAIL))!);
    await page.getByLabel("Password").fill("another long password");
    await page.getByRole("button", { name: "Save" }).click();
    await app.ready();
  } finally {
    mail.stop();
    await page.goto("about:blank");
    await server.remove();
  }
});

test("a push service at a private address is refused, and gets nothing", async ({ app, server }) => {
  const [caller, push] = [await Caller.signIn(server.url), new PushService()];
  await expect(caller.call("change_notifications", { change: { Push: await push.start() } })).rejects.toThrow(
    /BadPushTarget/,
  );
  push.stop();
  await app.go("Settings");
  await expect(app.page.getByRole("button", { name: "Send a test" })).toBeDisabled();
});

test("a feed keeps its events through a rename and a move, until it is revoked", async ({ app, page, server }) => {
  // The code that reads dates in a title comes after the page has woken, and reports the zone that the feed uses.
  await expect.poll(() => server.sql("select time_zone from users")).toEqual(["Europe/Paris"]);
  await app.addCard("To Do", "Fair 2037-03-04");
  await app.addCard("To Do", "Talk 2037-07-01 15:00");
  await app.settled();
  const { pathname } = new URL(server.command(["feed", "create", EMAIL]).output.trim());
  const read = async (): Promise<string[][]> => {
    const input = await (await fetch(server.url + pathname)).text();
    const script = new URL("support/read_feed.py", import.meta.url).pathname;
    return JSON.parse(execFileSync(process.env.SIDELONG_PYTHON!, [script], { input }).toString()) as string[][];
  };
  const [fair, talk] = await read();
  expect(fair.slice(1)).toEqual(["Fair", "2037-03-04", "2037-03-05"]);
  expect(talk.slice(1, 3)).toEqual(["Talk", "2037-07-01T13:00:00+00:00"]);

  const title = `Fair, stalls; 🎪 \\ ${"é🎪".repeat(40)}`;
  await app.open("Fair");
  await app.panel.getByRole("textbox", { name: "Title" }).fill(title);
  await app.panel.getByLabel("Due", { exact: true }).fill("2037-03-09");
  await app.settled();
  await expect.poll(async () => (await read())[0]).toEqual([fair[0], title, "2037-03-09", "2037-03-10"]);

  await app.visit("/board?q=talk");
  await app.press("Export");
  await app.choose("Calendar feed…");
  expect((await (await fetch(await app.takeLink("Feed address"))).text()).match(/SUMMARY:.*/g)).toEqual([
    "SUMMARY:Talk",
  ]);
  await app.go("Settings");
  await page.getByRole("button", { name: "Revoke" }).first().click();
  await app.press("Revoke");
  await expect.poll(async () => (await fetch(server.url + pathname)).status).toBe(404);
});
