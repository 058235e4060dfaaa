// The whole import command for a tagged CSV file, beside PostgreSQL's bare COPY of that file into a table of four texts.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "@playwright/test";
import { EMAIL, PASSWORD } from "../support/app";
import { Random } from "../support/random";
import { PROGRAM, Server } from "../support/server";
import { median } from "./speed/floor";
import { cards } from "./speed/workspace";

const RUNS = 3;
/** Runs a command, and prints its highest resident size in kilobytes. */
const WATCH = `import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)`;

function seconds(work: () => void): number {
  const started = performance.now();
  work();
  return (performance.now() - started) / 1000;
}

/** On a cluster of its own. The server that keeps that running is paused, so that it indexes nothing. */
async function measure(csv: string): Promise<number[]> {
  const server = new Server({});
  await server.start();
  server.command(["user", "add", EMAIL, "--password-stdin"], PASSWORD);
  const file = join(server.dataDir, "notes.csv");
  writeFileSync(file, csv);
  server.signal("SIGSTOP");
  server.sql("create table floor (title text, status text, tags text, body text); checkpoint");
  const floor = seconds(() => server.sql(`\\copy floor from '${file}' csv header`));
  server.sql("drop table floor; checkpoint");
  let kilobytes = 0;
  const whole = seconds(() => {
    const command = ["-c", WATCH, PROGRAM, "import", file, "--user", EMAIL];
    const { status, stdout, stderr } = spawnSync("python3", command, { env: server.environment(), encoding: "utf8" });
    if (status !== 0) throw new Error(stderr);
    kilobytes = Number(stdout);
  });
  server.signal("SIGCONT");
  await server.remove();
  return [floor, whole, kilobytes / 1024];
}

for (const count of [10_000, 100_000]) {
  test(`${count} notes`, async () => {
    test.setTimeout(0);
    const [csv, runs] = [cards(new Random(1), count), [] as number[][]];
    while (runs.length < RUNS) runs.push(await measure(csv));
    const [floor, whole, megabytes] = [0, 1, 2].map((figure) => median(runs.map((run) => run[figure])));
    const cells = [`${(csv.length / 2 ** 20).toFixed(0)} MB`, `${floor.toFixed(2)} s`, `${whole.toFixed(2)} s`];
    console.log(`| ${count} | ${cells.join(" | ")} | ${(whole / floor).toFixed(1)} | ${megabytes.toFixed(0)} MB |`);
  });
}
