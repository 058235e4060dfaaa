// Kills the server again and again, while notes are made and their events are sent.

import { setTimeout } from "node:timers/promises";
import { EMAIL, PASSWORD } from "../support/app";
import { Caller, newId } from "../support/caller";
import { makeToken } from "../support/mcp";
import { Random } from "../support/random";
import { Receiver } from "../support/receiver";
import { expect, test } from "../support/test";

const KILLS = Math.min(Number(process.env.SIDELONG_KILLS ?? 4), 20);
const EVENTS_A_KILL = 50;

test("no event is missing or out of order", async ({ server }) => {
  test.setTimeout(90_000 + KILLS * 15_000);
  server.settings.SIDELONG_WEBHOOK_ALLOW = "127.0.0.0/8";
  server.command(["user", "add", EMAIL, "--password-stdin"], PASSWORD);
  await server.stop();
  await server.start();
  const [random, receiver] = [new Random(1), (await new Receiver().start()).subscribe(server)];
  const [caller, titles] = [new Caller(server.url, "", makeToken(server)), [] as string[]];
  const create = async (title: string, key = newId()) => {
    while (!(await caller.tool("create_notes", { notes: [{ title }] }, key).catch(() => setTimeout(20))));
  };
  for (let kill = 0; kill < KILLS; kill++) {
    const work = (async () => {
      for (let count = 0; count < EVENTS_A_KILL; count++)
        await create(titles[titles.push(`Note ${titles.length}`) - 1]);
    })();
    // In the middle of a run of deliveries.
    const moment = receiver.attempts + 1 + random.below(EVENTS_A_KILL / 2);
    while (receiver.attempts < moment) await setTimeout(1);
    await server.stop("SIGKILL");
    await server.start();
    await work;
  }
  // An event may come twice in a row, under one id.
  const distinct = () => receiver.outline.filter((_, at) => receiver.events[at].id !== receiver.events[at - 1]?.id);
  await expect.poll(distinct, { timeout: 60_000 }).toEqual(titles.map((title) => `note.created ${title}`));
  console.log(`${KILLS} kills: ${titles.length} events, ${receiver.events.length - titles.length} sent twice`);
});
