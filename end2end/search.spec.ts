import { makeToken, Mcp } from "./support/mcp";
import { expect, test } from "./support/test";
import { importBoard } from "./support/trello";

test("the list and the command menu rank notes, forgive a typo and mark what matched", async ({
  app,
  page,
  server,
}) => {
  const cards = [
    { name: "Invoices", desc: "Send them monthly." },
    { name: "Accounts", desc: "Chase the <b>unpaid</b> invoice." },
  ];
  importBoard(server, "Office", { Now: cards });
  await app.visit("/notes");
  const rows = page.getByRole("list", { name: "Notes" });
  await page.getByRole("searchbox").fill("invocie");
  await expect(rows.locator("strong")).toHaveText(["Invoices", "Accounts"]);
  await app.reload();
  await expect(rows.locator("mark")).toHaveText(["Invoices", "invoice"]);
  await expect(rows).toContainText("<b>unpaid</b>");
  await page.getByRole("button", { name: "Best match" }).click();
  await app.choose("Title");
  await expect(rows.locator("strong")).toHaveText(["Accounts", "Invoices"]);

  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("chasing");
  await page.getByRole("option", { name: /Accounts.*Chase the/ }).click();
  await expect(app.panel.getByLabel("Title")).toHaveValue("Accounts");
});

test("an admin turns on search by meaning, which marks its finds and shows related notes", async ({
  app,
  page,
  server,
}) => {
  test.slow();
  const cards = [
    { name: "Slow dashboard", desc: "Memoize the expensive function, so that repeated calls reuse the stored result." },
    { name: "Page speed", desc: "The dashboard is slow because it recomputes the totals on each call." },
    { name: "Tomatoes", desc: "Plant them out after the last frost." },
  ];
  importBoard(server, "Work", { Now: cards });
  const mcp = await Mcp.connect(server, makeToken(server));
  expect(await mcp.call("search_notes", { query: "caching" })).toMatchObject({ mode: "keyword", notes: [] });

  await app.visit("/settings");
  await page.getByLabel("Search by meaning too").check();
  await expect(page.locator("#search")).toContainText("Every note is indexed.", { timeout: 240_000 });
  const found = await mcp.call("search_notes", { query: "caching" });
  expect(found).toMatchObject({ mode: "hybrid", unindexed: 0 });
  expect(found.notes).toContainEqual(expect.objectContaining({ title: "Slow dashboard", by_meaning: true }));

  await app.visit("/notes?q=caching");
  const row = page.getByRole("list", { name: "Notes" }).getByRole("link", { name: /Slow dashboard/ });
  await expect(row).toContainText("Similar meaning");
  await row.click();
  await expect(app.panel.getByRole("region", { name: "Related notes" }).getByRole("link")).toHaveText(["Page speed"]);

  await app.visit("/settings");
  await page.getByLabel("Search by meaning too").uncheck();
  await expect.poll(async () => (await mcp.call("search_notes", { query: "caching" })).mode).toBe("keyword");
});

test("a model that cannot start is reported, and words still find notes", async ({ app, page, server }) => {
  await page.goto("about:blank");
  await server.stop();
  server.settings.SIDELONG_EMBEDDING_MODEL = server.dataDir;
  await server.start();
  importBoard(server, "Work", { Now: [{ name: "Tomatoes" }] });
  await app.visit(`${server.url}/settings`);
  await expect(page.locator("#search")).toContainText("the model's folder has no config.json");
  await expect(page.getByLabel("Search by meaning too")).toBeDisabled();
  await app.visit("/notes?q=tomato");
  await expect(page.locator("mark")).toHaveText("Tomatoes");
  await expect(page.getByText("These results go by words alone.")).toBeVisible();
});
