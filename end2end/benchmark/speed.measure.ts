// The one table: what people wait for, each beside its floor from the same run.

import { buffer } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { test as base, expect } from "@playwright/test";
import type WebSocket from "ws";
import { Refusal } from "../support/caller";
import { Server } from "../support/server";
import { download, recorded, visit, type Visit } from "./speed/first-card";
import { median, percentile, pgbench } from "./speed/floor";
import { reads, type Work, writes } from "./speed/work";
import { seed } from "./speed/workspace";

/** The app and the floor take turns, so that a change in the machine's pace falls on both. */
const [TURNS, CALLS_PER_TURN, WARM_UP] = [5, 40, 10];
const [WRITERS, WRITERS_PAUSE] = [4, 100];
const [CROWD, CROWD_SECONDS] = [32, 10];
const [TABS, CHANGES, VISITS] = [1_000, 30, 7];

const table = ["| Work | Notes | Sidelong | Floor | Target | Met |", "|---|--:|--:|--:|---|---|"];
const ms = (millis: number): string => `${millis.toFixed(millis < 100 ? 1 : 0)} ms`;

const latest = (server: Server): number => Number(server.sql("select max(last_number) from change_counters"));

function report(work: string, notes: number, figure: string, floor: string, target: string, met?: boolean): void {
  const verdict = met === undefined ? "" : met ? "Yes" : "No";
  table.push(`| ${[work, notes.toLocaleString("en"), figure, floor, target, verdict].join(" | ")} |`);
}

const test = base.extend<{ server: Server }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  server: async ({}, use) => {
    const server = new Server({ SIDELONG_LOG_LEVEL: "info" });
    server.isQuiet = true;
    await server.start();
    await use(server);
    await server.remove();
  },
});

test.afterAll(() => console.log(table.join("\n")));

async function compare(server: Server, notes: number, { name, allowed, run, floor }: Work): Promise<void> {
  const [ours, bare]: number[][] = [[], []];
  for (let turn = 0; turn < TURNS; turn++) {
    for (let round = -WARM_UP; round < CALLS_PER_TURN; round++) {
      const started = performance.now();
      await run(round + WARM_UP);
      if (round >= 0) ours.push(performance.now() - started);
    }
    bare.push(...(await pgbench(server, floor, `--transactions=${WARM_UP + CALLS_PER_TURN}`)).slice(WARM_UP));
  }
  const [time, least] = [median(ours), median(bare)];
  const most = Math.max(allowed * least, least + 2);
  report(name, notes, ms(time), ms(least), ms(most), time <= most);
}

for (const notes of [1_000, 10_000, 100_000]) {
  test(`${notes} notes`, async ({ server }) => {
    test.setTimeout(0);
    const workspace = await seed(server, notes);
    const all = [...(await reads(workspace)), ...(await writes(workspace))];
    let isBusy = notes === 100_000;
    const writers = Array.from({ length: WRITERS }, async () => {
      const own = isBusy ? await writes(workspace) : [];
      for (let round = 0; isBusy; round++) await Promise.all([own[round % 3].run(round), setTimeout(WRITERS_PAUSE)]);
    });
    for (const work of all) await compare(server, notes, work);
    isBusy = false;
    await Promise.all(writers);
  });
}

test("many writers", async ({ server }) => {
  const workspace = await seed(server, 1_000);
  const [create] = await writes(workspace);
  let [heard, written] = [0, 0];
  const [first, tab] = [latest(server), await workspace.caller.listen((change) => (heard = change))];
  const until = performance.now() + CROWD_SECONDS * 1000;
  const write = async () => {
    while (performance.now() < until) await create.run(0).then(() => written++);
  };
  await Promise.all(Array.from({ length: CROWD }, write));
  await expect.poll(() => heard).toBe(first + written);
  expect(server.sql(`select count(*) from changes where number > ${first}`)).toEqual([String(written)]);
  tab.close();
  const counted = `with taken as (update flat_counter set number = number + 1) ${create.floor}`;
  const bare = (await pgbench(server, counted, `--client=${CROWD}`, `--time=${CROWD_SECONDS}`)).length;
  const rate = (count: number) => `${Math.round(count / CROWD_SECONDS).toLocaleString("en")} a second`;
  report(`${CROWD} writers, no change missed`, 1_000, rate(written), rate(bare), rate(bare / 2), written >= bare / 2);
});

test("a cold visit", async ({ server, browser }) => {
  const { caller, small } = await seed(server, 1_000);
  const [ours, bare]: Visit[][] = [[], []];
  await recorded(server.url, async (recording) => {
    const open = (origin: string) => visit(browser, `${origin}/board/${small}`, caller.cookie);
    await open(recording);
    while (ours.length < VISITS) {
      ours.push(await open(server.url));
      bare.push(await open(recording));
    }
  });
  const [time, least] = [ours, bare].map((visits) => median(visits.map((one) => one.firstCard)));
  report("First card on screen", 1_000, ms(time), ms(least), ms(least * 1.5), time <= least * 1.5);
  report("The controls wake", 1_000, ms(median(ours.map((one) => one.usable))), "", "");
  for (const [name, encoding] of Object.entries({ Brotli: "br", gzip: "gzip" })) {
    const files = await Promise.all(ours[0].scripts.map((url) => download(url, { "accept-encoding": encoding })));
    for (const [{ headers }] of files) expect(headers["cache-control"]).toContain("immutable");
    const size = files.reduce((sum, [, bytes]) => sum + bytes.length / 1024, 0);
    report(
      `WASM and JavaScript, with ${name}`,
      1_000,
      `${Math.round(size).toLocaleString("en")} KB`,
      "",
      "700 KB",
      size < 700,
    );
  }
});

test("many tabs", async ({ server }) => {
  const workspace = await seed(server, 1_000);
  await server.stop();
  await server.start();
  const [{ caller, small }, [, , move]] = [workspace, await writes(workspace)];
  const memory = (name: string, megabytes: number, most: number) =>
    report(`Memory, ${name}`, 1_000, `${megabytes} MB`, "", `${most} MB`, megabytes < most);
  await setTimeout(10_000);
  memory("idle", server.memory[0], 60);

  let sent = 0;
  const times: number[] = [];
  const [tabs, start] = [[] as WebSocket[], latest(server)];
  while (tabs.length < TABS) {
    let known = start;
    tabs.push(
      await caller.listen((change) => {
        if (change > known) times.push(performance.now() - sent);
        known = change;
      }),
    );
  }
  for (let round = 1; round <= CHANGES; round++) {
    sent = performance.now();
    await move.run(round);
    while (times.length < round * TABS) await setTimeout(50);
  }
  const slow = percentile(times, 0.99);
  report("A change reaches 1,000 tabs, 99th percentile", 1_000, ms(slow), "", "250 ms", slow <= 250);
  memory("with those tabs", server.memory[0], 150);

  const load = async (name: string, input: object): Promise<void> => {
    try {
      await buffer(await caller.send(`/api/${name}`, input, { "accept-encoding": "gzip" }));
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 503)) throw error;
      await setTimeout(500 + Math.random() * 1_000).then(() => load(name, input));
    }
  };
  sent = performance.now();
  await Promise.all(
    tabs.flatMap(() => [load("load_board", { id: { note: small }, filters: {} }), load("load_catalog", {})]),
  );
  report("All of them load a 1,000-card board again", 1_000, ms(performance.now() - sent), "", "");
  memory("at its highest meanwhile", server.memory[1], 150);
  tabs.forEach((tab) => tab.close());
});
