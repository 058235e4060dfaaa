import { EMAIL, PASSWORD } from "./support/app";
import type { Server } from "./support/server";
import { SignIn } from "./support/sign-in";
import { expect, test } from "./support/test";

test.use({ withModel: false, failingRequests: true });

function post(server: Server, path: string, form: Record<string, string>): Promise<Response> {
  return fetch(server.url + path, { method: "POST", body: new URLSearchParams(form) });
}

test("pasting the address is enough: sign in, consent, call, refresh, revoke", async ({
  app,
  page,
  context,
  server,
}) => {
  const editor = new SignIn(server);
  await editor.begin();
  await page.goto("about:blank");
  await context.clearCookies();
  await page.goto(editor.address);
  await app.signIn();
  await expect(page.getByRole("heading")).toHaveText("Let “Test editor” use your notes?");
  await expect(page.getByRole("main")).toContainText(new URL(editor.redirectUrl).host);
  await expect(page.getByLabel("May see what is on my screen")).not.toBeChecked();
  await page.getByRole("button", { name: "Allow" }).click();
  await page.waitForURL(/\/callback\?/);
  expect(Object.fromEntries(new URL(page.url()).searchParams)).toMatchObject({ state: "a b&c", iss: server.url });

  const mcp = await editor.finish(page.url());
  expect((await mcp.call("list_workspaces")).workspaces).toMatchObject([{ name: "Personal", may_write: true }]);
  const first = editor.saved!;
  editor.saved = { ...first, access_token: "lapsed" };
  await mcp.call("move_cards", { ids: "Fix login bug", column: "Done" });
  expect(editor.saved.refresh_token).not.toBe(first.refresh_token);
  const client_id = editor.registered!.client_id;
  const stale = { grant_type: "refresh_token", client_id, refresh_token: first.refresh_token! };
  expect((await post(server, "/oauth/token", stale)).status, "another terminal's copy").toBe(200);
  const unknown = await post(server, "/oauth/token", { ...stale, client_id: "forgotten" });
  expect([unknown.status, await unknown.json()]).toMatchObject([401, { error: "invalid_client" }]);

  await page.goto(`${server.url}/activity`);
  await expect(page.locator(".activity > ol > li").first()).toContainText(/Fix login bug moved to Done\s*Test editor/);
  await app.visit("/settings");
  await expect(page.getByRole("list", { name: "Connections" })).toContainText(/Test editor\s*Signed in/);
  expect((await post(server, "/oauth/revoke", { token: editor.saved.refresh_token! })).status).toBe(200);
  await expect(mcp.call("get_board")).rejects.toThrow();
});

test("the person picks the workspaces and the access", async ({ app, page, server }) => {
  await app.ready();
  for (const email of ["second@example.com", "third@example.com"])
    server.command(["user", "add", email, "--password-stdin"], PASSWORD);
  server.sql(`update workspaces w set name = split_part(email, '@', 1) from members join users u on u.id = user_id
    where workspace_id = w.id and email <> '${EMAIL}';
    insert into members select w.id, u.id, 'editor' from workspaces w, users u where email = '${EMAIL}' on conflict do nothing`);
  const editor = new SignIn(server);
  await editor.begin();
  await page.goto(editor.address);
  await page.getByRole("checkbox", { name: "second" }).check();
  await page.getByLabel("Read only").check();
  await page.getByRole("button", { name: "Allow" }).click();
  await page.waitForURL(/\/callback\?/);

  const mcp = await editor.finish(page.url());
  const granted = ["Personal", "second"].map((name) => ({ name, may_write: false }));
  expect((await mcp.call("list_workspaces")).workspaces).toMatchObject(granted);
  expect(await mcp.refusal("get_board")).toMatch(/Say which `workspace`.*Personal.*second/);
  expect(await mcp.refusal("get_board", { workspace: "third" })).toContain('["Personal","second"]');
  expect((await mcp.call("get_board", { workspace: "personal" })).pending_total).toBe(3);
  expect((await mcp.call("get_board", { workspace: "second" })).pending_total).toBe(0);
  expect(await mcp.names()).not.toContain("trash_notes");
  const write = await fetch(`${server.url}/mcp`, {
    method: "POST",
    headers: { authorization: `Bearer ${editor.saved!.access_token}` },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "trash_notes" } }),
  });
  expect([write.status, write.headers.get("www-authenticate")]).toEqual([
    403,
    expect.stringContaining("insufficient_scope"),
  ]);
});

test("a denied request goes back empty-handed, and a faulty one goes nowhere", async ({ app, page, server }) => {
  await app.ready();
  const editor = new SignIn(server);
  await editor.begin();
  const faults = {
    redirect_uri: "http://127.0.0.1/other",
    code_challenge_method: "plain",
    code_challenge: "",
    client_id: "x",
    resource: "https://other.example/mcp",
  };
  for (const [name, value] of Object.entries(faults)) {
    const address = new URL(editor.address);
    address.searchParams.set(name, value);
    await page.goto(address.href);
    await expect(page.getByRole("alert")).toContainText(`“${name}”`);
  }
  await page.goto(editor.address);
  await page.getByRole("button", { name: "Deny" }).click();
  await page.waitForURL(/callback\?error=access_denied&state=/);

  const register = (...redirect_uris: string[]) =>
    fetch(`${server.url}/oauth/register`, { method: "POST", body: JSON.stringify({ redirect_uris }) });
  const cursor = [
    "cursor://anysphere.cursor-mcp/oauth/callback",
    "https://editor.example/callback",
    "http://localhost:8787/callback",
  ];
  expect((await register(...cursor)).status).toBe(201);
  expect(await (await register("http://editor.example/callback")).json()).toMatchObject({
    error: "invalid_redirect_uri",
  });
});
