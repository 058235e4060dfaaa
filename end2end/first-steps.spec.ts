import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Route } from "@playwright/test";
import { makeToken, Mcp } from "./support/mcp";
import { expect, test } from "./support/test";

test.use({ withModel: false, failingRequests: true });

test("the example has dates, a note and a table, and one undo takes it back", async ({ app, page, server }) => {
  await app.ready();
  const ways = page.getByRole("region", { name: "Get started" });
  await ways.getByRole("button", { name: "Look at an example" }).dblclick();
  await expect(app.titles("In Progress")).toHaveText(["Choose a supplier", "Prepare the opening"]);
  await expect(app.column("In Progress")).toContainText("Today");
  await expect(page.locator(".sidebar")).toContainText("Suppliers");
  expect(server.sql("select count(*) from notes where body like '%Sourdough%' or schedule ? 'repeat'")).toEqual(["2"]);
  await app.open("Choose a supplier");
  await expect(app.panel.locator(".day-words")).toHaveText("Today");
  await expect(app.panel).not.toContainText("Price per sack");
  await page.keyboard.press("Escape");
  await app.press("Undo");
  await expect.poll(() => server.sql("select count(*) from notes where trashed_at is null")).toEqual(["4"]);
});

test("a template is two clicks away, and the suggestions stay hidden once they are", async ({ app, page, server }) => {
  await app.ready();
  const ways = page.getByRole("region", { name: "Get started" });
  await ways.getByRole("button", { name: "Bring your files" }).click();
  await expect(page.getByRole("dialog")).toContainText("Choose files");
  await page.keyboard.press("Escape");
  await ways.getByRole("button", { name: "Start from a template" }).click();
  await page.getByRole("option", { name: "My week" }).click();
  await expect(app.column("Waiting")).toBeVisible();
  await app.go("Workspace board");
  await expect(ways).toHaveCount(0);
  await app.go("Notes");
  await app.settled();
  await (await Mcp.connect(server, makeToken(server))).call("trash_notes", { ids: "My week" });
  await app.visit("/board");
  await ways.getByRole("button", { name: "Hide these suggestions" }).click();
  await app.reload();
  await app.open("Fix login bug");
  await page.keyboard.press("Escape");
  await expect(ways).toHaveCount(0);
});

test("an admin starts the local model, watches it, and it starts with the server", async ({
  app,
  server,
  provider,
}) => {
  const [runner, steps] = ["runner", "steps"].map((name) => join(server.dataDir, name));
  const script = `[ "$1" = --check ] && exit\ntail -f ${steps} &\ncat >/dev/null\necho stopped >${steps}\nkill 0`;
  writeFileSync(runner, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const say = (line: string) => writeFileSync(steps, `${line}\n`, { flag: "a" });
  const restart = async (between?: () => Promise<void>) => {
    await server.stop();
    await between?.();
    await server.start();
    await app.reload();
  };
  const stopped = async () => {
    await expect.poll(() => readFileSync(steps, "utf8")).toBe("stopped\n");
    writeFileSync(steps, "");
  };
  server.settings.SIDELONG_LOCAL_MODEL_RUNNER = runner;
  await restart();
  say("download 40");
  await app.press("Run a model on this machine");
  await expect(app.chat.getByRole("progressbar")).toHaveAttribute("value", "40");
  say("failed It needs 9 GB of disk.");
  await expect(app.chat.getByRole("alert")).toContainText("It needs 9 GB of disk.");
  await stopped();
  await app.press("Run a model on this machine");
  say(`ready ${provider.url} small native`);
  await expect(app.chat.getByRole("button", { name: "What are my tasks today?" })).toBeVisible();
  provider.play(() => ["Hello."]);
  await app.ask("Hello");
  expect(provider.requests[0].model).toBe("small");

  await restart(stopped);
  say(`ready ${provider.url} small native`);
  await app.visit("/settings");
  await expect(app.page.locator("#model")).toContainText("It runs on this machine.");
  await app.press("Stop the local model");
  await stopped();
  await expect(app.page.locator("#model")).toContainText("No model is connected.");
});

test("a running Ollama is offered, and a late answer from before does not undo the choice", async ({
  app,
  page,
  server,
  provider,
}) => {
  await server.stop();
  server.settings.SIDELONG_OLLAMA_URL = provider.url;
  await server.start();
  await page.goto("about:blank");
  const early = new Promise<() => Promise<void>>((held) => {
    const hold = async (route: Route) => {
      const response = await route.fetch();
      held(() => route.fulfill({ response }));
    };
    void page.route("**/api/load_personal*", hold, { times: 1 });
  });
  await page.goto(`${server.url}/board`);
  const answer = await early;
  await app.press("Use large from Ollama");
  const question = app.chat.getByRole("button", { name: "What are my tasks today?" });
  await expect(question).toBeVisible();
  await Promise.all([page.waitForEvent("requestfinished", (it) => it.url().includes("load_personal")), answer()]);
  await app.addCard("To Do", "Afterwards");
  await app.settled();
  await expect(question).toBeVisible();
  expect(server.sql("select name, tool_mode from model")).toEqual(["large|guided"]);
});
