// An editor's connection to a note's room, without a browser.

import { once } from "node:events";
import WebSocket from "ws";
import * as Y from "yjs";
import { type News, TEXT } from "../../editor/sharing/protocol";
import type { Caller } from "./caller";

export class Typist {
  readonly doc = new Y.Doc();
  readonly text = this.doc.getText(TEXT);
  readonly socket: WebSocket;
  /** Resolves to the code that the room closes with. */
  readonly closed: Promise<number>;
  unstored = 0;
  /** What is done with others' updates. */
  take = (update: Uint8Array): void => Y.applyUpdate(this.doc, update, this);

  private constructor({ url, cookie }: Caller, note: string) {
    this.socket = new WebSocket(`${url.replace("http", "ws")}/api/text?note=${note}`, { headers: { cookie } });
    this.closed = new Promise((resolve) => this.socket.on("close", resolve).on("error", () => {}));
    this.socket.on("message", (data: Buffer, isBinary) => {
      if (!isBinary) return void (this.unstored -= Number((JSON.parse(String(data)) as News).stored ?? 0));
      this.take(data.subarray(1));
      this.socket.emit("update");
    });
    this.doc.on("update", (update: Uint8Array, origin) => {
      if (origin === this) return;
      this.unstored++;
      this.socket.send(update);
    });
  }

  static async join(caller: Caller, note: string): Promise<Typist> {
    const typist = new Typist(caller, note);
    await once(typist.socket, "update");
    return typist;
  }
}
