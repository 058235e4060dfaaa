// The real binary, with a private PostgreSQL in a folder of its own.

import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { freePort } from "./ports";
import { psql } from "./postgres";

export const PROGRAM = process.env.SIDELONG_PROGRAM ?? resolve(import.meta.dirname, "../../target/release/sidelong");

/** What it takes to find PostgreSQL, and to download a model. */
const KEPT_SETTINGS = /^(PATH|SIDELONG_PG_BIN|HF_ENDPOINT|SSL_CERT_(FILE|DIR)|(HTTPS|NO)_PROXY)$/i;

export class Server {
  readonly dataDir = mkdtempSync(join(tmpdir(), "sidelong-test-"));
  /** The address that the last start printed. */
  printed = "";
  /** All that it has logged. */
  log = "";
  /** Its log is not shown. */
  isQuiet = false;
  private process?: ChildProcess;
  private listen: string;

  constructor(
    public settings: Record<string, string>,
    port = 0,
    readonly program = PROGRAM,
  ) {
    this.listen = `127.0.0.1:${port}`;
  }

  get url(): string {
    return `http://${this.listen}`;
  }

  get pid(): number | undefined {
    return this.process?.pid;
  }

  /** In megabytes: now, and at its highest. */
  get memory(): number[] {
    const status = readFileSync(`/proc/${this.pid}/status`, "utf8");
    return [/VmRSS:\s*(\d+)/, /VmHWM:\s*(\d+)/].map((line) => Math.round(Number(line.exec(status)?.[1]) / 1024));
  }

  /** Takes the data of a stopped server, with its owners. That is quicker than `initdb` and every migration. */
  copy(other: Server): void {
    execFileSync("cp", ["-Rp", `${other.dataDir}/.`, this.dataDir]);
  }

  /** A later start keeps the port of the first. */
  async start(): Promise<void> {
    if (this.listen.endsWith(":0")) this.listen = `127.0.0.1:${await freePort()}`;
    const child = spawn(this.program, ["serve", "--listen", this.listen], {
      env: this.environment(),
      stdio: ["ignore", "pipe", "pipe"],
    });
    this.process = child;
    child.stderr.on("data", (chunk) => (this.log += String(chunk)));
    if (!this.isQuiet) child.stderr.pipe(process.stderr, { end: false });
    for await (const line of createInterface(child.stdout)) {
      this.printed = line.slice(line.indexOf("http"));
      return;
    }
    throw new Error(`the server ended without printing its address: ${this.log.slice(-500)}`);
  }

  async stop(signal: NodeJS.Signals = "SIGINT"): Promise<void> {
    const child = this.process;
    this.process = undefined;
    if (child?.kill(signal)) await once(child, "exit");
  }

  signal(signal: NodeJS.Signals): void {
    this.process?.kill(signal);
  }

  async remove(): Promise<void> {
    // After a kill, PostgreSQL is still running and only a clean stop ends it.
    if (!this.process && !this.settings.DATABASE_URL) await this.start();
    await this.stop();
    rmSync(this.dataDir, { recursive: true });
  }

  command(args: string[], input = ""): { status: number | null; output: string } {
    const result = spawnSync(this.program, args, { env: this.environment(), input, encoding: "utf8" });
    return { status: result.status, output: result.stdout + result.stderr };
  }

  /** For a command that calls a server in this process, which `command` would hold up. */
  async commandBeside(args: string[]): Promise<{ status: number | null; output: string }> {
    const child = spawn(this.program, args, { env: this.environment() });
    const [output, errors] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { status: child.exitCode, output: output + errors };
  }

  /** What PostgreSQL's programs need to reach the private database. */
  get connection(): string[] {
    const socket = readFileSync(join(this.dataDir, "postgres/postmaster.pid"), "utf8").split("\n")[4];
    return ["--host", socket, "--username", "sidelong", "postgres"];
  }

  /** For setting up what the app has no page for. Returns the lines of the result. */
  sql(statements: string): string[] {
    return psql(this.connection, statements);
  }

  environment(): NodeJS.ProcessEnv {
    const kept = Object.entries(process.env).filter(([name]) => KEPT_SETTINGS.test(name));
    const own = { TZ: "Pacific/Kiritimati", SIDELONG_DATA_DIR: this.dataDir, SIDELONG_LOG_LEVEL: "warn" };
    // A test must not find an Ollama that happens to run on the machine.
    return { ...Object.fromEntries(kept), ...own, SIDELONG_OLLAMA_URL: "off", ...this.settings };
  }
}
