// Each wire format, against a mock that others wrote and against OpenAI's own schema.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { LLMock } from "@copilotkit/aimock";
import { Ajv2020 } from "ajv/dist/2020.js";
import { sample } from "./support/samples";
import { expect, test } from "./support/test";

const FORMATS = [
  {
    provider: "compatible",
    path: "/v1/chat/completions",
    header: "authorization",
    schema: "CreateChatCompletionRequest",
  },
  { provider: "openai", path: "/v1/responses", header: "authorization", schema: "CreateResponse" },
  { provider: "anthropic", path: "/v1/messages", header: "x-api-key" },
];

function faultsOf(body: unknown, schema: string): unknown[] {
  const schemas = JSON.parse(readFileSync(sample("openai/schemas.json"), "utf8")) as object;
  const ajv = new Ajv2020({ strict: false, validateFormats: false, validateSchema: false }).addSchema(
    schemas,
    "openai",
  );
  return ajv.validate({ $ref: `openai#/components/schemas/${schema}` }, body) ? [] : (ajv.errors ?? []);
}

test.use({ withModel: false, failingRequests: true });

for (const { provider, path, header, schema } of FORMATS) {
  test(`the ${provider} provider calls a tool, outlasts a 429 and carries on`, async ({ app, server }) => {
    const mock = new LLMock({ port: 0, host: "127.0.0.1", chunkSize: 3 });
    const create = { name: "create_notes", arguments: JSON.stringify({ notes: [{ title: "Été", column: "Done" }] }) };
    mock.on({ userMessage: "Thanks" }, { content: "Welcome." });
    mock.on({ hasToolResult: true }, { content: "Added." });
    mock.on({ userMessage: "Add it" }, { toolCalls: [create] });
    mock.nextRequestError(429);
    const address = await mock.start();
    // The mock's own journal has requests only after translating them.
    const sent: { url?: string; key: unknown; body: unknown }[] = [];
    const recorder = createServer((from, to) => {
      void text(from).then((body) => {
        sent.push({ url: from.url, key: from.headers[header], body: JSON.parse(body) });
        request(address + from.url, { method: "POST", headers: from.headers }, (answer) =>
          answer.pipe(to.writeHead(answer.statusCode!, answer.headers)),
        ).end(body);
      });
    });
    await once(recorder.listen(0, "127.0.0.1").unref(), "listening");
    try {
      await server.stop();
      server.settings = {
        SIDELONG_LLM_PROVIDER: provider,
        SIDELONG_LLM_BASE_URL: `http://127.0.0.1:${(recorder.address() as AddressInfo).port}/v1`,
        SIDELONG_LLM_MODEL: "mock",
        SIDELONG_LLM_API_KEY: "key-for-tests",
      };
      await server.start();
      await app.reload();
      await app.ask("Add it");
      await expect(app.lastTurn).toContainText("Added.");
      await app.ask("Thanks");
      await expect(app.lastTurn).toContainText("Welcome.");
      await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap", "Été"]);
    } finally {
      recorder.closeAllConnections();
      await mock.stop();
    }
    expect(sent).toMatchObject(Array(4).fill({ url: path, key: expect.stringContaining("key-for-tests") }));
    if (schema) expect(sent.flatMap(({ body }) => faultsOf(body, schema))).toEqual([]);
  });
}
