import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { Caller } from "./support/caller";
import { makeToken, Mcp, type Result } from "./support/mcp";
import type { Server } from "./support/server";
import { expect, test } from "./support/test";

interface Operation {
  operationId: string;
  description: string;
  requestBody: { content: Record<string, { schema: object }> };
  responses: Record<string, { content: Record<string, { schema: object }> }>;
}

const post = (server: Server, token: string, tool: string, body: object | string = {}, headers = {}) =>
  fetch(`${server.url}/v1/tools/${tool}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, ...headers },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });
const call = async (...request: Parameters<typeof post>) => (await (await post(...request)).json()) as Result;

test.beforeEach(({ app }) => app.ready());

test("the OpenAPI document has the tools of MCP, and both give the same results", async ({ server }) => {
  const token = makeToken(server);
  const mcp = await Mcp.connect(server, token);
  const document = (await (await fetch(`${server.url}/v1/openapi.json`)).json()) as {
    paths: Record<string, { post: Operation }>;
  };
  const operations = Object.entries(document.paths).map(([path, { post }]) => ({
    path,
    description: post.description,
    inputSchema: post.requestBody.content["application/json"].schema,
    outputSchema: post.responses[200].content["application/json"].schema,
  }));
  const { tools } = await mcp.client.listTools();
  expect(operations).toMatchObject(
    tools.map(({ name, description, inputSchema, outputSchema }) => ({
      path: `/v1/tools/${name}`,
      description,
      inputSchema,
      outputSchema,
    })),
  );
  for (const tool of ["get_board", "list_notes", "list_boards", "list_changes", "list_workspaces"])
    expect(await call(server, token, tool, "")).toEqual(await mcp.call(tool));
});

test("a script's results are not cut to a model's budget", async ({ server }) => {
  const [token, body] = [makeToken(server), "word ".repeat(40_000) + "end"];
  for (const batch of [0, 1, 2]) {
    const notes = Array.from({ length: 100 }, (_, at) => ({ title: `Card ${batch} ${at}`, column: "In Progress" }));
    await call(server, token, "create_notes", { notes });
  }
  await call(server, token, "create_notes", { notes: [{ title: "Long", body }] });
  const board = await call(server, token, "get_board");
  expect([board.partial, JSON.stringify(board).match(/"Card /g)?.length]).toEqual([undefined, 300]);
  expect((await call(server, token, "get_notes", { ids: ["Long"] })).notes[0].body).toBe(body);
  expect(await (await Mcp.connect(server, token)).call("get_notes", { ids: "Long" })).toHaveProperty("partial");
});

test("hidden notes are found only by a token that was granted them, and never over MCP", async ({ server }) => {
  const caller = await Caller.signIn(server.url);
  const [card] = (await caller.columns())[0].cards;
  await caller.edit({ Hide: [[card.id], true] });
  const [plain, granted] = [makeToken(server), makeToken(server, "--hidden")];
  expect(JSON.stringify(await call(server, plain, "get_board"))).not.toContain(card.title);
  expect((await call(server, granted, "move_cards", { ids: [card.id], column: "Done" })).notes).toMatchObject([
    { title: card.title, column: "Done" },
  ]);
  expect(await (await Mcp.connect(server, granted)).refusal("get_notes", { ids: card.id })).not.toContain(card.title);
});

test("a write with a key is made once, and every failure is a problem document", async ({ server }) => {
  const token = makeToken(server);
  const create = () => call(server, token, "create_notes", { notes: [{ title: "Once" }] }, { "idempotency-key": "a" });
  expect(await create()).toEqual(await create());
  expect(server.sql("select count(*) from notes where title = 'Once'")).toEqual(["1"]);

  const expectProblem = async (request: Promise<Response>, status: number, detail: string) => {
    const response = await request;
    expect([response.status, response.headers.get("content-type"), await response.json()]).toMatchObject([
      status,
      "application/problem+json",
      { status, detail: expect.stringContaining(detail) },
    ]);
    return response.headers;
  };
  await expectProblem(post(server, "guess", "get_board"), 401, "unknown");
  await expectProblem(post(server, token, "get_tasks"), 404, "openapi.json");
  await expectProblem(post(server, token, "get_board", "{"), 400, "line 1");
  await expectProblem(post(server, token, "move_cards", { ids: ["Once"], column: "Dne" }), 422, "Done");
  await expectProblem(post(server, makeToken(server, "--read-only"), "trash_notes", { ids: ["Once"] }), 403, "allowed");
  const wrongMethod = await expectProblem(fetch(`${server.url}/v1/tools/get_board`), 405, "POST");
  expect(wrongMethod.get("allow")).toBe("POST");
  await expect(async () => {
    server.sql("update call_counts set calls = 6000, minute = date_trunc('minute', now())");
    expect((await expectProblem(post(server, token, "get_board"), 429, "")).get("retry-after")).toBe("60");
  }).toPass();
});

test("the manual's examples work", ({ server }) => {
  const manual = readFileSync(new URL("../docs/api.md", import.meta.url), "utf8");
  const examples = [...manual.matchAll(/```sh\n(curl[^`]*)```/g)].map(([, commands]) => commands);
  expect(examples.length).toBeGreaterThan(2);
  const env = { PATH: process.env.PATH, SITE: server.url, TOKEN: makeToken(server) };
  for (const example of examples) execFileSync("sh", ["-ec", example], { env, stdio: "pipe" });
  expect(
    server.sql("select c.name from notes join columns c on c.id = column_id where title = 'Renew the domain'"),
  ).toEqual(["Done"]);
});

test("Schemathesis finds no fault of the server and no reply outside its schema", async ({ server }, info) => {
  test.setTimeout(900_000);
  const checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance";
  const options = ["--checks", checks, "--seed", "1", "--max-examples", process.env.SIDELONG_EXAMPLES ?? "5"];
  const target = [
    `${server.url}/v1/openapi.json`,
    "--header",
    `Authorization: Bearer ${makeToken(server, "--screen")}`,
  ];
  mkdirSync(info.outputDir, { recursive: true });
  const run = promisify(execFile)(
    process.env.SIDELONG_PYTHON ?? "python3",
    ["-m", "schemathesis.cli", "run", ...target, ...options, "--phases", process.env.SIDELONG_PHASES ?? "fuzzing"],
    { cwd: info.outputDir, env: { PATH: process.env.PATH }, maxBuffer: Infinity },
  );
  const { stdout } = await run.catch((failure: { stdout: string }) => failure);
  console.log(stdout.slice(stdout.lastIndexOf("Test cases:")));
  expect([run.child.exitCode, stdout]).toEqual([0, expect.stringContaining("Tested: 32")]);
});
