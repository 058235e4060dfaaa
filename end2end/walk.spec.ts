// A seeded random walk through the interface. SIDELONG_WALK_SEEDS and SIDELONG_WALK_STEPS make it longer.

import type { App } from "./support/app";
import { Random } from "./support/random";
import type { Server } from "./support/server";
import { expect, test } from "./support/test";

const SEEDS = Number(process.env.SIDELONG_WALK_SEEDS ?? 2);
const STEPS = Number(process.env.SIDELONG_WALK_STEPS ?? 70);
const COLUMNS = ["To Do", "In Progress", "Done"];
const FIELDS = {
  title: ".panel textarea.title",
  body: ".panel .cm-content",
  Points: ".panel input[aria-label=Points]",
  Remark: ".panel input[aria-label=Remark]",
};

type Field = keyof typeof FIELDS;
type Fields = Record<Field, string>;
type Stored = Fields & { id: string; column: string | null; trashed: boolean };

interface Screen {
  note: string | null;
  /** Once the open note has loaded. */
  fields?: Fields;
  isSaved: boolean;
  cards: string[][];
}

class Walk {
  /** What has been typed since the last undo or redo, which must all reach the database. */
  private typed = new Map<string, Partial<Fields>>();

  constructor(
    private readonly app: App,
    private readonly server: Server,
    private readonly random: Random,
  ) {}

  async step(): Promise<void> {
    const { app, random } = this;
    const { page } = app;
    const { note, cards } = await this.screen();
    const isWritable = this.stored().some(({ id, trashed }) => id === note && !trashed);
    const card = page.locator(".card").nth(random.below(cards.flat().length));
    const travel = async (way: "back" | "forward") => {
      const may = `navigation.entries()[navigation.currentEntry.index ${way === "back" ? "-" : "+"} 1]?.url.includes("/board")`;
      if (await page.evaluate(may)) await (way === "back" ? page.goBack() : page.goForward());
    };
    const always = {
      back: () => travel("back"),
      forward: () => travel("forward"),
      reload: () => page.reload(),
      undo: () => this.undo("ControlOrMeta+z"),
      redo: () => this.undo("ControlOrMeta+Shift+z"),
    };
    const onBoard = {
      open: () => card.locator(".card-title").click(),
      "open too": () => card.locator(".card-title").click(),
      add: () => app.addCard(random.pick(COLUMNS), random.words(2)),
      move: async () => {
        await card.getByRole("button").first().click();
        await app.choose("Move to…", random.pick(COLUMNS));
      },
    };
    const close = () => app.panel.getByRole("button", { name: "Close" }).first().click();
    const typing = (Object.keys(FIELDS) as Field[]).map(
      (field) => [`type ${field}`, () => this.type(note ?? "", field)] as const,
    );
    const actions: (readonly [string, () => Promise<unknown>])[] = [
      ...Object.entries(always),
      ...Object.entries(note ? { close, escape: () => page.keyboard.press("Escape") } : onBoard),
      ...(isWritable ? [...typing, ...typing] : []),
    ];
    const [name, act] = random.pick(actions);
    await test.step(name, async () => {
      await act();
      await app.ready();
      // After typing, the next step comes at once, while that is still unsaved.
      await (name.startsWith("type") ? this.checkSavedIsStored() : this.checkAtRest());
      await expect(page.locator(".crash")).toHaveCount(0);
    });
  }

  private async type(note: string, field: Field): Promise<void> {
    const [input, words] = [this.app.page.locator(FIELDS[field]), this.random.words(2)];
    await input.click();
    await input.press(field === "body" && this.random.below(2) ? "ControlOrMeta+End" : "ControlOrMeta+a");
    await this.app.page.keyboard.type(field === "Points" ? `${1 + this.random.below(999)}` : words);
    this.typed.set(note, { ...this.typed.get(note), [field]: (await this.screen()).fields?.[field] });
  }

  private async undo(keys: string): Promise<void> {
    const { page, toasts } = this.app;
    await page.evaluate(() => (document.activeElement as HTMLElement).blur());
    await this.checkAtRest();
    await toasts
      .getByRole("button", { name: "Dismiss" })
      .evaluateAll((all) => all.forEach((it) => (it as HTMLElement).click()));
    await expect(toasts).toBeEmpty();
    await page.keyboard.press(keys);
    await expect(toasts).toContainText(/^(Undone: |Redone: |There is nothing to)/);
    this.typed.clear();
  }

  private async checkSavedIsStored(): Promise<void> {
    const { note, fields, isSaved } = await this.screen();
    if (isSaved) expect(this.stored().find(({ id }) => id === note)).toMatchObject({ ...fields });
  }

  /** Once nothing is under way, the database has all that was typed, and the screen shows the database. */
  async checkAtRest(): Promise<void> {
    await expect(async () => {
      const [screen, stored] = [await this.screen(), this.stored()];
      const isEditing = (await this.app.saveState.allTextContents()).includes("Editing…");
      for (const [note, fields] of this.typed) {
        if (!(isEditing && note === screen.note)) expect(stored.find(({ id }) => id === note)).toMatchObject(fields);
      }
      const titles = (name: string) => stored.filter((it) => it.column === name && !it.trashed).map((it) => it.title);
      expect(screen.cards).toEqual(COLUMNS.map(titles));
      if (screen.note && !isEditing) {
        expect(screen.isSaved).toBe(true);
        expect(stored.find(({ id }) => id === screen.note)).toMatchObject(screen.fields ?? { loaded: true });
      }
    }).toPass({ timeout: 15_000, intervals: [100, 200, 300] });
  }

  private screen(): Promise<Screen> {
    return this.app.page.evaluate((selectors) => {
      const all = (selector: string, within: ParentNode = document) => [...within.querySelectorAll(selector)];
      const read = (field: Element) => {
        if ("value" in field) return field.value;
        return field.querySelector(".cm-placeholder") ? "" : field.textContent;
      };
      const found = Object.entries(selectors).flatMap(([name, selector]) =>
        all(selector).map((it) => [name, read(it)]),
      );
      return {
        note: new URLSearchParams(location.search).get("note"),
        fields: found.length === 4 ? (Object.fromEntries(found) as Fields) : undefined,
        isSaved: document.querySelector(".save-state")?.textContent === "Saved",
        cards: all("section.column").map((column) => all(".card-title", column).map((title) => title.textContent)),
      };
    }, FIELDS);
  }

  private stored(): Stored[] {
    const value = (name: string) => `coalesce((select concat(text, number) from property_values
      join properties p on p.id = property_id where note_id = n.id and p.name = '${name}'), '') as "${name}"`;
    const rows = this.server.sql(`select to_json(it) from (
      select n.id, title, body, c.name as column, trashed_at is not null as trashed, ${value("Points")}, ${value("Remark")}
      from notes n left join columns c on c.id = column_id order by n.position) it`);
    return rows.map((row) => JSON.parse(row) as Stored);
  }
}

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`walk ${seed} never panics, and what it shows as saved is stored`, async ({ app, page, server }) => {
    test.setTimeout(STEPS * 5_000);
    page.on("dialog", (dialog) => void dialog.accept());
    await app.open("Fix login bug");
    await app.addProperty("Number", "Points");
    await app.addProperty("Text", "Remark");
    await app.settled();
    await app.reload();
    const walk = new Walk(app, server, new Random(seed * 7_919));
    for (let step = 0; step < STEPS; step++) await walk.step();
    await app.reload();
    await walk.checkAtRest();
  });
}
