// Behind a real nginx with nothing set but `proxy_pass`. It buffers, and gives up after 60 seconds of silence.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { App } from "./support/app";
import { expect, test } from "./support/test";

const SILENCE = 120_000;

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

function configuration(port: number, upstream: string): string {
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  // Under root it looks for a group "nobody", which Debian lacks.
  const user = process.getuid?.() === 0 ? "user root;" : "";
  return `${user} daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
    http { access_log off; ${folders.join(" ")} server { listen 127.0.0.1:${port}; location / { proxy_pass ${upstream}; } } }`;
}

// Such an nginx passes no WebSockets.
test.use({ failingRequests: true });

test("one stream outlasts two silent minutes, and words arrive one by one", async ({ page, server, provider }) => {
  test.setTimeout(SILENCE + 90_000);
  const [port, folder] = [await freePort(), join(server.dataDir, "nginx")];
  await server.stop();
  server.settings.SIDELONG_PUBLIC_URL = `http://127.0.0.1:${port}`;
  await server.start();
  mkdirSync(folder);
  writeFileSync(join(folder, "nginx.conf"), configuration(port, server.url));
  const nginx = spawn(process.env.SIDELONG_NGINX ?? "nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], {
    stdio: "inherit",
  });
  try {
    await expect(() => fetch(`http://127.0.0.1:${port}/healthz`)).toPass();
    const app = new App(page);
    await app.setUp(server.printed);
    const streams: string[] = [];
    page.on("request", (request) => streams.push(...(/\/api\/(ask|follow_turn)/.exec(request.url())?.slice(1) ?? [])));

    // Each word is held back until the browser shows the one before it.
    const shown = (words: string) => app.lastTurn.getByText(words).waitFor({ timeout: 0 });
    provider.play(() => [setTimeout(SILENCE), "Uno ", shown("Uno"), "dos ", shown("Uno dos"), "tres."]);
    await app.ask("Count to three", SILENCE + 30_000);
    await expect(app.lastTurn).toContainText("Uno dos tres.");
    expect(streams).toEqual(["ask"]);
  } finally {
    if (nginx.kill()) await once(nginx, "exit");
  }
});
