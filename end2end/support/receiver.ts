// A receiver of webhooks on loopback, which checks each with the Standard Webhooks library.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { EMAIL } from "./app";
import type { Server } from "./server";

export interface Received {
  id: string;
  type: string;
  data: { change_id: number; note?: { title: string } };
}

export class Receiver {
  /** Those that it accepted. */
  readonly events: Received[] = [];
  attempts = 0;
  /** Without one, it never answers. */
  status?: number = 204;
  secret = "";
  url = "";
  /** Runs once an attempt is counted, and before it is answered. */
  onAttempt = (): void => {};
  private readonly http = createServer((request, response) => {
    const receive = (body: string) => {
      const event = new Webhook(this.secret).verify(body, request.headers as Record<string, string>) as Received;
      this.attempts++;
      this.onAttempt();
      if (this.status === 204) this.events.push({ ...event, id: String(request.headers["webhook-id"]) });
      if (this.status) response.writeHead(this.status, { location: `${this.url}/moved` }).end();
    };
    void text(request).then(receive, () => response.destroy());
  });

  async start(): Promise<this> {
    await once(this.http.listen(0, "127.0.0.1").unref(), "listening");
    this.url = `http://127.0.0.1:${(this.http.address() as AddressInfo).port}/hook`;
    return this;
  }

  subscribe(server: Server, ...flags: string[]): this {
    const { status, output } = server.command(["webhook", "add", EMAIL, this.url, ...flags]);
    if (status !== 0) throw new Error(output);
    this.secret = output.trim();
    return this;
  }

  get outline(): string[] {
    return this.events.map(({ type, data }) => `${type} ${data.note?.title ?? ""}`.trim());
  }
}
