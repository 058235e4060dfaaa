// The requests of a signed-in tab and of an MCP client, sent without either.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { Agent, type IncomingMessage, request } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { isDeepStrictEqual } from "node:util";
import WebSocket from "ws";
import { EMAIL, PASSWORD } from "./app";
import type { Result } from "./mcp";

export interface Column {
  id: string;
  total: number;
  cards: { id: string; title: string }[];
}

/** The parts of a turn's events that tests read. */
export interface TurnEvent {
  Began?: { ending: unknown; steps: { proposal: unknown }[] };
  Proposed?: unknown;
  Ended?: { ending: unknown };
}

export class Refusal extends Error {
  constructor(
    readonly status: number | undefined,
    body: string,
  ) {
    super(`${status}: ${body}`);
  }
}

export const newId = (): string =>
  Array.from(randomBytes(10), (byte) => "23456789abcdefghjkmnpqrstuvwxyz"[byte % 31]).join("");

export const boardQuery = (note?: string, filters = {}): object => ({
  query: { Board: [note ? { note } : "workspace", filters] },
  with_rows: true,
});

export class Caller {
  /** Benchmarks also call the program of release 0.1, which has no replica. */
  isRelease01 = false;
  private readonly agent = new Agent({ keepAlive: true });

  constructor(
    readonly url: string,
    readonly cookie = "",
    readonly token = "",
  ) {}

  static async signIn(url: string, token = "", password = PASSWORD, email = EMAIL): Promise<Caller> {
    const body = new URLSearchParams({ email, password });
    const response = await fetch(`${url}/api/public/sign_in`, { method: "POST", body, redirect: "manual" });
    if (!response.ok) throw new Refusal(response.status, await response.text());
    return new Caller(url, response.headers.getSetCookie()[0].split(";")[0], token);
  }

  /** The same login, at another address. */
  at(url: string): Caller {
    return new Caller(url, this.cookie, this.token);
  }

  /** Resolves once the answer begins. */
  async send(path: string, body: object, headers: Record<string, string> = {}): Promise<IncomingMessage> {
    const sent = request(this.url + path, {
      method: "POST",
      agent: this.agent,
      headers: { cookie: this.cookie, "content-type": "application/json", ...headers },
    });
    const [response] = (await once(sent.end(JSON.stringify(body)), "response")) as [IncomingMessage];
    sent.on("error", (error) => response.destroy(error));
    if (response.statusCode !== 200) throw new Refusal(response.statusCode, await text(response));
    return response;
  }

  async call<T>(name: string, input: object = {}): Promise<T> {
    return JSON.parse(await text(await this.send(`/api/${name}`, input))) as T;
  }

  sendTool(name: string, input: object, key?: string): Promise<IncomingMessage> {
    const headers = {
      authorization: `Bearer ${this.token}`,
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": "2025-11-25",
      ...(key && { "idempotency-key": key }),
    };
    return this.send(
      "/mcp",
      { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } },
      headers,
    );
  }

  async tool(name: string, input: object = {}, key?: string): Promise<Result> {
    const answer = await text(await this.sendTool(name, input, key));
    const content = (JSON.parse(answer) as { result?: { structuredContent?: Result } }).result?.structuredContent;
    if (!content) throw new Refusal(422, answer);
    return content;
  }

  /** Of the workspace's board, or of a note's. */
  async columns(note?: string): Promise<Column[]> {
    const id = note ? { note } : "workspace";
    if (this.isRelease01)
      return (await this.call<{ board: { columns: Column[] } }>("load_board", { id, filters: {} })).board.columns;
    const [{ catalog }, { rows }] = await Promise.all([
      // From before any change, so that it has the catalog.
      this.call<{ catalog: { boards: { link: { id: unknown }; columns: Column[] }[] } }>("load_patch", { since: 0 }),
      this.call<{ rows: { id: string; title: string; place: { column: string } }[] }>("run_query", boardQuery(note)),
    ]);
    const { columns } = catalog.boards.find(({ link }) => isDeepStrictEqual(link.id, id))!;
    return columns.map((column) => ({ ...column, cards: rows.filter(({ place }) => place.column === column.id) }));
  }

  async addCard(
    column: string,
    title: string,
    { id = newId(), body = "", tags = [] as string[] } = {},
  ): Promise<string> {
    const slot = { column, before: null };
    await this.call("create_note", { creation: { id, key: id, title, body, tags, slot, made_at: 0 } });
    return id;
  }

  /** Resolves to the change's number. */
  async edit(edit: object): Promise<number> {
    return (await this.call<{ change: number }>("apply_edit", { key: newId(), edit })).change;
  }

  move(card: string, column: string, key = newId()): Promise<unknown> {
    return this.call("apply_edit", { key, edit: { Move: [[card], { column, before: null }] } });
  }

  /** Resolves to the new version. */
  save(id: string, version: number, title: string, body: string, key = newId()): Promise<number> {
    return this.call("save_text", { key, id, version, title, body, overrides: false });
  }

  ask(turn: string, request: object, conversation = turn): Promise<IncomingMessage> {
    return this.send("/api/ask", { request: { turn, conversation, request, context: {}, time_zone: "UTC" } });
  }

  /** Resolves once the server has given the latest change, and then tells `hear` of each later one. */
  async listen(hear: (change: number) => void): Promise<WebSocket> {
    const socket = new WebSocket(`${this.url.replace("http", "ws")}/api/live`, { headers: { cookie: this.cookie } });
    await once(socket, "message");
    return socket.on("message", (news: Buffer) => hear((JSON.parse(String(news)) as { change: number }).change));
  }
}

export async function* events(stream: IncomingMessage): AsyncGenerator<TurnEvent> {
  for await (const line of createInterface(stream)) yield JSON.parse(line) as TurnEvent;
}

/** `undefined` if the stream ends before the turn does. */
export async function ending(stream: IncomingMessage): Promise<unknown> {
  const lines = (await text(stream)).trim().split("\n");
  const last = JSON.parse(lines[lines.length - 1]) as TurnEvent;
  return last.Ended?.ending ?? last.Began?.ending ?? undefined;
}
