import { expect, test } from "./support/test";

test("the last of eight tabs over HTTP/1.1 still loads and saves, and the others follow", async ({ app, page }) => {
  const tabs = [app];
  while (tabs.length < 8) tabs.push(await app.anotherTab());
  const protocol = () => (performance.getEntriesByType("navigation")[0] as PerformanceResourceTiming).nextHopProtocol;
  expect(await page.evaluate(protocol)).toBe("http/1.1");
  await tabs[7].open("Fix login bug");
  await tabs[7].body.fill("From the eighth");
  await expect(tabs[7].saveState).toHaveText("Saved");
  for (const tab of tabs) await expect(tab.note("Fix login bug")).toContainText("From the eighth");
});

test("a change from elsewhere takes neither the cursor, the selection nor the focus", async ({ app, page }) => {
  await app.open("Fix login bug");
  await app.body.fill("one\ntwo\nthree");
  await app.expectText("one\ntwo\nthree");
  await page.keyboard.press("Shift+Home");
  const other = await app.anotherTab();
  await other.body.press("ControlOrMeta+Home");
  await other.page.keyboard.type("zero\n");
  await expect(app.body).toContainText("zero");
  await page.keyboard.type("3");
  await app.expectText("zero\none\ntwo\n3");

  await page.keyboard.press("Escape");
  await expect(app.note("Fix login bug")).toBeFocused();
  await page.keyboard.press("x");
  await other.panel.getByLabel("Title").fill("Fix the login");
  await expect(app.note("Fix the login")).toBeFocused();
  await expect(app.chips).toHaveText(["Board view", "Selected: 1"]);
});

test.describe("without a connection", () => {
  test.use({ failingRequests: true });

  test("a tab catches up with what happened meanwhile", async ({ app, page, server, anotherBrowser }) => {
    const other = await anotherBrowser(app);
    let away = true;
    await page.route("**/api/*", (route) => (away ? route.abort() : route.continue()));
    await page.routeWebSocket("**/api/live*", (socket) => void (away ? socket.close() : socket.connectToServer()));
    await server.stop();
    await server.start();
    await other.addCard("Done", "While away");
    await other.settled();
    await expect(app.titles("Done")).toHaveCount(1);
    away = false;
    await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap", "While away"], { timeout: 30_000 });
  });
});
