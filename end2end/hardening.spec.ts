import type { Page } from "@playwright/test";
import { App, EMAIL, PASSWORD } from "./support/app";
import { makeToken, Mcp } from "./support/mcp";
import { invite, signUp } from "./support/team";
import { expect, test } from "./support/test";

test.use({
  launchOptions: {
    executablePath: process.env.SIDELONG_CHROMIUM,
    args: ["--host-resolver-rules=MAP notes.test 127.0.0.1"],
  },
});

/** Tries to leave an attribute, a script, a title and a text area. Short enough for a name. */
const MARKUP = `'"></script></title></textarea><img/id=bad src=x onerror=bad()>`;

/** As the server wrote it, and as the browser then has it. */
async function expectText(page: Page, address: string): Promise<void> {
  const html = await (await page.goto(new URL(address, page.url()).href))!.text();
  await expect(page.locator(".shell[aria-busy]")).toHaveCount(0);
  await expect(page.locator("body"), address).toContainText("onerror=bad()");
  expect(
    await page.evaluate((html) => new DOMParser().parseFromString(html, "text/html").querySelector("#bad"), html),
    address,
  ).toBeNull();
  await expect(page.locator("#bad"), address).toHaveCount(0);
}

test("markup in every field stays text on every page", async ({ app, page, server, provider, visitor }) => {
  test.slow();
  const mcp = await Mcp.connect(server, makeToken(server, "--name", MARKUP));
  await app.go("Members");
  await app.press("Rename");
  await app.answer(MARKUP);
  await app.go("Settings");
  await app.press("Change name");
  await app.answer(MARKUP);
  await expect(page.getByRole("dialog")).toBeHidden();
  const instructions = page.locator(".instructions textarea");
  await expect(instructions).toHaveCount(2);
  for (const field of await instructions.all()) await field.fill(MARKUP);
  await app.go("Administration");
  await app.press("New plan");
  await app.fillIn({ Name: MARKUP });
  const invitation = await invite(app, "an editor");
  const night = await visitor(invitation);
  await expectText(night.page, invitation);
  await signUp(night, { Name: `N${MARKUP}`, Email: `${MARKUP.replaceAll(" ", "/")}@example.com`, Password: PASSWORD });

  const values = { [`Text ${MARKUP}`]: MARKUP, [`Choice ${MARKUP}`]: MARKUP, [`Who ${MARKUP}`]: [`N${MARKUP}`] };
  for (const [index, type] of ["text", "select", "person"].entries())
    await mcp.call("create_property", {
      name: Object.keys(values)[index],
      type,
      options: type === "select" ? [MARKUP] : undefined,
    });
  await mcp.call("create_column", { name: MARKUP });
  const note = {
    title: MARKUP,
    body: `${MARKUP}\n\n[link](javascript:bad())`,
    tags: [MARKUP],
    properties: values,
    column: MARKUP,
  };
  const [{ id }, trashed] = (await mcp.call("create_notes", { notes: [note, note] })).notes;
  await mcp.call("trash_notes", { ids: [trashed.id] });
  await mcp.call("create_board", { note: id, columns: [MARKUP] });
  await app.visit(`/board?note=${id}`);
  await app.comment(`@N${MARKUP} ${MARKUP}`);
  await app.body.waitFor();
  await app.dropFile(`${MARKUP}.html`, MARKUP, app.body);
  await app.settled();
  provider.play(() => [MARKUP]);
  await app.ask(MARKUP);
  await app.visit(`/notes?q=${encodeURIComponent(MARKUP)}`);
  await app.press("Save view");
  await app.answer(MARKUP);
  await app.settled();
  await app.visit("/board");
  await app.press("Share this board");
  await app.press("Create a public link");
  const shared = await app.takeLink("Public link");

  const notes = [`/notes?q=${encodeURIComponent(MARKUP)}`, "/notes?layout=table", `/board?note=${id}`, `/board/${id}`];
  for (const path of [...notes, "/trash", "/activity", "/organise", "/workspace", "/admin", "/settings"])
    await expectText(page, path);
  for (const path of ["/inbox", shared, `${shared}?card=${id}`]) await expectText(night.page, path);
  await expect(night.page.locator("[href^=javascript]")).toHaveCount(0);
  await page.keyboard.press("ControlOrMeta+k");
  await expect(page.getByRole("dialog")).toContainText(MARKUP);
  await expect(page.locator("#bad")).toHaveCount(0);
});

test("the policy allows only the app's own scripts, and cookies are Secure under https", async ({ app, server }) => {
  const policy = (await app.page.request.get(`${server.url}/board`)).headers()["content-security-policy"];
  expect(policy).toMatch(
    /^default-src 'self';.*frame-ancestors 'none'; script-src 'self' 'nonce-[\w-]+' 'wasm-unsafe-eval';/,
  );

  await app.page.goto("about:blank");
  await server.stop();
  server.settings.SIDELONG_PUBLIC_URL = "https://notes.example";
  await server.start();
  const body = new URLSearchParams({ email: EMAIL, password: PASSWORD });
  const signedIn = await fetch(`${server.url}/api/public/sign_in`, {
    method: "POST",
    body,
    redirect: "manual",
    headers: { origin: "https://notes.example" },
  });
  expect(signedIn.headers.get("set-cookie")).toMatch(/HttpOnly; SameSite=Lax; Secure/);
});

test("over plain http under a host name a login lasts, and notes and copying work", async ({ page, server }) => {
  const app = new App(page);
  await app.setUp(server.printed.replace("127.0.0.1", "notes.test"));
  expect(await page.evaluate(() => [isSecureContext, "clipboard" in navigator])).toEqual([false, false]);
  await app.addCard("To Do", "From the attic");
  await app.settled();
  await app.reload();
  await app.open("From the attic");
  await app.body.fill("Words");
  await app.expectText("Words");
  await app.go("Members");
  await app.press("Invite a viewer");
  await app.press("Copy");
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
});
