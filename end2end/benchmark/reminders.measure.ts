// How late a reminder is, and what an idle server costs, while 100,000 reminders wait.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "@playwright/test";
import { EMAIL, PASSWORD } from "../support/app";
import { Caller } from "../support/caller";
import { makeToken } from "../support/mcp";
import { Server } from "../support/server";
import { ms } from "./programs";

const [WAITING, IDLE_SECONDS, TICKS_A_SECOND] = [100_000, 60, 100];

/** The processor time of a process and of its children, in ticks. */
function ticks(pid: string): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
  return [...fields.slice(11, 15).map(Number), ...children.map(ticks)].reduce((sum, more) => sum + more);
}

test("reminders", async () => {
  const server = new Server({ SIDELONG_EMBEDDING_MODEL: "off" });
  await server.start();
  try {
    server.command(["user", "add", EMAIL, "--password-stdin"], PASSWORD);
    const caller = await Caller.signIn(server.url, makeToken(server));
    for (let made = 0; made < WAITING; made += 100) {
      const remind = new Date(Date.now() + 86_400_000 + made * 60_000).toISOString();
      await caller.tool("create_notes", { notes: Array(100).fill({ title: `Later ${made}`, remind }) });
    }
    expect(server.sql("select count(*) from reminders where not has_fired")).toEqual([String(WAITING)]);
    server.sql("vacuum analyze; checkpoint");
    await setTimeout(60_000);

    const database = readFileSync(join(server.dataDir, "postgres/postmaster.pid"), "utf8").split("\n")[0];
    const own = () => readFileSync(`/proc/${server.pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
    const used = () => ticks(database) + Number(own()[0]) + Number(own()[1]);
    const before = used();
    await setTimeout(IDLE_SECONDS * 1_000);
    const share = ((used() - before) / TICKS_A_SECOND / IDLE_SECONDS) * 100;
    console.log(`| Idle, the app and PostgreSQL | ${share.toFixed(2)}% of a core |`);

    const soon = (at: number) => ({ title: "Soon", remind: new Date(Date.now() + 2_000 + at * 370).toISOString() });
    await caller.tool("create_notes", { notes: Array.from({ length: 50 }, (_, at) => soon(at)) });
    await expect.poll(() => server.sql("select count(*) from notices"), { timeout: 40_000 }).toEqual(["50"]);
    const late = "select max(extract(epoch from created_at - due_at)) from notices join reminders using (note_id)";
    console.log(`| The latest of 50 reminders | ${ms(Number(server.sql(late)[0]) * 1_000)} |`);
  } finally {
    await server.remove();
  }
});
