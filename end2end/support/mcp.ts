// The official MCP client, connected to the server under test.

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect } from "@playwright/test";
import { EMAIL } from "./app";
import type { Server } from "./server";

/** The last revision with a handshake, and the stateless one. */
export const ERAS = ["2025-11-25", "2026-07-28"] as const;
export type Era = (typeof ERAS)[number];

type Texts = "id" | "title" | "body" | "text" | "url" | "curl" | "markdown" | "upload_id" | "task_definition";

/** The fields that tests go on to use. Each tool returns some of them. */
export interface Result extends Record<string, unknown>, Record<Texts, string> {
  notes: Result[];
  changes: Result[];
  sentences: string[];
}

export function makeToken(server: Server, ...flags: string[]): string {
  const { status, output } = server.command(["token", "create", EMAIL, ...flags]);
  expect([status, output]).toEqual([0, expect.stringMatching(/^sidelong_\w+\n$/)]);
  return output.trim();
}

export class Mcp {
  readonly client: Client;
  /** The tools that have been called with success. */
  readonly called = new Set<string>();

  constructor(era: Era) {
    const options = era === "2026-07-28" ? { versionNegotiation: { mode: { pin: era } } } : {};
    this.client = new Client({ name: "tests", version: "1" }, options);
  }

  static async connect(server: Server, token: string, era: Era = "2026-07-28"): Promise<Mcp> {
    const mcp = new Mcp(era);
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    await mcp.client.connect(new StreamableHTTPClientTransport(new URL("/mcp", server.url), { requestInit }));
    return mcp;
  }

  async names(): Promise<string[]> {
    return (await this.client.listTools()).tools.map((tool) => tool.name);
  }

  async call(name: string, args: Record<string, unknown> = {}): Promise<Result> {
    const { isError, content, structuredContent } = await this.client.callTool({ name, arguments: args });
    expect(isError, JSON.stringify(content)).toBeFalsy();
    expect(content).toEqual([{ type: "text", text: JSON.stringify(structuredContent) }]);
    this.called.add(name);
    return structuredContent as Result;
  }

  async refusal(name: string, args: Record<string, unknown> = {}): Promise<string> {
    const { isError, content } = await this.client.callTool({ name, arguments: args });
    expect(isError, JSON.stringify(content)).toBe(true);
    return content.map((block) => (block.type === "text" ? block.text : "")).join();
  }
}
