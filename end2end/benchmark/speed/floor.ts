// Bare SQL, timed by pgbench as a prepared statement.

import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { program } from "../../support/postgres";
import type { Server } from "../../support/server";

/** The milliseconds that each run of the script took. */
export async function pgbench(server: Server, script: string, ...options: string[]): Promise<number[]> {
  const cwd = mkdtempSync(join(server.dataDir, "floor-"));
  writeFileSync(join(cwd, "script"), script);
  const fixed = ["--no-vacuum", "--protocol=prepared", "--file=script", "--log"];
  await promisify(execFile)(program("pgbench"), [...fixed, ...options, ...server.connection], { cwd });
  const logs = readdirSync(cwd).filter((name) => name !== "script");
  const lines = logs.flatMap((name) => readFileSync(join(cwd, name), "utf8").trim().split("\n"));
  return lines.map((line) => Number(line.split(" ")[2]) / 1000);
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
}

export const median = (values: number[]): number => percentile(values, 0.5);
