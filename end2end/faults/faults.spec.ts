// Kills the app and PostgreSQL, cuts connections and fills the disk, among writers and beside an open tab.

import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { App, EMAIL, PASSWORD } from "../support/app";
import { Caller } from "../support/caller";
import { makeToken } from "../support/mcp";
import { Postgres } from "../support/postgres";
import { Random } from "../support/random";
import { Server } from "../support/server";
import { expect, test } from "../support/test";
import { audit } from "./audit";
import { Disk } from "./disk";
import { Relay } from "./relay";
import { Writers } from "./writers";

const [KILLS, SEED] = [Number(process.env.SIDELONG_KILLS ?? 8), Number(process.env.SIDELONG_SEED ?? 1)];
const WRITES_BETWEEN_FAULTS = 20;

test.use({ failingRequests: true });

test("every acknowledged write is there once, whatever fails", async ({ page, provider }) => {
  test.setTimeout(240_000 + KILLS * 20_000);
  const [random, disk] = [new Random(SEED), new Disk(200 + 3 * KILLS)];
  const database = new Postgres(join(disk.folder, "postgres"));
  await database.start();
  const relay = new Relay(database.port);
  provider.otherwise = Writers.model;
  const model = { SIDELONG_LLM_BASE_URL: await provider.start(), SIDELONG_LLM_MODEL: "scripted" };
  const server = new Server({ ...model, DATABASE_URL: database.url() });
  server.isQuiet = true;
  try {
    server.command(["user", "add", EMAIL, "--password-stdin"], PASSWORD);
    const token = makeToken(server);
    server.settings.DATABASE_URL = database.url(await relay.start());
    await server.start();
    const caller = await Caller.signIn(server.url, token);
    const writers = new Writers(
      caller,
      (await caller.columns()).map((column) => column.id),
    );
    const watched = (await caller.tool("create_notes", { notes: [{ title: "Watched" }] })).notes[0].id;
    await caller.tool("create_board", { note: watched, columns: ["Typed", "Sent"] });
    const app = new App(page);
    await page.goto(`${server.url}/login?next=/board/${watched}`);
    await app.signIn();
    await app.ready();
    await app.column("Typed").getByRole("button", { name: "Add a card" }).click();

    const killApp = () => server.stop("SIGKILL").then(() => server.start());
    const killDatabase = () => database.kill().then(() => database.start());
    const atCommit = (fault: () => unknown) => () => relay.swallowCommit().then(fault);
    const fillDisk = async () => {
      disk.fill();
      await setTimeout(2_000);
      disk.free();
      await setTimeout(300);
      await database.start();
    };
    const faults = Object.entries({
      "The app killed": killApp,
      "The app killed between commit and reply": atCommit(killApp),
      "PostgreSQL killed": killDatabase,
      "PostgreSQL killed between commit and reply": atCommit(killDatabase),
      "Connections cut": () => relay.cut(),
      "Connections cut between commit and reply": atCommit(() => relay.cut()),
      ...(disk.canFill && { "The disk filled": fillDisk }),
    });

    const [typed, rounds] = [[] as string[], Math.ceil(KILLS / 4)];
    const torment = async () => {
      for (let round = 1; round <= rounds; round++) {
        typed.push(`typed ${round}`);
        const shuffled = faults.map(([, fault]) => ({ fault, place: random.unit() })).sort((a, b) => a.place - b.place);
        for (const { fault } of shuffled) {
          const enough = writers.total + WRITES_BETWEEN_FAULTS + random.below(WRITES_BETWEEN_FAULTS);
          while (writers.total < enough || writers.inFlight === 0) await setTimeout(1);
          await Promise.all([fault(), fault === killApp && app.addCard("Typed", `typed ${round}`)]);
        }
      }
      writers.stop();
    };
    await Promise.all([writers.run(), torment()]);

    await caller.tool("create_notes", { notes: [{ title: "Survivor", board: watched, column: "Sent" }] });
    await expect(app.titles("Sent")).toHaveText(["Survivor"], { timeout: 40_000 });
    await app.settled();
    // A column draws only the cards that are near the screen.
    await page.setViewportSize({ width: 1440, height: 900 + 60 * rounds });
    await expect(app.titles("Typed")).toHaveText(typed);
    writers.titles.push("Watched", "Survivor", ...typed);
    audit(database, writers);
    expect((await caller.tool("search_notes", { query: '"chat card"' })).total).toBe(writers.acknowledged.chat);
    const counts = { ...Object.fromEntries(faults.map(([name]) => [name, rounds])), ...writers.acknowledged };
    console.log({
      ...counts,
      typed: typed.length,
      retries: writers.retries,
      full: server.log.split("No space left").length - 1,
    });
  } finally {
    await page.goto("about:blank");
    await server.remove();
    relay.stop();
    await database.kill();
    disk.remove();
  }
});
