// The tarball, unpacked elsewhere and run by an ordinary user; and the site as an app on a phone.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { App } from "./support/app";
import { USER } from "./support/postgres";
import { PROGRAM } from "./support/server";
import { expect, test } from "./support/test";

const ROOT = resolve(import.meta.dirname, "..");

test("the package runs from anywhere, and says why it has no local model", async ({ page }) => {
  const home = mkdtempSync(join(tmpdir(), "sidelong home "));
  chmodSync(home, 0o777);
  const env = { ...process.env, SIDELONG_PROGRAM: PROGRAM };
  const tarball = join(ROOT, execFileSync(join(ROOT, "scripts/package"), { env, encoding: "utf8" }).trim());
  execFileSync("tar", ["--extract", "--file", tarball, "--strip-components=1", "--directory", home]);
  rmSync(tarball);
  expect(readFileSync(join(home, "share/bash-completion/completions/sidelong"), "utf8")).toContain("--database-url");

  const settings = {
    PATH: "/usr/bin:/bin",
    HOME: home,
    SIDELONG_DATA_DIR: join(home, "data"),
    SIDELONG_PG_BIN: process.env.SIDELONG_PG_BIN,
    SIDELONG_EMBEDDING_MODEL: "off",
    SIDELONG_LOG_LEVEL: "warn",
    // Its folder cannot be made, so no model is fetched.
    SIDELONG_CACHE_DIR: "/dev/null",
  };
  // An unoptimised server reads the site from the checkout, which may be closed to other users.
  const user = spawnSync("test", ["-x", ROOT], USER).status === 0 ? USER : undefined;
  const server = spawn(join(home, "bin/sidelong-local-model"), ["--listen", "127.0.0.1:0"], { ...user, env: settings });
  let said = "";
  server.stderr.on("data", (chunk) => (said += String(chunk)));
  try {
    const [line] = (await once(createInterface(server.stdout), "line")) as [string];
    const app = new App(page);
    await app.setUp(line.slice(line.indexOf("http")));
    await expect(app.titles("To Do")).not.toHaveCount(0);
    expect(said).toContain("Starting without the local model.");
    await page.goto("about:blank");
  } finally {
    if (server.kill()) await once(server, "exit");
    rmSync(home, { recursive: true });
  }
});

test("installing, and installing again, keeps the data folder that is under the same prefix", () => {
  const prefix = mkdtempSync(join(tmpdir(), "sidelong-prefix-"));
  const secret = join(prefix, "share/sidelong/secret.key");
  mkdirSync(join(secret, ".."), { recursive: true });
  writeFileSync(secret, "kept");
  const env = { ...process.env, SIDELONG_PROGRAM: PROGRAM };
  for (let round = 0; round < 2; round++) execFileSync(join(ROOT, "scripts/install"), [prefix], { env, stdio: "pipe" });
  expect(readFileSync(secret, "utf8")).toBe("kept");
  const unit = readFileSync(join(prefix, "share/doc/sidelong/deploy/sidelong.service"), "utf8");
  expect(unit).toContain(`ExecStart="${prefix}/bin/sidelong" serve`);
  expect(execFileSync(join(prefix, "bin/sidelong-local-model"), ["--help"]).toString()).toContain("--listen");
  rmSync(prefix, { recursive: true });
});

test("the browser offers to install it", async ({ app, page }) => {
  await app.ready();
  const session = await page.context().newCDPSession(page);
  const { errors, data } = await session.send("Page.getAppManifest");
  expect([errors, JSON.parse(data ?? "")]).toMatchObject([[], { display: "standalone", start_url: "/board" }]);
  const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
});
