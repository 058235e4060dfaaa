// Kills two processes in turn, while reminders fall due and repeating cards are finished.

import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { EMAIL, PASSWORD } from "../support/app";
import { Caller, newId } from "../support/caller";
import { MailServer } from "../support/mail";
import { makeToken } from "../support/mcp";
import { freePort } from "../support/ports";
import { Postgres } from "../support/postgres";
import { Random } from "../support/random";
import { Server } from "../support/server";
import { expect, test } from "../support/test";

const KILLS = Math.min(Number(process.env.SIDELONG_KILLS ?? 6), 50);

test("no reminder or occurrence is lost or made twice, whichever process dies", async () => {
  test.setTimeout(120_000 + KILLS * 10_000);
  const [random, folder] = [new Random(1), mkdtempSync(join(tmpdir(), "sidelong-test-"))];
  chmodSync(folder, 0o755);
  const mail = new MailServer(await freePort(), await freePort());
  const database = new Postgres(join(folder, "postgres"));
  await database.start();
  const settings = {
    DATABASE_URL: database.url(),
    SIDELONG_SMTP_URL: `smtp://127.0.0.1:${mail.smtp}`,
    SIDELONG_MAIL_FROM: "notes@example.com",
  };
  const servers = [new Server(settings), new Server(settings)];
  try {
    mail.start();
    servers[0].command(["user", "add", EMAIL, "--password-stdin"], PASSWORD);
    const token = makeToken(servers[0]);
    for (const server of servers) await server.start();
    const first = await Caller.signIn(servers[0].url, token);
    const callers = [first, first.at(servers[1].url)];
    /** Tries each process in turn, under one key. */
    const call = async (tool: string, input: object) => {
      for (let [key, turn] = [newId(), 0]; ; turn++) {
        const result = await callers[turn % 2].tool(tool, input, key).catch(() => setTimeout(20));
        if (result) return result;
      }
    };
    let [isKilling, rounds] = [true, 0];
    const work = (async () => {
      for (; isKilling; rounds++) {
        const remind = new Date(Date.now() + 1_000).toISOString();
        const repeating = { title: `Repeat ${rounds}`, column: "To Do", repeat: "FREQ=DAILY" };
        const { notes } = await call("create_notes", { notes: [repeating, { title: `Note ${rounds}`, remind }] });
        await call("move_cards", { ids: [notes[0].id], column: "Done" });
        await setTimeout(100);
      }
    })();
    for (let kill = 0; kill < KILLS; kill++) {
      await setTimeout(200 + random.below(800));
      await servers[kill % 2].stop("SIGKILL");
      await servers[kill % 2].start();
    }
    isKilling = false;
    await work;

    const count = (from: string) => Number(database.sql(`select count(*) from ${from}`)[0]);
    await expect.poll(() => count("reminders where not has_fired")).toBe(0);
    // What a dead process had claimed would wait for its lease.
    await setTimeout(2_000);
    database.sql("update deliveries set run_at = now()");
    await expect.poll(() => count("deliveries"), { timeout: 30_000 }).toBe(0);
    const subjects = (await mail.received()).map((it) => it.Subject);
    expect([count("notices"), new Set(subjects).size]).toEqual([rounds, rounds]);
    expect(subjects.length - rounds).toBeLessThanOrEqual(KILLS);
    const cards = "select count(*), count(schedule->>'repeat') from notes where title like 'Repeat %' group by title";
    expect(database.sql(cards)).toEqual(Array<string>(rounds).fill("2|1"));
    console.log(`${KILLS} kills: ${rounds} reminders and occurrences, ${subjects.length - rounds} mails repeated`);
  } finally {
    mail.stop();
    for (const server of servers) await server.remove();
    await database.stop();
    rmSync(folder, { recursive: true });
  }
});
