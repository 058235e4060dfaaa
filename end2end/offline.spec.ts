// Working without the server, and what the device keeps for that.

import { readFileSync } from "node:fs";
import { type App, PASSWORD } from "./support/app";
import { changeMember, invite, NIGHT, signUp } from "./support/team";
import { expect, test } from "./support/test";

const COLUMNS = ["To Do", "In Progress", "Done"];
const PICTURE = [...readFileSync(new URL("../public/icon-192.png", import.meta.url))];

test.use({ failingRequests: true });

const board = (app: App) => Promise.all(COLUMNS.map((name) => app.column(name).locator(".card a").allInnerTexts()));

test("fifty edits made offline outlast closing the browser, and reach a second one", async ({
  app: second,
  device,
  server,
}) => {
  test.setTimeout(180_000);
  await second.open("Fix login bug");
  await second.addProperty("Number", "Points");
  await second.page.keyboard.press("Escape");
  await second.settled();
  const phone = device();
  let app = await phone.install(4);
  const before = Number(server.sql("select count(*) from changes"));
  phone.setOnline(false);
  await expect(app.saveState).toHaveText("Offline");

  for (let round = 0; round < 7; round++) {
    const title = `Offline ${round}`;
    await app.addCard("To Do", title);
    await app.menu(title, "Move to…", COLUMNS[1 + (round % 2)]);
    await app.menu(title, "Pin");
    await app.tag(title, `tag ${round % 3}`);
    await app.open(title);
    await app.body.fill(`Text ${round}`);
    await app.panel.getByLabel("Points", { exact: true }).fill(`${round + 1}`);
    await app.page.keyboard.press("Enter");
    await app.comment(`Remark ${round}`);
    await app.panel.getByRole("button", { name: "Close" }).click();
  }
  await app.menu("Review PR 42", "Move to trash");
  await expect(app.saveState).toHaveText("Not saved · 50 waiting");
  const expected = await board(app);
  expect(expected[2][1]).toMatch(/Offline 1\s+Text 1\s+tag 1\s+Points\s+2/);
  // The indicator counts an edit before the device has stored it.
  await app.settled();

  app = await phone.open();
  await expect.poll(() => board(app)).toEqual(expected);
  await expect(app.saveState).toHaveText("Not saved · 50 waiting");
  await app.open("Offline 3");
  await expect(app.body).toHaveText("Text 3");
  await expect(app.panel.locator(".comments li")).toHaveText([/Remark 3/]);
  await app.page.keyboard.press("Escape");
  expect(Number(server.sql("select count(*) from changes"))).toBe(before);

  phone.setOnline(true);
  await expect(app.saveState).toHaveText("Saved", { timeout: 45_000 });
  for (const browser of [app, second]) await expect.poll(() => board(browser)).toEqual(expected);
  await second.open("Offline 6");
  await expect(second.panel.locator(".comments li")).toHaveText([/Remark 6/]);
  expect(Number(server.sql("select count(*) from changes where action <> 'save_text'"))).toBe(before + 43);
  await expect.poll(() => phone.stored(app, "outbox")).toEqual([]);
});

test("offline, notes that were never opened are read and searched, and the rest says that it needs the server", async ({
  app: desk,
  device,
}) => {
  await desk.open("Write release notes");
  await desk.body.fill(`${"Filler. ".repeat(40)}Mention the crème brûlée.`);
  await expect(desk.saveState).toHaveText("Saved");
  const phone = device();
  await phone.install(4);
  phone.setOnline(false);
  const app = await phone.open("/");
  await app.go("Notes");
  await app.page.getByRole("searchbox").fill("CREME brulee");
  await expect(app.page.getByRole("list", { name: "Notes" }).getByRole("listitem")).toHaveText([/Write release notes/]);
  await expect(app.page.getByText("only the notes on this device")).toBeVisible();
  await app.open("Write release notes");
  await expect(app.body).toContainText("crème brûlée");
  await app.page.keyboard.press("ControlOrMeta+k");
  await app.page.keyboard.type("login");
  await app.choose("Fix login bug");
  await app.press("Version history");
  await expect(app.toasts).toContainText("This needs the server");
  await expect(app.chat).toContainText("This needs the server");
  await app.go("Activity");
  await expect(app.page.getByRole("main")).toContainText("This needs the server");
  await app.go("Workspace board");
  await app.menu("Fix login bug", "Move to trash");
  await app.page.keyboard.press("ControlOrMeta+z");
  await expect(app.toasts).toContainText("Undone: Moving “Fix login bug” to the trash");
  await expect(app.note("Fix login bug")).toBeVisible();
  phone.setOnline(true);
  await expect(app.saveState).toHaveText("Saved", { timeout: 30_000 });
  await app.ready();
  await expect(desk.note("Fix login bug")).toBeVisible();
});

test("an edit whose target has gone is kept and explained, through a reload", async ({ app: desk, device }) => {
  const phone = device();
  const app = await phone.install(4);
  phone.setOnline(false);
  await app.open("Fix login bug");
  await app.comment("It was the cookie.");
  await app.addCard("Done", "After it");
  await desk.menu("Fix login bug", "Move to trash");
  await desk.go("Trash");
  await desk.press("Empty trash");
  await desk.page.getByRole("dialog").getByRole("button", { name: "Empty trash" }).click();
  await desk.settled();
  phone.setOnline(true);
  await expect(app.panel).toContainText("This does not exist");
  await expect(app.saveState).toHaveText("Not saved · 1 refused");
  await app.reload();
  await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap", "After it"]);
  await app.saveState.getByRole("button").click();
  await expect(app.page.getByRole("dialog")).toContainText(
    /Comment on “Fix login bug”.*has been deleted.*It was the cookie/,
  );
  await app.press("Keep as a note");
  await expect(app.body).toHaveText("It was the cookie.");
  await expect(app.saveState).toHaveText("Saved");
});

test("edits wait through an expired login, and are never sent as somebody else's", async ({
  app: desk,
  device,
  server,
  visitor,
}) => {
  await signUp(await visitor(await invite(desk, "an editor")));
  const phone = device();
  const app = await phone.install(4);
  phone.setOnline(false);
  await app.addCard("Done", Array.from({ length: 12 }, (_, number) => `Card ${number}`).join("\n"));
  await app.settled();
  server.sql("delete from logins where user_id in (select id from users where is_admin)");
  phone.setOnline(true);
  await app.page.getByRole("link", { name: "Sign in to send 12 changes" }).click();
  await app.signIn(NIGHT.Email);
  await app.ready();
  await expect(app.saveState).toHaveText("Saved");
  await expect(app.titles("Done")).toHaveCount(1);
  await app.go("Settings");
  await app.press("Sign out");
  await expect(app.page).toHaveURL(/\/login$/);
  await app.signIn();
  await expect(app.titles("Done")).toHaveCount(13);
  await expect(app.saveState).toHaveText("Saved");
  const authors = "select distinct is_admin from changes join users on id = user_id where action = 'create_note'";
  expect(server.sql(authors)).toEqual(["t"]);
});

test("a removed member's tab and device stop showing the workspace on their next contact", async ({
  app: owner,
  device,
  visitor,
}) => {
  await signUp(await visitor(await invite(owner, "an editor")));
  const [tablet, phone] = [device(), device()];
  const [open, closed] = [await tablet.install(4, NIGHT.Email), await phone.install(4, NIGHT.Email)];
  for (const each of [tablet, phone]) each.setOnline(false);
  await closed.page.goto("about:blank");
  await changeMember(owner, "Remove from workspace");
  await owner.page
    .getByRole("dialog")
    .getByRole("button", { name: /^Remove/ })
    .click();
  await expect(owner.page.getByText("Night shift")).toHaveCount(0);
  await expect(open.note("Fix login bug")).toBeVisible();
  for (const each of [tablet, phone]) each.setOnline(true);
  await expect(open.toasts).toContainText("no longer", { timeout: 30_000 });
  await closed.page.goto(phone.url);
  for (const [each, app] of [
    [tablet, open],
    [phone, closed],
  ] as const) {
    await app.ready();
    await expect(app.note("Fix login bug")).toHaveCount(0);
    await expect.poll(async () => (await each.stored(app, "replica")).join()).not.toContain("Fix login bug");
  }
});

test("signing out warns of unsent edits, and leaves nothing for the next person", async ({
  app: desk,
  device,
  server,
}) => {
  await desk.ready();
  server.command(["user", "add", "next@example.com", "--password-stdin"], PASSWORD);
  const laptop = device();
  const app = await laptop.install(4);
  const other = await app.anotherTab();
  await laptop.context.route("**/api/apply_edit*", (route) => route.abort());
  await app.column("Done").getByRole("textbox").fill("Half typed");
  await app.addCard("To Do", "Never sent");
  await app.go("Settings");
  await app.press("Sign out");
  await expect(app.page.getByRole("dialog")).toContainText("1 change has not reached the server");
  await app.page.getByRole("dialog").getByRole("button", { name: "Sign out" }).click();
  for (const tab of [app, other]) await expect(tab.page).toHaveURL(/\/login$/);
  expect([await laptop.stored(app, "replica"), await laptop.stored(app, "outbox")]).toEqual([[], []]);
  expect(await app.page.evaluate(() => localStorage.length)).toBe(0);
  // Its form is used below, and must not be cut short.
  await app.page.waitForLoadState();
  laptop.setOnline(false);
  await expect(other.page.goto(`${laptop.url}/board`)).rejects.toThrow();
  laptop.setOnline(true);
  await app.signIn("next@example.com");
  await app.ready();
  await expect(app.page.locator(".card")).toHaveCount(0);
});

test("a proxy's own sign-in page shows, and is not kept as the app", async ({ app: desk, device, server }) => {
  await desk.ready();
  const laptop = device();
  const app = await laptop.install(4);
  await server.stop();
  const proxy = await laptop.answerWith("<h1>Proxy sign-in</h1>");
  await app.addCard("Done", "Behind the proxy");
  await expect(app.saveState).toHaveText("Not saved · 1 waiting");
  await app.page.reload();
  await expect(app.page.getByRole("heading")).toHaveText("Proxy sign-in");
  await proxy.stop();
  await app.page.reload();
  await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap", "Behind the proxy"]);
  await server.start();
  await expect(app.saveState).toHaveText("Saved", { timeout: 30_000 });
});

test("what another app shares becomes a note, with its picture, offline too", async ({ app: desk, device }) => {
  const phone = device();
  const app = await phone.install(4);
  const manifest = (await (await app.page.request.get(`${phone.url}/manifest.webmanifest`)).json()) as {
    share_target: { action: string };
    shortcuts: { url: string }[];
  };
  phone.setOnline(false);
  // As the phone does: a form that is posted to the target.
  await app.page.evaluate(
    ([action, bytes]) => {
      const form = Object.assign(document.createElement("form"), {
        action,
        method: "post",
        enctype: "multipart/form-data",
      });
      const files = new DataTransfer();
      files.items.add(new File([new Uint8Array(bytes)], "shelf.png", { type: "image/png" }));
      const fields = [
        { name: "title", value: "A shelf" },
        { name: "url", value: "https://example.com/shelf" },
        { name: "files", type: "file", files: files.files },
      ];
      form.append(...fields.map((field) => Object.assign(document.createElement("input"), field)));
      document.body.appendChild(form).submit();
    },
    [manifest.share_target.action, PICTURE] as const,
  );
  await expect(app.page.getByRole("dialog")).toContainText(/A shelf.*example.com\/shelf.*shelf.png/);
  await app.press("Save");
  await expect(app.panel.getByLabel("Title")).toHaveValue("A shelf");
  await expect(app.saveState).toHaveText("Not saved · 2 waiting");
  await expect(app.body.locator("img[src]")).toHaveJSProperty("naturalWidth", 192);

  await app.page.goto(phone.url + manifest.shortcuts[0].url);
  await expect(app.panel.getByLabel("Title")).toBeFocused();
  await app.page.keyboard.type("From the shortcut");
  phone.setOnline(true);
  await desk.go("Notes");
  await expect(desk.note("From the shortcut")).toBeVisible({ timeout: 30_000 });
  await desk.open("A shelf");
  await expect(desk.body.locator("img[src]")).toHaveJSProperty("naturalWidth", 192);
});

test("an offline card outlives its column, and emptying the trash spares what came there since", async ({
  app: desk,
  device,
}) => {
  await desk.menu("Review PR 42", "Move to trash");
  await desk.settled();
  const phone = device();
  const app = await phone.install(3);
  await app.go("Trash");
  await expect(app.note("Review PR 42")).toBeVisible();
  phone.setOnline(false);
  await app.press("Empty trash");
  await app.page.getByRole("dialog").getByRole("button", { name: "Empty trash" }).click();
  await app.go("Workspace board");
  await app.addCard("In Progress", "On the train");
  await app.menu("On the train", "Move to…", "Done");
  await desk.menu("Fix login bug", "Move to trash");
  await desk.columnMenu("In Progress", "Delete column");
  await expect(desk.column("In Progress")).toBeHidden();
  await desk.settled();
  phone.setOnline(true);
  await expect(desk.titles("Done")).toHaveText(["Plan Q4 roadmap", "On the train"], { timeout: 30_000 });
  await expect(app.saveState).toHaveText("Not saved · 1 refused");
  await desk.go("Trash");
  await expect(desk.note("Fix login bug")).toBeVisible();
});

test("an open tab shows, finds and takes over what another typed offline", async ({ app: desk, device }) => {
  const phone = device();
  const first = await phone.install(4);
  const second = await first.anotherTab();
  phone.setOnline(false);
  await first.page.bringToFront();
  await first.open("Fix login bug");
  await first.body.fill(`${"Some words. ".repeat(20)}Zebra`);
  await expect(second.saveState).toHaveText("Not saved · 1 waiting");
  await first.page.close();
  await second.page.getByRole("searchbox").fill("zebra");
  await expect(second.page.locator(".card-title")).toHaveText(["Fix login bug"]);
  await second.open("Fix login bug");
  await expect(second.body).toContainText("Zebra");
  phone.setOnline(true);
  await expect(second.saveState).toHaveText("Saved", { timeout: 30_000 });
  await second.body.fill("Shorter");
  await expect(desk.note("Fix login bug")).toContainText("Shorter");
  await expect.poll(() => second.page.evaluate(() => Object.keys(localStorage).join())).not.toContain("draft:");
});

test("on a line that hangs, undo takes back the step before it, and the indicator says so", async ({ app, page }) => {
  const release = await app.holdBack("**/api/apply_edit*");
  await app.menu("Fix login bug", "Move to trash");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.note("Fix login bug")).toBeVisible();
  await app.addCard("Done", "Later");
  await expect(app.saveState).toHaveText("Not saved · 3 waiting");
  release();
  await expect(app.saveState).toHaveText("Saved");
  await expect(page.locator(".card-title")).toHaveCount(5);
});
