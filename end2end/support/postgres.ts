// PostgreSQL's programs, and a server of its own that listens on loopback, as one that several processes share does.

import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { freePort } from "./ports";

const DEBIAN = "/usr/lib/postgresql";
/** An ordinary one in root's place. PostgreSQL will not run as root. */
export const USER = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534, cwd: "/" } : undefined;

export function program(name: string): string {
  const newest = existsSync(DEBIAN) ? join(DEBIAN, String(Math.max(...readdirSync(DEBIAN).map(Number))), "bin") : "";
  return join(process.env.SIDELONG_PG_BIN ?? newest, name);
}

/** Returns the lines of the result. */
export function psql(connection: string[], input: string): string[] {
  const options = [...connection, "--tuples-only", "--no-align", "--set", "ON_ERROR_STOP=1"];
  return execFileSync(program("psql"), options, { input, maxBuffer: Infinity }).toString().trim().split("\n");
}

export class Postgres {
  port = 0;
  private process?: ChildProcess;

  /** Other users must be able to reach the folder that `folder` is to be made in. */
  constructor(private readonly folder: string) {
    mkdirSync(folder, { mode: 0o700 });
    if (USER) chownSync(folder, USER.uid, USER.gid);
    const options = ["--auth=trust", "--username=sidelong", "--encoding=UTF8", "--locale=C", "--wal-segsize=1"];
    execFileSync(program("initdb"), [...options, folder], USER);
  }

  url(port = this.port): string {
    return `postgres://sidelong@127.0.0.1:${port}/postgres?sslmode=disable`;
  }

  sql(statements: string): string[] {
    return psql([this.url()], statements);
  }

  /** Starts it unless it is running, and waits until it has recovered. */
  async start(): Promise<void> {
    this.port ||= await freePort();
    const settings = [
      "listen_addresses=127.0.0.1",
      "unix_socket_directories=",
      "max_wal_size=32MB",
      "min_wal_size=4MB",
    ];
    const options = ["-D", this.folder, "-p", String(this.port), ...settings.flatMap((setting) => ["-c", setting])];
    while (spawnSync(program("pg_isready"), ["--dbname", this.url()]).status !== 0) {
      if (!this.isRunning) {
        rmSync(join(this.folder, "postmaster.pid"), { force: true });
        this.process = spawn(program("postgres"), options, { ...USER, stdio: "ignore" });
      }
      await setTimeout(100);
    }
  }

  /** With every process that it has started. */
  async kill(): Promise<void> {
    if (!this.process || !this.isRunning) return;
    this.process.kill("SIGSTOP");
    for (const child of childrenOf(this.process.pid)) process.kill(child, "SIGKILL");
    await this.stop("SIGKILL");
  }

  async stop(signal: NodeJS.Signals = "SIGINT"): Promise<void> {
    if (this.isRunning && this.process?.kill(signal)) await once(this.process, "exit");
  }

  private get isRunning(): boolean {
    return this.process?.exitCode === null && this.process.signalCode === null;
  }
}

function childrenOf(parent?: number): number[] {
  const isChild = (pid: number) => {
    try {
      return readFileSync(`/proc/${pid}/status`, "utf8").includes(`\nPPid:\t${parent}\n`);
    } catch {
      return false;
    }
  };
  return readdirSync("/proc").map(Number).filter(isChild);
}
