// A model that makes a list of tool calls and then says "Done.", in the streaming formats of three makers.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

type Json = Record<string, unknown>;
interface Call {
  name: string;
  namespace?: string;
  input: object;
}

const RESULT_KEYS = ["tool_use_id", "output", "functionResponse"];

function* objectsIn(value: unknown): Generator<Json> {
  if (typeof value !== "object" || value === null) return;
  yield value as Json;
  for (const inner of Object.values(value)) yield* objectsIn(inner);
}

/** Codex groups a server's tools in a namespace. The others put its name before each tool's. */
function toolsIn(request: Json): Omit<Call, "input">[] {
  const ours = [...objectsIn(request.tools)].filter(
    ({ name }) => typeof name === "string" && name.includes("sidelong"),
  );
  return ours.flatMap(({ name, tools }) =>
    Array.isArray(tools)
      ? tools.map((tool: Json) => ({ name: tool.name as string, namespace: name as string }))
      : [{ name: name as string }],
  );
}

function anthropic(id: string, call?: Call): Json[] {
  const [block, delta] = call
    ? [
        { type: "tool_use", id, name: call.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: "Done." },
      ];
  const usage = { input_tokens: 1, output_tokens: 1 };
  return [
    {
      type: "message_start",
      message: { id, type: "message", role: "assistant", model: "scripted", content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function responses(id: string, call?: Call): Json[] {
  const item = call
    ? {
        type: "function_call",
        call_id: id,
        name: call.name,
        namespace: call.namespace,
        arguments: JSON.stringify(call.input),
      }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
  return [
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id } },
  ];
}

function gemini(_: string, call?: Call): Json[] {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: "Done." };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}

const FORMATS = { "/messages": anthropic, "/responses": responses, ":streamGenerateContent": gemini };

export class ScriptedModel {
  /** Sidelong's tools, as the client offered them. */
  tools: Omit<Call, "input">[] = [];
  results: string[] = [];
  private readonly http = createServer((request, response) => {
    const path = new URL(request.url ?? "", "http://model").pathname;
    const format = Object.entries(FORMATS).find(([ending]) => path.endsWith(ending))?.[1];
    void text(request).then((body) => {
      if (!format) return response.writeHead(404).end();
      const call = this.next(JSON.parse(body) as Json);
      const line = (event: Json) =>
        `${typeof event.type === "string" ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.end(format(`step_${this.results.length}`, call).map(line).join(""));
    });
  });

  constructor(private readonly script: { tool: string; input: object }[]) {}

  async start(): Promise<string> {
    await once(this.http.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.http.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.http.closeAllConnections();
    this.http.close();
  }

  get transcript(): string[] {
    const step = (result: string, at: number) => `> ${JSON.stringify(this.script[at])}\n< ${result.slice(0, 400)}`;
    return this.results.map(step);
  }

  private next(request: Json): Call | undefined {
    // Clients also ask for such things as a title, without the tools.
    if (toolsIn(request).length === 0) return undefined;
    this.tools = toolsIn(request);
    const turns = (request.messages ?? request.input ?? request.contents) as Json[];
    const parts = turns.flatMap((turn) => [turn.content ?? turn.parts ?? turn].flat()) as Json[];
    this.results = parts.filter((part) => RESULT_KEYS.some((key) => part[key])).map((part) => JSON.stringify(part));
    const step = this.script.at(this.results.length);
    const tool = step && this.tools.find(({ name }) => name.endsWith(step.tool));
    return tool && { ...tool, input: step.input };
  }
}
