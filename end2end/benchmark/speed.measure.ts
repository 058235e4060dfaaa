// What people wait for on a board of 1,000 cards, beside release 0.1 and the floor from the same run.

import { setTimeout } from "node:timers/promises";
import { expect } from "@playwright/test";
import type { Server } from "../support/server";
import { inTurn, ms, test as base } from "./programs";
import { median, pgbench } from "./speed/floor";
import { openTab } from "./speed/tabs";
import { timeAll } from "./speed/timing";
import { coldAndWarm, compressedSize, type Visit } from "./speed/visit";
import { toolWrites, writes } from "./speed/work";
import { BOARD_CARDS, seed, type Workspace } from "./speed/workspace";

const [CROWD, CROWD_SECONDS] = [32, 10];
const [TABS, CHANGES, VISITS] = [1_000, 3, 5];

const table = ["| Work | 0.1.0 | Now | Floor | Target | Met |", "|---|--:|--:|--:|--:|---|"];
const unit =
  (name: string, size = 1) =>
  (count: number) =>
    `${(count / size).toLocaleString("en", { maximumFractionDigits: count < 10 * size ? 1 : 0 })} ${name}`;
const [kilobytes, megabytes, rate] = [unit("KB", 1_000), unit("MB"), unit("a second", CROWD_SECONDS)];
const latest = (server: Server): number => Number(server.sql("select max(last_number) from change_counters"));

interface Row {
  floor?: number;
  /** The most, or the least, that it may be, given the figure of release 0.1. */
  most?: (before: number) => number;
  least?: (before: number) => number;
}

function report(
  work: string,
  figures: number[],
  format: (figure: number) => string,
  { floor, most, least }: Row = {},
): void {
  const [now, before = NaN] = figures.toReversed();
  const target = (most ?? least)?.(before) ?? NaN;
  const met = Number.isNaN(target) ? "" : (most ? now <= target : now >= target) ? "Yes" : "No";
  const cells = [before, now, floor ?? NaN, target].map((figure) => (Number.isNaN(figure) ? "" : format(figure)));
  table.push(`| ${[work, ...cells, met].join(" | ")} |`);
}

const test = base.extend<{ workspaces: Workspace[] }>({
  workspaces: async ({ servers }, use) => use(await inTurn(servers, (server) => seed(server, BOARD_CARDS))),
});

test.afterAll(() => console.log(table.join("\n")));

test("visits", async ({ workspaces }) => {
  const rounds: Visit[][][] = [];
  while (rounds.length < VISITS) rounds.push(await inTurn(workspaces, coldAndWarm));
  const medians = (figure: (visits: Visit[]) => number) =>
    workspaces.map((_, program) => median(rounds.map((round) => figure(round[program]))));
  report(
    "First card on screen, cold cache",
    medians(([cold]) => cold.firstCard),
    ms,
  );
  report(
    "Controls work, cold cache",
    medians(([cold]) => cold.usable),
    ms,
    { most: (before) => before / 2 },
  );
  report(
    "Controls work, warm cache",
    medians(([, warm]) => warm.usable),
    ms,
    { most: (before) => before / 3 },
  );
  const sums = await inTurn([...workspaces.entries()], async ([program, { server }]) => {
    const sizes = await inTurn(rounds[VISITS - 1][program][0].code, (path) => compressedSize(server.url + path));
    return sizes.reduce((sum, bytes) => sum + bytes);
  });
  report("Code fetched before that, with Brotli", sums, kilobytes, { most: () => 400_000 });
});

test("many tabs", async ({ workspaces }) => {
  const runs = await inTurn(workspaces, async (workspace) => {
    const { server } = workspace;
    await server.stop();
    await server.start();
    const [, , move] = await writes(workspace);
    await setTimeout(10_000);
    const [[idle], since, times] = [server.memory, latest(server), [] as number[]];
    let [shown, bytes, lastAt] = [0, 0, 0];
    const tabs = await inTurn(Array.from({ length: TABS }), () =>
      openTab(workspace, since, (size) => ([shown, bytes, lastAt] = [shown + 1, size, performance.now()])),
    );
    for (let round = 1; round <= CHANGES; round++) {
      const sent = performance.now();
      await move.run(round);
      while (shown < round * TABS) await setTimeout(100);
      times.push(lastAt - sent);
    }
    tabs.forEach((tab) => tab.close());
    return { idle, bytes, time: median(times), highest: server.memory[1] };
  });
  const each = (name: keyof (typeof runs)[0]) => runs.map((run) => run[name]);
  report("What a watching tab gets for one move", each("bytes"), kilobytes, { most: () => 2_000 });
  report("1,000 tabs have a change", each("time"), ms, { most: () => 1_000 });
  report("Memory, idle", each("idle"), megabytes, { most: () => 60 });
  report("Memory, at its highest with those tabs", each("highest"), megabytes);
});

test("one writer", async ({ workspaces }) => {
  const all = await inTurn(workspaces, toolWrites);
  for (const [place, { name }] of all[0].entries()) {
    const { times, floor } = await timeAll(
      workspaces[workspaces.length - 1].server,
      all.map((works) => works[place]),
    );
    report(name, times, ms, { floor, most: (before) => before / 3 });
  }
});

test("many writers", async ({ workspaces }) => {
  let floor = 0;
  const counts = await inTurn(workspaces, async (workspace) => {
    const [{ server, caller }, [create]] = [workspace, await writes(workspace)];
    let [heard, written] = [0, 0];
    const [first, tab] = [latest(server), await caller.listen((change) => (heard = change))];
    const until = performance.now() + CROWD_SECONDS * 1000;
    const write = async () => {
      while (performance.now() < until) await create.run(0).then(() => written++);
    };
    await Promise.all(Array.from({ length: CROWD }, write));
    await expect.poll(() => heard).toBe(first + written);
    expect(server.sql(`select count(*) from changes where number > ${first}`)).toEqual([String(written)]);
    tab.close();
    await caller.tool("search_notes", { query: "anything" });
    const counted = `with taken as (update flat_counter set number = number + 1) ${create.floor}`;
    floor = (await pgbench(server, counted, `--client=${CROWD}`, `--time=${CROWD_SECONDS}`)).length;
    return written;
  });
  report(`${CROWD} writers, no change missed`, counts, rate, { floor, least: (before) => 3 * before });
});
