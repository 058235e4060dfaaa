// Databases as hosts offer them: behind a real PgBouncer, and over TLS.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { App, EMAIL } from "./support/app";
import { makeToken, Mcp } from "./support/mcp";
import { freePort } from "./support/ports";
import { Postgres, psql, USER } from "./support/postgres";
import { Server } from "./support/server";
import { test as base, expect } from "./support/test";

const test = base.extend<{ host: { folder: string; database: Postgres } }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  host: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), "sidelong-host-"));
    chmodSync(folder, 0o755);
    const database = new Postgres(join(folder, "postgres"));
    await database.start();
    await use({ folder, database });
    await database.stop();
    rmSync(folder, { recursive: true });
  },
});

test("behind PgBouncer it migrates, serves, updates live and backs up", async ({ host, page }) => {
  const [port, settings, users] = [await freePort(), join(host.folder, "pgbouncer.ini"), join(host.folder, "users")];
  writeFileSync(users, '"sidelong" ""\n');
  writeFileSync(
    settings,
    `[databases]\npostgres = host=127.0.0.1 port=${host.database.port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n` +
      `listen_port = ${port}\nunix_socket_dir =\nauth_type = trust\nauth_file = ${users}\npool_mode = session\n`,
  );
  const pooler = spawn(process.env.SIDELONG_PGBOUNCER ?? "pgbouncer", ["--quiet", settings], { ...USER });
  const server = new Server({ DATABASE_URL: host.database.url(port) });
  try {
    await expect(() => psql([host.database.url(port)], "select 1")).toPass();
    await server.start();
    const app = new App(page);
    await app.setUp(server.printed);
    await app.ready();
    const mcp = await Mcp.connect(server, makeToken(server));
    await mcp.call("move_cards", { ids: "Fix login bug", column: "Done" });
    await expect(app.titles("Done")).toContainText(["Fix login bug"]);
    expect(server.command(["backup", join(host.folder, "backup")])).toMatchObject({ status: 0 });
    await page.goto("about:blank");
  } finally {
    await server.remove();
    if (pooler.kill()) await once(pooler, "exit");
  }
});

test("sslrootcert=system checks the database against the system's roots", async ({ host: { folder, database } }) => {
  const [certificate, key] = ["server.crt", "server.key"].map((name) => join(folder, "postgres", name));
  const names = ["-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=CA:FALSE"];
  const request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost", ...names];
  execFileSync("openssl", [...request, "-out", certificate, "-keyout", key], { stdio: "ignore" });
  if (USER) chownSync(key, USER.uid, USER.gid);
  database.sql("alter system set ssl = on; select pg_reload_conf()");
  await expect.poll(() => database.sql("show ssl")).toEqual(["on"]);
  const addUser = (name: string, roots: Record<string, string>) => {
    const url = `postgres://sidelong@${name}:${database.port}/postgres?sslrootcert=system`;
    const server = new Server({ DATABASE_URL: url, ...roots });
    const outcome = server.command(["user", "add", EMAIL, "--password-stdin"], "a long enough password");
    rmSync(server.dataDir, { recursive: true });
    return outcome;
  };
  expect(addUser("localhost", {}).output).toContain("certificate");
  expect(addUser("127.0.0.1", { SSL_CERT_FILE: certificate }).output).toContain("certificate");
  expect(addUser("localhost", { SSL_CERT_FILE: certificate })).toMatchObject({ status: 0 });
});
