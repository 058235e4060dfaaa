// Reads and writes as the workspace grows, each beside its floor from the same run.

import { setTimeout } from "node:timers/promises";
import { ms, test } from "./programs";
import { timeAll } from "./speed/timing";
import { reads, writes } from "./speed/work";
import { seed } from "./speed/workspace";

const [WRITERS, WRITERS_PAUSE] = [4, 100];

for (const notes of [1_000, 10_000, 100_000]) {
  test(`${notes} notes`, async ({ servers }) => {
    test.setTimeout(0);
    const workspace = await seed(servers[servers.length - 1], notes);
    const all = [...(await reads(workspace)), ...(await writes(workspace))];
    let isBusy = notes === 100_000;
    const writers = Array.from({ length: WRITERS }, async () => {
      const own = isBusy ? await writes(workspace) : [];
      for (let round = 0; isBusy; round++) await Promise.all([own[round % 3].run(round), setTimeout(WRITERS_PAUSE)]);
    });
    for (const work of all) {
      const { times, floor } = await timeAll(workspace.server, [work]);
      console.log(`| ${work.name} | ${notes.toLocaleString("en")} | ${ms(times[0])} | ${ms(floor)} |`);
    }
    isBusy = false;
    await Promise.all(writers);
  });
}
