// A real nginx, in one process.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";

/** Runs `work` while nginx serves `site`, which is what goes inside `http` and listens on `port`. */
export async function behindNginx(
  folder: string,
  port: number,
  site: string,
  work: () => Promise<void>,
): Promise<void> {
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  // Under root it looks for a group "nobody", which Debian lacks.
  const user = process.getuid?.() === 0 ? "user root;" : "";
  const main = `${user} daemon off; master_process off; pid nginx.pid; error_log stderr; events {}`;
  mkdirSync(folder);
  writeFileSync(join(folder, "nginx.conf"), `${main} http { access_log off; ${folders.join(" ")}\n${site}\n}`);
  const options = ["-p", folder, "-c", "nginx.conf", "-e", "stderr"];
  const nginx: ChildProcess = spawn(process.env.SIDELONG_NGINX ?? "nginx", options, { stdio: "inherit" });
  try {
    await expect(() => fetch(`http://127.0.0.1:${port}/healthz`)).toPass({ timeout: 15_000 });
    await work();
  } finally {
    if (nginx.kill()) await once(nginx, "exit");
  }
}
