// A tab without a browser: it takes from the server what a real one does to show a change.

import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import WebSocket from "ws";
import { type Caller, Refusal } from "../../support/caller";
import type { Workspace } from "./workspace";

/** Tells `shown` the bytes that each change after `since` took, once it has them all. */
export async function openTab(
  { caller, small }: Workspace,
  since: number,
  shown: (bytes: number) => void,
): Promise<WebSocket> {
  if (caller.isRelease01) {
    return caller.listen((change) => {
      if (change <= since) return;
      since = change;
      const loads = [
        load(caller, "load_board", { id: { note: small }, filters: {} }),
        load(caller, "load_catalog", {}),
      ];
      void Promise.all(loads).then(([board, catalog]) => shown(board + catalog));
    });
  }
  const url = `${caller.url.replace("http", "ws")}/api/live?since=${since}`;
  const socket = new WebSocket(url, { headers: { cookie: caller.cookie } });
  await once(socket, "message");
  return socket.on("message", (message: Buffer, isPatch) => {
    if (isPatch && (JSON.parse(String(message)) as { notes: unknown[] }).notes.length > 0) shown(message.length);
  });
}

async function load(caller: Caller, name: string, input: object): Promise<number> {
  try {
    return (await buffer(await caller.send(`/api/${name}`, input, { "accept-encoding": "gzip" }))).length;
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 503)) throw error;
    return setTimeout(500 + Math.random() * 1_000).then(() => load(caller, name, input));
  }
}
