// Times calls and their floor turn about, so that a change in the machine's pace falls on all of them.

import type { Server } from "../../support/server";
import { median, pgbench } from "./floor";
import type { Work } from "./work";

const [TURNS, CALLS_PER_TURN, WARM_UP] = [5, 40, 10];

/** The median of each in milliseconds, and that of the last one's floor. */
export async function timeAll(server: Server, all: Work[]): Promise<{ times: number[]; floor: number }> {
  const [times, bare] = [all.map(() => [] as number[]), [] as number[]];
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [place, { run }] of all.entries()) {
      for (let round = 0; round < WARM_UP + CALLS_PER_TURN; round++) {
        const started = performance.now();
        await run(round);
        if (round >= WARM_UP) times[place].push(performance.now() - started);
      }
    }
    const floors = await pgbench(server, all[all.length - 1].floor, `--transactions=${WARM_UP + CALLS_PER_TURN}`);
    bare.push(...floors.slice(WARM_UP));
  }
  return { times: times.map(median), floor: median(bare) };
}
