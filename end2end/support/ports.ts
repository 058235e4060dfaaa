// Ports for programs that must be told theirs. They lie below those that the system hands out by itself, and each
// worker has its own, so that nothing takes one between its choice and its use.

import { once } from "node:events";
import { createServer } from "node:net";

const [LOWEST, PER_WORKER, MOST_WORKERS] = [12_000, 1_000, 20];
const FIRST = LOWEST + PER_WORKER * (Number(process.env.TEST_PARALLEL_INDEX ?? 0) % MOST_WORKERS);
/** Two runs on one machine begin in different places. */
let turn = process.pid * 37;

export async function freePort(): Promise<number> {
  for (let tries = 0; tries < PER_WORKER; tries++) {
    const port = FIRST + (turn++ % PER_WORKER);
    if (await isFree(port)) return port;
  }
  throw new Error(`none of the ${PER_WORKER} ports from ${FIRST} is free`);
}

async function isFree(port: number): Promise<boolean> {
  const probe = createServer();
  try {
    await once(probe.listen(port, "127.0.0.1"), "listening");
  } catch {
    return false;
  }
  await once(probe.close(), "close");
  return true;
}
