// A slow line to a server. Chromium's own throttling would leave out what a service worker fetches.

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

const [BYTES_PER_MILLI, ROUND_TRIP_MILLIS, PACKET] = [9e6 / 8 / 1_000, 60, 8_192];

/** All connections share it, and take turns. */
class Direction {
  private freeAt = 0;

  async carry(from: Socket, to: Socket): Promise<void> {
    let arrived = Promise.resolve();
    for await (const chunk of from as AsyncIterable<Buffer>) {
      for (let at = 0; at < chunk.length; at += PACKET) {
        const packet = chunk.subarray(at, at + PACKET);
        const start = Math.max(this.freeAt, performance.now());
        const sentAt = (this.freeAt = start + packet.length / BYTES_PER_MILLI);
        arrived = arrived.then(() => until(sentAt + ROUND_TRIP_MILLIS / 2)).then(() => void to.write(packet));
        // A little ahead, so that a timer that fires late does not slow the line.
        await until(start - ROUND_TRIP_MILLIS / 4);
      }
    }
    await arrived;
    to.end();
  }
}

async function until(time: number): Promise<void> {
  if (time > performance.now()) await new Promise((done) => setTimeout(done, time - performance.now()));
}

/** Runs `work` with the address at which the line leads to `url`. */
export async function overSlowLine<T>(url: string, work: (url: string) => Promise<T>): Promise<T> {
  const [up, down] = [new Direction(), new Direction()];
  const line = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: Number(new URL(url).port), host: "127.0.0.1", noDelay: true });
    const cut = () => [near, far].forEach((socket) => socket.destroy());
    Promise.all([up.carry(near.on("error", cut), far), down.carry(far.on("error", cut), near)]).catch(cut);
  });
  await once(line.listen(0, "127.0.0.1"), "listening");
  return work(`http://127.0.0.1:${(line.address() as AddressInfo).port}`).finally(() => line.close());
}
