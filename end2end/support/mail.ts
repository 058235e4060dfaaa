// A real mail server, and a push service that decrypts what it is sent.

import { spawn, type ChildProcess } from "node:child_process";
import { createDecipheriv, createECDH, hkdfSync, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

interface Mail {
  ID: string;
  To: { Address: string }[];
  Subject: string;
  Snippet: string;
  Bcc: unknown[] | null;
}

export class MailServer {
  private process?: ChildProcess;

  constructor(
    readonly smtp: number,
    readonly http: number,
  ) {}

  start(): void {
    const options = ["--smtp", `127.0.0.1:${this.smtp}`, "--listen", `127.0.0.1:${this.http}`];
    const quiet = ["--disable-version-check", "--smtp-disable-rdns", "--max", "5000"];
    this.process = spawn(process.env.SIDELONG_MAILPIT ?? "mailpit", [...options, ...quiet], { stdio: "ignore" });
  }

  stop(): void {
    this.process?.kill();
  }

  /** The address that the latest mail to somebody ends with. */
  async link(to: string): Promise<string | undefined> {
    const mail = (await this.received()).find((it) => it.To[0].Address === to);
    const whole = mail && (await fetch(`http://127.0.0.1:${this.http}/api/v1/message/${mail.ID}`));
    return whole && ((await whole.json()) as { Text: string }).Text.trim().split(/\s/).at(-1);
  }

  /** None while it is starting. */
  async received(): Promise<Mail[]> {
    const answer = await fetch(`http://127.0.0.1:${this.http}/api/v1/messages?limit=5000`).catch(() => undefined);
    return answer ? ((await answer.json()) as { messages: Mail[] }).messages : [];
  }
}

export class PushService {
  readonly received: { headers: IncomingHttpHeaders; message: unknown }[] = [];
  private readonly keys = createECDH("prime256v1");
  private readonly auth = randomBytes(16);
  private readonly server = createServer((request, response) => {
    void buffer(request).then((body) => {
      this.received.push({ headers: request.headers, message: JSON.parse(this.decrypt(body)) });
      response.writeHead(201).end();
    });
  });

  /** Returns a subscription, as a browser gives it. */
  async start(): Promise<{ endpoint: string; p256dh: string; auth: string }> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    const endpoint = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/push`;
    return { endpoint, p256dh: this.keys.generateKeys("base64url"), auth: this.auth.toString("base64url") };
  }

  stop(): void {
    this.server.close();
  }

  /** By RFC 8291. */
  private decrypt(body: Buffer): string {
    const [salt, sender, sealed] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
    const info = Buffer.concat([Buffer.from("WebPush: info\0"), this.keys.getPublicKey(), sender]);
    const secret = Buffer.from(hkdfSync("sha256", this.keys.computeSecret(sender), this.auth, info, 32));
    const derive = (name: string, length: number) =>
      Buffer.from(hkdfSync("sha256", secret, salt, `Content-Encoding: ${name}\0`, length));
    const cipher = createDecipheriv("aes-128-gcm", derive("aes128gcm", 16), derive("nonce", 12));
    cipher.setAuthTag(sealed.subarray(-16));
    const padded = Buffer.concat([cipher.update(sealed.subarray(0, -16)), cipher.final()]);
    return padded.subarray(0, padded.lastIndexOf(2)).toString();
  }
}
