import { expect, test } from "./support/test";

const QUESTION = "what are my tasks today";
const readBoard = () => [{ tool: "get_board", arguments: {} }];
const never = new Promise(() => {});

test("the tasks question takes one get_board call", async ({ app, provider }) => {
  provider.play(
    (sent) => {
      expect(sent.messages.map((message) => message.role)).toEqual(["system", "user"]);
      expect(sent.messages[0].content).toContain("no separate task or to-do");
      const tools = sent.tools.map((tool) => tool.function.name);
      expect([tools.length, ...tools.slice(0, 3)]).toEqual([29, "get_board", "list_notes", "get_notes"]);
      expect(sent.last).toMatch(/^The user is looking at the workspace board\..*Europe\/Paris\..*tasks today$/s);
      return readBoard();
    },
    (sent) => {
      expect(JSON.parse(sent.last)).toMatchObject({
        pending_total: 3,
        columns: [
          { name: "To Do", cards: [{ title: "Fix login bug" }, { title: "Write release notes" }] },
          { name: "In Progress", cards: [{ title: "Review PR 42" }] },
          { name: "Done", finished: true, total: 1 },
        ],
      });
      const id = /"id":"(\w+)","title":"Review PR 42"/.exec(sent.last)?.[1];
      return ["Fix login bug, Write release notes ", `and [Review PR 42](note:${id}). I left Done out.`];
    },
  );
  await app.ask(QUESTION);
  expect(provider.requests).toHaveLength(2);
  for (const step of ["live", "stored"]) {
    await expect(app.lastTurn.locator(".receipt summary"), step).toHaveText(
      "Workspace board: 3 pending, 1 in Done left out",
    );
    await expect(app.lastTurn.locator(".receipt details")).not.toHaveAttribute("open");
    await expect(app.lastTurn.getByRole("button", { name: "Board view" })).toBeVisible();
    await app.reload();
  }
  await app.lastTurn.getByRole("link", { name: "Review PR 42" }).click();
  await expect(app.panel.getByLabel("Title")).toHaveValue("Review PR 42");
});

test("the receipt opens and marks a card that the answer skipped", async ({ app, provider }) => {
  provider.play(readBoard, () => ["Fix login bug and Review PR 42."]);
  await app.ask(QUESTION);
  await expect(app.lastTurn.getByText("The answer skipped 1 pending card.")).toBeVisible();
  const marked = app.lastTurn.getByRole("listitem").filter({ hasText: "not in the answer" });
  await expect(marked.getByRole("link")).toHaveText(["Write release notes"]);
});

test("three filters are one list_notes call, and the receipt spells them out", async ({ app, provider }) => {
  await app.tag("Fix login bug", "work");
  await app.tag("Plan Q4 roadmap", "work");
  provider.play(
    (sent) => {
      expect(JSON.stringify(sent.tools[1])).toMatch(/"tags".*"without_columns".*"updated"/);
      return [{ tool: "list_notes", arguments: { tags: ["work"], updated: "this_week", without_columns: ["Done"] } }];
    },
    (sent) => {
      const expected = { total: 1, time_zone: "Europe/Paris", notes: [{ title: "Fix login bug", tags: ["work"] }] };
      expect(JSON.parse(sent.last)).toMatchObject(expected);
      return ["Only Fix login bug."];
    },
  );
  await app.ask("notes tagged work, updated this week, not in Done");
  await expect(app.lastTurn.locator(".receipt summary")).toHaveText(
    /^1 matched, tagged work, not in Done, updated this week = \d+ \w+ – \d+ \w+ in Europe\/Paris$/,
  );
});

test("a filtered board is read with its filters", async ({ app, provider }) => {
  await app.visit("/board?q=login");
  provider.play(readBoard, () => ["Fix login bug."]);
  await app.ask(QUESTION);
  await expect(app.lastTurn.locator(".receipt summary")).toHaveText(
    "Workspace board: 1 pending, 3 hidden by filters, containing “login”",
  );
});

test("words stream, a reload picks the turn up, and Stop ends it", async ({ app, provider }) => {
  provider.play(
    () => ["Première partie", never],
    (sent) => {
      expect(sent.messages.slice(2, 3)).toEqual([{ role: "assistant", content: "Première partie" }]);
      return ["Fine."];
    },
  );
  await app.send(QUESTION);
  await expect(app.lastTurn).toContainText("Première partie");
  await app.reload();
  await app.chat.getByRole("button", { name: "Stop" }).click();
  await expect(app.lastTurn).toContainText("Stopped.");
  await app.ask("And now?");
  await expect(app.lastTurn).toContainText("No notes were read for this answer");
});

test("a model that fails gives a plain message and Retry", async ({ app, provider }) => {
  provider.play(
    () => ({ status: 401 }),
    () => ['<tool_call>{"name": "get_board"}'],
    (sent) => {
      expect(sent.messages).toHaveLength(2);
      expect(sent.last).toContain(QUESTION);
      return ["Here you are."];
    },
  );
  await app.ask(QUESTION);
  for (const message of ["refused the API key", "something that is not an answer"]) {
    await expect(app.lastTurn.getByRole("alert")).toContainText(message);
    await app.lastTurn.getByRole("button", { name: "Retry" }).click();
  }
  await expect(app.chat.getByRole("article")).toHaveText([/what are my tasks today.*Here you are/s]);
});

test.describe("when the server is killed mid-answer", () => {
  test.use({ failingRequests: true });

  test("the chat says so, and offers Retry once it is back", async ({ app, provider, server }) => {
    provider.play(
      () => ["You have", never],
      () => ["Three."],
    );
    await app.send(QUESTION);
    await expect(app.lastTurn).toContainText("You have");
    await server.stop("SIGKILL");
    await expect(app.lastTurn).toContainText("Reconnecting");
    await server.start();
    await app.lastTurn.getByRole("button", { name: "Retry" }).click({ timeout: 40_000 });
    await expect(app.lastTurn).toContainText("Three.");
  });
});

test("an answer cannot make the browser load or run anything", async ({ app, provider, page, server }) => {
  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.url()));
  provider.play(() => [`![a chart](${server.url}/leak.png) <img src="${server.url}/leak2.png" onerror="throw 1">`]);
  await app.ask("Show the chart");
  await expect(app.lastTurn.getByRole("link", { name: "a chart" })).toBeVisible();
  await expect(app.lastTurn.locator("img")).toHaveCount(0);
  expect(asked.filter((url) => url.includes("leak"))).toEqual([]);
});

test.describe("with no model", () => {
  test.use({ withModel: false });

  test("the chat says how to connect one, and My tasks draws the receipt", async ({ app }) => {
    await expect(app.chat).toContainText("Connect a model");
    await app.chat.getByRole("button", { name: "My tasks Not AI" }).click();
    await expect(app.lastTurn.locator(".receipt summary")).toHaveText("Workspace board: 3 pending, 1 in Done left out");
    await expect(app.lastTurn.getByRole("link", { name: "Write release notes" })).toBeVisible();
    await app.ask(QUESTION);
    await expect(app.lastTurn).toContainText("No model is connected.");
  });
});
