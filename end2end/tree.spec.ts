import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Locator } from "@playwright/test";
import type { App } from "./support/app";
import { Caller, newId } from "./support/caller";
import type { Server } from "./support/server";
import { importPath } from "./support/table";
import { expect, test } from "./support/test";

const lines = (app: App): Locator => app.page.getByRole("treeitem");
const line = (app: App, name: string): Locator => app.page.getByRole("treeitem", { name, exact: true });

async function vault(app: App, server: Server, paths = ["Trips/2026/Kyoto", "Trips/Packing", "Food", "Food/Soup"]) {
  for (const path of paths.map((path) => join(server.dataDir, "vault", `${path}.md`))) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, "Words");
  }
  importPath(server, join(server.dataDir, "vault"));
  await app.reload();
}

test("a vault's folders are the tree, which keys and dragging rearrange, and a cycle is refused", async ({
  app,
  page,
  server,
}) => {
  await vault(app, server);
  await expect(lines(app)).toHaveText(["Food", "Trips"]);
  await page.getByRole("tree").focus();
  for (const key of ["Down", "Right"]) await page.keyboard.press(`Arrow${key}`);
  await expect(lines(app)).toHaveText(["Food", "Trips", "2026", "Packing"]);
  await line(app, "Trips").dragTo(line(app, "Packing"));
  await expect(app.toasts).toContainText("cannot go under itself");

  await line(app, "Packing").dragTo(line(app, "Food"));
  await expect(lines(app)).toHaveText(["Food", "Packing", "Soup", "Trips", "2026"]);
  await app.settled();
  await app.reload();
  await line(app, "Packing").dragTo(page.getByRole("heading", { name: "Tree" }));
  await expect(lines(app)).toHaveText(["Food", "Soup", "Packing", "Trips", "2026"]);
  await page.keyboard.press("Control+z");
  await expect(line(app, "Packing")).toHaveAttribute("aria-level", "2");

  await line(app, "2026").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("2026");
  await app.press("New note");
  await expect(app.panel.getByRole("navigation").getByRole("link")).toHaveText(["Trips", "2026"]);
  await page.keyboard.type("Lima");
  await expect(line(app, "Lima")).toHaveAttribute("aria-level", "3");
});

test("Notes leaves cards out unless asked, and “Move to” makes a card a note under another", async ({
  app,
  page,
  server,
}) => {
  await vault(app, server, ["Inbox"]);
  const listed = page.getByRole("list", { name: "Notes" }).getByRole("listitem");
  await app.note("Fix login bug").focus();
  await page.keyboard.press("m");
  await app.choose("Under a note…", "Inbox");
  await app.go("Notes");
  await expect(listed).toHaveCount(2);
  await page.getByRole("link", { name: "Show cards too" }).click();
  await expect(listed).toHaveCount(5);
  await app.go("Notes");
  await app.press("Table layout");
  await expect(page).toHaveURL(/cards=false&layout=table$/);
  await expect(page.getByRole("grid")).toContainText("2 notes");
  await app.visit("/notes?layout=table");
  await expect(page.getByRole("grid")).toContainText("5 notes");
  await app.visit("/notes?q=release");
  await expect(listed).toHaveCount(1);

  await line(app, "Inbox").click();
  await expect(app.panel.getByRole("region", { name: "Under this note" })).toContainText("Fix login bug");
  await app.press("Note options");
  await app.choose("Move to trash");
  await expect(app.toasts).toContainText("2 notes moved to the trash");
  await expect(lines(app)).toHaveCount(0);
});

test("favourites follow their person, and recently opened notes their device", async ({
  app,
  page,
  anotherBrowser,
}) => {
  const group = (app: App, name: string) => app.page.getByRole("group", { name }).getByRole("link");
  await app.open("Review PR 42");
  await app.open("Fix login bug");
  await app.press("Note options");
  await app.choose("Add to favourites");
  await app.settled();
  await app.visit("/settings");
  await expect(group(app, "Recently opened")).toHaveText(["Fix login bug", "Review PR 42"]);

  const other = await anotherBrowser(app);
  await expect(group(other, "Favourites")).toHaveText(["Fix login bug"]);
  await expect(group(other, "Recently opened")).toHaveCount(0);
  await group(app, "Favourites").click();
  await app.press("Note options");
  await app.choose("Remove from favourites");
  await expect(group(app, "Favourites")).toHaveCount(0);
  await page.keyboard.press("Control+z");
  await expect(group(app, "Favourites")).toHaveCount(1);
});

test("a note moves to another workspace with what is under it", async ({ app, page, server }) => {
  await (
    await Caller.signIn(server.url)
  ).call("change_team", { change: { Create: { id: newId(), name: "Work", columns: [] } } });
  await vault(app, server);
  await line(app, "Trips").hover();
  await line(app, "Trips").locator(".options").click();
  await app.choose("Move to…", "Another workspace…", "Work");
  await app.press("Move");
  await expect(app.toasts).toContainText("Moved 4 notes to “Work”");
  await expect(lines(app)).toHaveText(["Food"]);
  await app.toasts.getByRole("button", { name: "Open" }).click();
  await expect(lines(app)).toHaveText(["Trips"]);
  await line(app, "Trips").click();
  await expect(page.getByRole("list", { name: "Notes" }).getByRole("listitem")).toHaveCount(3);
});

test("a long level shows its first hundred, then all, of which few are drawn", async ({ app, page, server }) => {
  await vault(
    app,
    server,
    Array.from({ length: 400 }, (_, number) => `Day ${number}`),
  );
  await expect(lines(app).first()).toHaveText("Day 0");
  await page.getByRole("tree").press("End");
  await line(app, "Show 300 more").waitFor();
  await page.keyboard.press("Enter");
  await line(app, "Day 100").waitFor();
  await page.keyboard.press("End");
  await expect(line(app, "Day 399")).toBeInViewport();
  expect(await lines(app).count()).toBeLessThan(60);
});
