import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { EMAIL } from "./support/app";
import { Server } from "./support/server";
import { expect, GARDEN_PATH, test } from "./support/test";

test.use({ failingRequests: true });

test("a backup is made and restored beside a running server, and moves to another", async ({
  app,
  page,
  server,
}, info) => {
  const [backup, other] = [info.outputPath("backup.zip"), new Server({})];
  expect(server.command(["backup", backup]).status).toBe(0);
  expect(statSync(backup).mode & 0o077).toBe(0);
  server.command(["import", GARDEN_PATH, "--user", EMAIL]);
  await expect(page.getByRole("link", { name: "Garden" })).toBeVisible();

  const refused = server.command(["restore", backup]);
  expect([refused.status, refused.output]).toEqual([1, expect.stringContaining("--force")]);
  expect(server.command(["restore", GARDEN_PATH, "--force"]).output).toContain("not a Sidelong backup");
  expect(server.command(["restore", backup, "--force"]).output).toContain("Restored");
  await expect.poll(() => server.log).toContain("starts again");
  await expect(page.getByRole("link", { name: "Garden" })).toBeHidden({ timeout: 30_000 });
  await expect(app.titles("To Do")).toHaveCount(2);
  expect(readdirSync(join(server.dataDir, "backups"))).toEqual([expect.stringContaining("before-restore")]);

  expect(other.command(["restore", backup]).status).toBe(0);
  expect(other.command(["export", info.outputPath("notes.zip"), "--user", EMAIL]).output).toContain("Notes: 4");
  await other.remove();
});

test("a private database is backed up before it is migrated", ({ server }) => {
  const first = new URL("../migrations/0001_accounts.sql", import.meta.url).pathname;
  server.sql(`create temporary table kept as select * from _sqlx_migrations where version = 1;
    alter schema public rename to newer; create schema public;
    create table _sqlx_migrations (like newer._sqlx_migrations including all); insert into _sqlx_migrations table kept;
    ${readFileSync(first, "utf8")}`);
  expect(server.command(["user", "list"]).status).toBe(0);
  server.command(["user", "list"]);
  expect(readdirSync(join(server.dataDir, "backups"))).toEqual([expect.stringContaining("before-upgrade")]);
});
