// What whoever runs the server sees: logs, metrics, health, overload, stopping, and the doctor.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { EMAIL, PASSWORD } from "./support/app";
import { Caller, ending, newId, type Refusal } from "./support/caller";
import { makeToken } from "./support/mcp";
import { freePort } from "./support/ports";
import { Postgres } from "./support/postgres";
import type { Server } from "./support/server";
import { expect, test } from "./support/test";

async function restart(server: Server, settings: Record<string, string>): Promise<Caller> {
  await server.stop();
  Object.assign(server.settings, settings);
  server.isQuiet = true;
  await server.start();
  server.command(["user", "add", EMAIL, "--password-stdin"], PASSWORD);
  return Caller.signIn(server.url, makeToken(server));
}

async function metric(address: string, name: string): Promise<number> {
  const lines = (await (await fetch(`http://${address}/metrics`)).text()).split("\n");
  return Number(lines.find((line) => line.startsWith(`sidelong_${name} `))?.split(" ")[1]);
}

test("the log names each request, and holds neither text nor secrets", async ({ server, provider }) => {
  const address = `127.0.0.1:${await freePort()}`;
  const caller = await restart(server, { SIDELONG_LOG_LEVEL: "", SIDELONG_METRICS_LISTEN: address });
  const tab = await caller.listen(() => undefined);
  await caller.addCard((await caller.columns())[0].id, "Zebra title", { body: "Zebra body" });
  await expect(caller.tool("get_notes", { ids: ["Zebra missing"], zebra: 1 })).rejects.toThrow();
  await expect(caller.call("create_note", { creation: "Zebra" })).rejects.toThrow();
  provider.play(() => ["Zebra answer"]);
  await ending(await caller.ask(newId(), { Message: "Zebra question" }));
  const headers = { cookie: caller.cookie, "x-request-id": "from-a-proxy" };
  for (const path of ["/notes?q=Zebra", "/shared/Zebra", "/Zebra"]) await fetch(server.url + path, { headers });
  const id = (await fetch(`${server.url}/healthz`)).headers.get("x-request-id");

  await expect.poll(() => server.log).toContain("/healthz");
  const lines = server.log
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as object);
  const line = (route: string, request_id: unknown): unknown =>
    expect.objectContaining({ level: "INFO", route, status: 200, span: { name: "request", request_id } });
  expect(lines).toEqual(expect.arrayContaining([line("/healthz", id), line("/notes", "from-a-proxy")]));
  for (const secret of ["zebra", PASSWORD, EMAIL, caller.token, caller.cookie.split("=")[1]])
    expect(server.log.toLowerCase()).not.toContain(secret.toLowerCase());

  const names = ['requests_total{route="/api/create_note",status="200"}', "live_tabs", "database_up", "turns_running"];
  await expect.poll(() => Promise.all(names.map((name) => metric(address, name)))).toEqual([1, 1, 1, 0]);
  tab.close();
});

test("health follows the database", async ({ server }) => {
  const database = new Postgres(join(server.dataDir, "shared"));
  await database.start();
  const caller = await restart(server, { DATABASE_URL: database.url() });
  const health = async () => (await fetch(`${server.url}/healthz`)).status;
  await database.stop("SIGQUIT");
  expect(await health()).toBe(503);
  expect(server.command(["doctor", "--listen", "127.0.0.1:0"])).toEqual({
    status: 1,
    output: expect.stringContaining("Check DATABASE_URL"),
  });
  await database.start();
  await expect.poll(health).toBe(200);
  await expect(() => caller.columns()).toPass();

  database.sql("alter table notes add check (title <> 'Refused')");
  await expect(caller.tool("create_notes", { notes: [{ title: "Refused" }] })).rejects.toMatchObject({ status: 500 });
  await server.stop();
  await database.stop();
});

test("past its limits it answers 503 at once, and finishes what it took on", async ({ server }) => {
  const address = `127.0.0.1:${await freePort()}`;
  const caller = await restart(server, { SIDELONG_METRICS_LISTEN: address });
  const column = (await caller.columns())[0].id;
  /** Sends the start of a body, and so holds its place. */
  const begin = (path: string, size: number) => {
    const headers = { cookie: caller.cookie, "content-length": size, "content-type": "application/json" };
    const held = request(server.url + path, { method: "POST", headers, agent: false }).on("error", () => undefined);
    held.write(Buffer.alloc(70_000, " "));
    return held;
  };
  const running = (count: number) =>
    expect.poll(() => metric(address, "requests_running"), { timeout: 60_000 }).toBe(count);

  const large = Array.from({ length: 4 }, () => begin("/api/save_text", 32 << 20));
  await running(4);
  const [refusal] = (await once(begin("/api/save_text", 1 << 20), "response")) as [{ headers: object }];
  expect(refusal).toMatchObject({ statusCode: 503, headers: { "retry-after": "1" } });
  large.forEach((held) => held.destroy());
  await running(0);

  const many = Array.from({ length: 500 }, () => begin("/api/save_text", 100_000));
  await running(500);
  const writes = Array.from({ length: 100 }, () =>
    caller.addCard(column, "Card").then(
      () => 200,
      (refusal: Refusal) => refusal.status,
    ),
  );
  const statuses = await Promise.all(writes);
  expect([new Set(statuses), (await fetch(`${server.url}/healthz`)).status]).toEqual([new Set([200, 503]), 200]);
  expect((await caller.columns())[0].total).toBe(statuses.filter((status) => status === 200).length);
  many.forEach((held) => held.destroy());
});

test("SIGTERM lets a turn finish, with nobody following it", async ({ server, provider }) => {
  const [caller, turn] = [await restart(server, {}), newId()];
  const isClosed = () =>
    fetch(`${server.url}/healthz`).then(
      () => false,
      () => true,
    );
  let release = (): void => undefined;
  provider.play(
    () => [
      new Promise<void>((resolve) => (release = resolve)),
      { tool: "create_notes", arguments: { notes: [{ title: "Late" }] } },
    ],
    () => ["Added."],
  );
  (await caller.ask(turn, { Message: "Add it" })).destroy();
  await expect.poll(() => provider.requests).toHaveLength(1);
  const stopped = server.stop("SIGTERM");
  await expect.poll(isClosed).toBe(true);
  // Longer than Ctrl-C would wait.
  setTimeout(release, 3_000);
  await stopped;
  await server.start();
  expect(await ending(await caller.send("/api/follow_turn", { turn }))).toBe("answered");
  expect((await caller.tool("list_notes")).notes).toMatchObject([{ title: "Late" }]);
});

test("the doctor says what is wrong, and how to fix it", async ({ server, provider }) => {
  const doctor = async (settings: Record<string, string>) => {
    const earlier = server.settings;
    server.settings = { ...earlier, SIDELONG_LISTEN: new URL(server.url).host, ...settings };
    return server.commandBeside(["doctor"]).finally(() => (server.settings = earlier));
  };
  const verdicts = (output: string) => output.match(/^(ok|warning|problem)/gm);
  const well = await doctor({ SIDELONG_LLM_MODEL: "small" });
  expect([well.status, verdicts(well.output)]).toEqual([
    0,
    ["ok", expect.stringMatching(/ok|warning/), "ok", "ok", "ok", "ok"],
  ]);
  expect((await doctor({})).output).toMatch(/does not list scripted\n.*It lists: .*small/);

  const nowhere = `http://127.0.0.1:${await freePort()}`;
  const ill = await doctor({
    SIDELONG_PUBLIC_URL: nowhere,
    SIDELONG_LLM_BASE_URL: nowhere,
    SIDELONG_EMBEDDING_MODEL: "default",
    HF_ENDPOINT: nowhere,
  });
  expect([ill.status, verdicts(ill.output)?.slice(2), provider.requests]).toEqual([
    1,
    ["problem", "ok", "problem", "problem"],
    [],
  ]);
  for (const fix of ["sidelong serve", "SIDELONG_LLM_BASE_URL", "HF_ENDPOINT"]) expect(ill.output).toContain(fix);
  const mistyped = join(server.dataDir, "mistyped");
  const { output } = await doctor({ SIDELONG_DATA_DIR: mistyped, SIDELONG_LISTEN: "3000" });
  expect(output).toMatch(/warning {2}Database: none in [^]*problem {2}Public URL: cannot listen on 3000/);
  expect(existsSync(mistyped)).toBe(false);
  expect((await doctor({ SIDELONG_DATA_DIR: join(server.dataDir, "control.lock") })).output).toContain("problem  Disk");
});
