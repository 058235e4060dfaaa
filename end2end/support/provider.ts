// A Chat Completions server that plays a script. Each step may assert what it was sent.

import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface Sent {
  model: string;
  messages: { role: string; content: string | null }[];
  max_tokens?: number;
  tools: { function: { name: string } }[];
  /** The content of the last message. */
  last: string;
}

/** The pieces of a reply. A promise among them holds the rest back until it resolves. */
export type Reply = (string | { tool: string; arguments: object } | Promise<unknown>)[] | { status: number };

export class Provider {
  readonly requests: Sent[] = [];
  /** Failed assertions, and requests that the script did not expect. */
  readonly faults: unknown[] = [];
  readonly script: ((sent: Sent) => Reply)[] = [];
  /** Answers once the script is spent. */
  otherwise?: (sent: Sent) => Reply;
  /** The `authorization` header of each request. */
  readonly keys: unknown[] = [];
  /** Up to and without the protocol's own path. */
  url = "";
  private readonly server = createServer((request, response) => {
    this.keys.push(request.headers.authorization);
    if (request.url === "/v1/models") {
      response.end(JSON.stringify({ data: [{ id: "small" }, { id: "large" }] }));
      return;
    }
    json(request)
      .then((body) => this.answer(body as Sent, response))
      .catch((fault) => {
        this.faults.push(fault);
        response.destroy();
      });
  });

  async start(): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return (this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`);
  }

  play(...steps: ((sent: Sent) => Reply)[]): void {
    this.script.push(...steps);
  }

  stop(): void {
    this.server.closeAllConnections();
    this.server.close();
  }

  private async answer(body: Sent, response: ServerResponse): Promise<void> {
    const sent = { ...body, last: body.messages.at(-1)?.content ?? "" };
    // The app is only having its prompt read ahead.
    if (sent.max_tokens === 1) {
      response.writeHead(200, { "content-type": "text/event-stream" }).end("data: [DONE]\n\n");
      return;
    }
    this.requests.push(sent);
    const step = this.script.shift() ?? this.otherwise;
    if (!step) throw new Error(`an unexpected request: ${sent.last}`);
    const reply = step(sent);
    if (!Array.isArray(reply)) {
      response.writeHead(reply.status).end();
      return;
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    const send = (delta: object) => response.write(`data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`);
    for (const piece of reply) {
      if (typeof piece === "string") send({ content: piece });
      else if (piece instanceof Promise) await piece;
      else send({ tool_calls: [{ function: { name: piece.tool, arguments: JSON.stringify(piece.arguments) } }] });
    }
    response.end("data: [DONE]\n\n");
  }
}
