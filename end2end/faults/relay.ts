// Stands between the app and PostgreSQL, to cut connections and to catch a commit before the app hears of it.

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** The message in which PostgreSQL says that a transaction is on disk. */
const COMMITTED = Buffer.from("C\0\0\0\x0bCOMMIT\0", "latin1");

export class Relay {
  private readonly sockets = new Set<Socket>();
  private caught?: () => void;
  private readonly server = createServer({ noDelay: true }, (app) => {
    const database = connect({ port: this.target, host: "127.0.0.1", noDelay: true });
    for (const socket of [app, database]) {
      this.sockets.add(socket.on("error", () => socket.destroy()));
      socket.on("close", () => [app, database].forEach((either) => this.sockets.delete(either.destroy())));
    }
    app.pipe(database);
    database.on("data", (answer: Buffer) => {
      if (!this.caught || !answer.includes(COMMITTED)) return void app.write(answer);
      this.caught();
      this.caught = undefined;
    });
  });

  constructor(private readonly target: number) {}

  async start(): Promise<number> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return (this.server.address() as AddressInfo).port;
  }

  /** Resolves when the next commit has been made. The app is never told of that one. */
  swallowCommit(): Promise<void> {
    return new Promise((resolve) => (this.caught = resolve));
  }

  cut(): void {
    this.sockets.forEach((socket) => socket.destroy());
  }

  stop(): void {
    this.server.close();
    this.cut();
  }
}
