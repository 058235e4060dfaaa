import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { EMAIL } from "./support/app";
import { makeToken, Mcp } from "./support/mcp";
import { expect, test } from "./support/test";

test.use({ withModel: false });

/** Unlike fetch, this sends the Host header that it is given. */
async function post(url: string, headers: Record<string, string>) {
  const accept = "application/json, text/event-stream";
  const sent = request(url, { method: "POST", headers: { accept, "content-type": "application/json", ...headers } });
  sent.end(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "get_board" } }));
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  return { status: response.statusCode, challenge: response.headers["www-authenticate"], body: await text(response) };
}

test.describe(() => {
  test.use({ failingRequests: true });

  test("a plain GET is refused; calls work after a restart and under the public name", async ({ app, server }) => {
    await app.ready();
    const [url, token] = [`${server.url}/mcp`, makeToken(server)];
    const authorization = `Bearer ${token}`;
    expect((await fetch(url)).status).toBe(405);
    expect((await fetch(url, { headers: { authorization, accept: "text/event-stream" } })).status).toBe(405);
    const mcp = await Mcp.connect(server, token, "2025-11-25");

    await server.stop();
    server.settings = { SIDELONG_PUBLIC_URL: "https://notes.example" };
    await server.start();
    expect((await mcp.call("get_board")).pending_total).toBe(3);
    const host = "notes.example";
    expect((await post(url, { host, authorization, origin: "https://notes.example" })).body).toContain("Fix login bug");
    expect((await post(url, { host, authorization, origin: "https://other.example" })).status).toBe(403);
    expect(await post(`${url}?access_token=${token}`, { host })).toMatchObject({
      status: 401,
      challenge:
        'Bearer resource_metadata="https://notes.example/.well-known/oauth-protected-resource/mcp", scope="read write"',
    });
    const { curl } = await mcp.call("create_upload", { filename: "~/a.txt" });
    expect(curl).toMatch(/ ~\/'a.txt' 'https:\/\/notes.example\/uploads\/\w+'$/);
  });
});

test("a token from settings is shown once, may only read, and ends when revoked", async ({ app, page, server }) => {
  await app.go("Settings");
  await expect(page.getByRole("textbox", { name: "Set-up" })).toHaveValue(
    `claude mcp add --transport http sidelong ${server.url}/mcp`,
  );
  await page.getByRole("button", { name: "New token" }).click();
  const sheet = page.getByRole("dialog");
  await sheet.getByLabel("Name").fill("Reader");
  await sheet.getByLabel("Read only").check();
  await sheet.getByRole("button", { name: "Create token" }).click();
  const token = await sheet.getByRole("textbox", { name: "Token" }).inputValue();
  const entry = { url: `${server.url}/mcp`, headers: { Authorization: `Bearer ${token}` } };
  const files = {
    Cursor: { mcpServers: { sidelong: entry } },
    "VS Code": { servers: { sidelong: { type: "http", ...entry } } },
  };
  for (const [client, file] of Object.entries(files)) {
    await sheet.getByRole("button", { name: client }).click();
    await expect
      .poll(async () => JSON.parse(await sheet.getByRole("textbox", { name: "Set-up" }).inputValue()) as unknown)
      .toEqual(file);
  }

  const mcp = await Mcp.connect(server, token);
  expect((await mcp.names()).filter((name) => !/^(get|list|search|read)_/.test(name))).toEqual([]);
  expect(await mcp.refusal("trash_notes", { ids: "Fix login bug" })).toContain("not allowed");
  expect((await mcp.call("get_board")).pending_total).toBe(3);
  await app.reload();
  expect(await page.content()).not.toContain(token);
  const list = page.getByRole("list", { name: "Connections" });
  await expect(list).toContainText(/Reader.*Read only.*Last used: Today.*Expires: /);
  expect(server.command(["token", "list", EMAIL]).output).toMatch(/^\w+\tread-only\tused 20.*\tReader\n$/);
  await list.getByRole("button", { name: "Revoke Reader" }).click();
  await sheet.getByRole("button", { name: "Revoke" }).click();
  await expect(list).toBeHidden();
  expect(await post(`${server.url}/mcp`, { authorization: `Bearer ${token}` })).toMatchObject({
    status: 401,
    challenge: expect.stringContaining("invalid_token"),
  });
});

test("a client sees the last focused tab only with permission, and the app says so", async ({ app, page, server }) => {
  const mcp = await Mcp.connect(server, makeToken(server, "--name", "Editor"));
  const screen = async () => (await mcp.call("get_screen")).sentences.join(" ");
  expect(await mcp.refusal("get_screen")).toContain("may not see the screen");
  await app.go("Settings");
  await page.getByLabel("May see what is on my screen").check();
  await app.settled();
  await app.go("Workspace board");
  await app.open("Review PR 42");
  await expect.poll(screen).toContain('the note "Review PR 42"');
  expect(await mcp.call("get_screen")).toMatchObject({ age_seconds: expect.any(Number), time_zone: "Europe/Paris" });
  await expect(page.locator(".sidebar")).toContainText("Editor looked at your screen");
  await expect(page.locator(".toasts")).toContainText("Editor looked at your screen");

  const other = await app.anotherTab();
  await other.visit("/notes?q=login");
  await expect.poll(screen).toContain('filtered by the search "login"');
  await page.evaluate(() => window.dispatchEvent(new Event("focus")));
  await expect.poll(screen).toContain('the note "Review PR 42"');
});

test("standing instructions reach clients whole, or as a pointer", async ({ app, page, server }) => {
  await app.go("Settings");
  const token = makeToken(server);
  const set = async (label: string, text: string) => {
    await page.getByLabel(label).fill(text);
    await page.getByLabel(label).blur();
    await app.settled();
  };
  await set("Workspace instructions", "Tag every bug.");
  await set("Your instructions", "Be brief.");
  expect((await Mcp.connect(server, token)).client.getInstructions()).toMatch(/Be brief\.\n[^]*Tag every bug\.$/);

  const long = "Say please. ".repeat(200).trim();
  await set("Your instructions", long);
  const mcp = await Mcp.connect(server, token, "2025-11-25");
  expect(mcp.client.getInstructions()).toMatch(/^[^]{500,1900}Call get_workspace[^]{0,80}$/);
  expect((await mcp.call("get_workspace")).instructions).toEqual({ user: long, workspace: "Tag every bug." });
  await app.reload();
  await expect(page.getByLabel("Your instructions")).toHaveValue(long);
});

interface Finished {
  code?: number;
  stdout: string;
}

const SCENARIOS = {
  "2025-11-25": ["server-initialize", "ping", "tools-list"],
  "2026-07-28": ["tools-list", "dns-rebinding-protection", "http-header-validation", "caching", "server-stateless"],
};

test("the protocol's conformance scenarios pass", async ({ app, server }, info) => {
  test.slow();
  await app.ready();
  // The suite cannot send a token, so this adds one. Two checks watch the stream of a tool that only the suite's own
  // example server has, so they are given a real one.
  const authorization = `Bearer ${makeToken(server)}`;
  const real = (text: string) => text.replace(/test_streaming_elicitation|test_logging_tool/g, "get_workspace");
  const proxy = createServer((from, to) => {
    const headers = JSON.parse(real(JSON.stringify(from.headers))) as Record<string, string>;
    delete headers["content-length"];
    const onward = request(server.url + from.url, { method: from.method, headers: { ...headers, authorization } });
    onward.on("response", (response) => response.pipe(to.writeHead(response.statusCode!, response.headers)));
    void text(from).then((body) => onward.end(real(body)));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/mcp`;
  const [suite, baseline] = [
    "../node_modules/@modelcontextprotocol/conformance/dist/index.js",
    "support/conformance.yml",
  ].map((path) => new URL(path, import.meta.url).pathname);
  try {
    for (const [version, scenarios] of Object.entries(SCENARIOS))
      for (const scenario of scenarios) {
        const options = [
          "--url",
          url,
          "--scenario",
          scenario,
          "--spec-version",
          version,
          "--expected-failures",
          baseline,
        ];
        const run = promisify(execFile)(process.env.SIDELONG_NEW_NODE ?? "node", [suite, "server", ...options], {
          cwd: info.outputPath(),
        });
        const { code, stdout }: Finished = await run.catch((failure: Finished) => failure);
        expect.soft(code, stdout).toBeUndefined();
        console.log(version, scenario, /Passed: .*/.exec(stdout)?.[0]);
      }
  } finally {
    proxy.closeAllConnections();
    proxy.close();
  }
});
