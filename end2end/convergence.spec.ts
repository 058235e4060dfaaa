// Three browsers edit, go offline, reload and lose messages at random. SIDELONG_WALK_SEEDS and SIDELONG_WALK_STEPS make it longer.

import type { App } from "./support/app";
import type { Device } from "./support/device";
import { Random } from "./support/random";
import { expect, test } from "./support/test";

const SEEDS = Number(process.env.SIDELONG_WALK_SEEDS ?? 1);
const STEPS = Number(process.env.SIDELONG_WALK_STEPS ?? 90);
const COLUMNS = ["To Do", "In Progress", "Done"];

test.use({ failingRequests: true });

interface Client {
  device: Device;
  app: App;
  /** The cards that it has added, which are the only ones that it edits. So each one's last state is known. */
  cards: Map<string, { column: string; tags: string[]; comments: string[]; body: string }>;
}

/** Loses requests, answers and patches, until `isLossy` says no more. */
async function loseMessages({ context }: Device, random: Random, isLossy: () => boolean): Promise<void> {
  const loses = (share: number) => isLossy() && random.unit() < share;
  await context.route(/\/api\/(apply_edit|load_patch|run_query|load_note)/, async (route) => {
    if (loses(0.15)) await route.abort();
    else if (loses(0.2))
      await route.fetch().then(
        () => route.abort(),
        () => route.abort(),
      );
    else await route.continue();
  });
  await context.routeWebSocket(/\/api\/live/, (socket) => {
    const server = socket.connectToServer();
    server.onMessage((message) => (loses(0.25) ? undefined : socket.send(message)));
  });
}

/** The drafts and the edits on a device that the server has yet to answer. */
async function unsent({ device, app }: Client): Promise<string[]> {
  const drafts = await app.page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes(":draft:")));
  const edits = await device.stored(app, "outbox");
  return [...drafts, ...edits.filter((json) => !(JSON.parse(json) as { answer: unknown }).answer)];
}

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`three clients end up as the server, with every edit made once (${seed})`, async ({
    app: watcher,
    device,
    server,
  }) => {
    test.setTimeout(120_000 + STEPS * 3_000);
    const random = new Random(seed * 104_729);
    const clients: Client[] = [];
    let isLossy = true;
    while (clients.length < 3) {
      const own = device();
      const app = await own.install(4);
      await loseMessages(own, new Random(seed + 1_000 * (clients.length + 1)), () => isLossy);
      await app.page.reload();
      await app.awake();
      app.page.on("dialog", (dialog) => void dialog.accept());
      clients.push({ device: own, app, cards: new Map() });
    }

    for (let step = 0; step < STEPS; step++) {
      const { device, app, cards } = random.pick(clients);
      const [title, card] = random.pick([...cards]) ?? [];
      const [word, column] = [`w${step}x`, random.pick(COLUMNS)];
      const inPanel = async (act: () => Promise<void>) => {
        await app.open(title);
        await act();
        await app.panel.getByRole("button", { name: "Close" }).click();
      };
      const add = async () => {
        await app.addCard(column, word);
        cards.set(word, { column, tags: [], comments: [], body: "" });
      };
      const edits = {
        move: () => app.menu(title, "Move to…", (card.column = column)),
        tag: () => app.tag(title, card.tags[card.tags.push(word) - 1]),
        comment: () => inPanel(() => app.comment(card.comments[card.comments.push(word) - 1])),
        type: () => inPanel(() => app.body.fill((card.body = `${card.body}${word}.`))),
      };
      const always = {
        add,
        offline: () => device.setOnline(false),
        online: () => device.setOnline(true),
        reload: () => app.page.reload().then(() => app.awake()),
      };
      const [name, act] = random.pick(Object.entries(card ? { ...always, ...edits } : { add }));
      await test.step(`${name} ${title ?? ""}`, async () => void (await act()));
    }

    isLossy = false;
    for (const { device } of clients) device.setOnline(true);
    for (const { app } of clients) await expect(app.saveState).toHaveText("Saved", { timeout: 60_000 });
    // A page that has just loaded says so too, until it has read what the last one left.
    for (const client of clients) await expect.poll(() => unsent(client)).toEqual([]);
    // A last patch, by which a client learns of any that it lost.
    await watcher.addCard("Done", "The end");
    await watcher.settled();
    const stored = server.sql(`select to_json(it) from (
      select title, c.name as column, body,
        array(select name from tags where id = any(tag_ids)) as tags,
        array(select text from comments where note_id = n.id order by created_at) as comments
      from notes n join columns c on c.id = column_id order by n.position) it`);
    const notes = stored.map((row) => JSON.parse(row) as { title: string; column: string; tags: string[] });
    const made = clients.flatMap(({ cards }) => [...cards].map(([title, card]) => ({ title, ...card })));
    const comparable = (all: typeof notes) =>
      all.map((note) => ({ ...note, tags: note.tags.toSorted() })).sort((a, b) => a.title.localeCompare(b.title));
    expect(comparable(notes.filter(({ title }) => /^w\d+x$/.test(title)))).toEqual(comparable(made));
    await watcher.reload();
    for (const column of COLUMNS) {
      await expect(watcher.titles(column)).toHaveText(
        notes.filter((note) => note.column === column).map((note) => note.title),
      );
      const faces = await watcher.column(column).locator(".card a").allTextContents();
      for (const { app } of clients)
        await expect(app.column(column).locator(".card a")).toHaveText(faces, { timeout: 45_000 });
    }
  });
}
