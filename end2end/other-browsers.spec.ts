// The core journeys, in Firefox and in WebKit.

import { Key } from "selenium-webdriver";
import { EMAIL, PASSWORD } from "./support/app";
import { Caller } from "./support/caller";
import { expect, test as base } from "./support/test";
import { importBoard, numbered } from "./support/trello";
import { type Engine, ENGINES, OtherBrowser } from "./support/webdriver";

const column = (name: string) => `.column[aria-label="${name}"]`;
const titles = (name: string) => `${column(name)} .card-title`;

for (const engine of Object.keys(ENGINES) as Engine[]) {
  const test = base.extend<{ other: OtherBrowser }>({
    other: ({ server }, use) =>
      OtherBrowser.run(engine, async (other) => {
        await other.driver.get(server.printed);
        await (await other.find("[name=email]")).sendKeys(EMAIL);
        await (await other.find("[name=password]")).sendKeys(PASSWORD, Key.ENTER);
        await other.ready();
        await use(other);
      }),
  });

  test(`${engine}: a card is added, dragged, moved by keys and undone, and a long column scrolls`, async ({
    other,
    server,
  }) => {
    await other.click(`${column("Done")} button.quiet`);
    await other.type("Ship it", Key.ENTER, Key.ESCAPE);
    await other.expectTexts(titles("Done"), ["Plan Q4 roadmap", "Ship it"]);

    const [from, to] = [await other.find(titles("To Do")), await other.find(titles("In Progress"))];
    const drag = other.driver.actions().move({ origin: from }).press().move({ origin: from, x: 30 });
    await drag.move({ origin: to, y: 70 }).pause(200).move({ origin: to, y: 80 }).release().perform();
    await other.expectTexts(titles("In Progress"), ["Review PR 42", "Fix login bug"]);
    expect(await other.driver.executeScript(() => String(getSelection()))).toBe("");

    await other.driver.executeScript(
      (link: HTMLElement) => link.focus(),
      await other.find(`${column("To Do")} .card a`),
    );
    await other.chord(Key.SHIFT, Key.ARROW_RIGHT);
    await other.expectTexts(titles("To Do"), []);
    await other.chord(Key.CONTROL, "z");
    await other.expectTexts(titles("To Do"), ["Write release notes"]);
    await other.expectTexts(".save-state", ["Saved"]);
    await other.reload();
    await other.expectTexts(".card-title", [
      "Write release notes",
      "Review PR 42",
      "Fix login bug",
      "Plan Q4 roadmap",
      "Ship it",
    ]);

    await other.driver.get(
      server.url + importBoard(server, "Long", { Many: numbered(300, (number) => ({ name: `Card ${number}` })) }),
    );
    await other.ready();
    const scroll = (list: HTMLElement) => (
      list.scrollTo(0, list.scrollHeight),
      list.querySelector("[aria-posinset='300']") !== null
    );
    const list = await other.find(`${column("Many")} :has(> .card)`);
    await expect.poll(() => other.driver.executeScript(scroll, list)).toBe(true);
  });

  test(`${engine}: a note is written, its title grows, and the assistant answers`, async ({
    other,
    server,
    provider,
  }) => {
    await other.type("n");
    const title = await other.find(".title:focus");
    const { height } = await title.getRect();
    await other.type("A title that goes on for so long that no panel has room for it on one line, or even on two");
    await expect.poll(async () => (await title.getRect()).height).toBeGreaterThan(1.5 * height);
    await other.click(".cm-content");
    await other.type("- [ ] Tent", Key.ENTER, "Stove");
    await expect
      .poll(() => server.sql("select body from notes where title like 'A title%'"))
      .toEqual(["- [ ] Tent", "- [ ] Stove"]);
    await other.reload();
    await other.expectTexts(".cm-line", [expect.stringContaining("Tent"), expect.stringContaining("Stove")]);

    provider.play(
      () => [{ tool: "get_board", arguments: {} }],
      () => ["You have ", "three."],
    );
    await other.click(".message-box textarea");
    await other.type("what are my tasks today", Key.ENTER);
    await other.expectTexts(".receipt summary", ["Workspace board: 3 pending, 1 in Done left out"]);
    await other.expectTexts("article[aria-busy=false]", [expect.stringContaining("You have three.")]);
  });

  test(`${engine}: an edit waits on the device for the server, and another's edit shows`, async ({ other, server }) => {
    await other.driver.wait(() => other.driver.executeScript(() => caches.match("/shell").then(Boolean)), 30_000);
    await server.stop();
    await other.click(`${column("Done")} button.quiet`);
    await other.type("Made offline", Key.ENTER);
    await other.expectTexts(".save-state", ["Not saved · 1 waiting"]);
    // WebDriver's own reload passes the service worker by.
    await other.driver.get(`${server.url}/board`);
    await other.expectTexts(titles("Done"), ["Plan Q4 roadmap", "Made offline"]);
    await server.start();
    await other.expectTexts(".save-state", ["Saved"]);

    const caller = await Caller.signIn(server.url);
    const [first, , done] = await caller.columns();
    await caller.move(first.cards[0].id, done.id);
    await other.expectTexts(titles("Done"), ["Plan Q4 roadmap", "Made offline", "Fix login bug"]);
  });
}
