// Behind a real nginx that buffers, as it does by default, and gives up on a silent server sooner than it would.

import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { App } from "./support/app";
import { behindNginx } from "./support/nginx";
import { freePort } from "./support/ports";
import { expect, test } from "./support/test";

const READ_TIMEOUT = 10_000;
const SILENCE = 2 * READ_TIMEOUT;

// Such an nginx passes no WebSockets.
test.use({ failingRequests: true });

test("one stream outlasts a silent model, and words arrive one by one", async ({ page, server, provider }) => {
  test.setTimeout(SILENCE + 90_000);
  const [port, folder] = [await freePort(), join(server.dataDir, "nginx")];
  await server.stop();
  server.settings.SIDELONG_PUBLIC_URL = `http://127.0.0.1:${port}`;
  await server.start();
  const proxy = `proxy_pass ${server.url}; proxy_read_timeout ${READ_TIMEOUT}ms;`;
  const site = `server { listen 127.0.0.1:${port}; location / { ${proxy} } }`;
  await behindNginx(folder, port, site, async () => {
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
    expect((await server.commandBeside(["doctor"])).output).toContain("passes no WebSockets");
  });
});
