// Writers of three kinds, which try until they are answered and remember what was acknowledged.

import { setTimeout } from "node:timers/promises";
import { expect } from "@playwright/test";
import { type Caller, ending, newId, Refusal } from "../support/caller";
import type { Reply, Sent } from "../support/provider";

/** A turn whose process died ends with its lease, after 15 seconds. Faults can keep the news of that back. */
const LONGEST_TURN = 120_000;
const TURNS_AT_ONCE = 30;

export class Writers {
  /** Of the cards that were made. */
  readonly titles: string[] = [];
  readonly comments: string[] = [];
  /** What each writer's own note should hold, and where it should be. */
  readonly notes = new Map<string, { body: string; column: string }>();
  readonly acknowledged = { browser: 0, mcp: 0, chat: 0 };
  retries = 0;
  inFlight = 0;
  private isStopping = false;

  constructor(
    private readonly caller: Caller,
    private readonly columns: string[],
  ) {}

  get total(): number {
    return Object.values(this.acknowledged).reduce((sum, count) => sum + count);
  }

  /** Resolves after `stop`, once every write is acknowledged. */
  async run(): Promise<void> {
    const names = [1, 2, 3, 4];
    await Promise.all([
      ...names.map((name) => this.browser(`tab ${name}`)),
      ...names.map((name) => this.mcp(`client ${name}`)),
      this.chat(),
    ]);
  }

  stop(): void {
    this.isStopping = true;
  }

  /** What the model does: it adds the card that the message names, unless it is told that this is done. */
  static model(this: void, { messages, last }: Sent): Reply {
    const title = /chat card \w+/.exec(last)?.[0];
    if (messages.at(-1)?.role !== "user" || !title) return ["Done."];
    return [{ tool: "create_notes", arguments: { notes: [{ title, column: "To Do" }] } }];
  }

  private async browser(name: string): Promise<void> {
    const [id, note] = await this.ownNote(name);
    for (let round = 1, version = 1; !this.isStopping; round++) {
      const [line, column] = [`${name} line ${round}`, this.columns[round % this.columns.length]];
      await this.write("browser", (key) => this.caller.addCard(column, line, { id: key, tags: [name] }));
      this.titles.push(line);
      note.body += `${line}\n`;
      version = await this.write("browser", (key) => this.caller.save(id, version, name, note.body, key));
      await this.write("browser", (key) => this.caller.move(id, (note.column = column), key));
      await this.write("browser", (key) => this.caller.call("apply_edit", { key, edit: { Comment: [id, line] } }));
      this.comments.push(line);
    }
  }

  private async mcp(name: string): Promise<void> {
    const [id, note] = await this.ownNote(name);
    for (let round = 1; !this.isStopping; round++) {
      const titles = ["first", "second"].map((which) => `${name} ${which} of ${round}`);
      const notes = titles.map((title) => ({ title, body: title.repeat(20), column: "Done" }));
      await this.write("mcp", (key) => this.caller.tool("create_notes", { notes }, key));
      this.titles.push(...titles);
      const text = `Paragraph ${round}.`;
      await this.write("mcp", (key) => this.caller.tool("edit_note_text", { id, mode: "append", text }, key));
      note.body += note.body ? `\n\n${text}` : text;
    }
  }

  private async ownNote(title: string): Promise<[string, { body: string; column: string }]> {
    const note = { body: "", column: this.columns[0] };
    const id = await this.write("browser", (key) => this.caller.addCard(note.column, title, { id: key }));
    this.titles.push(title);
    this.notes.set(id, note);
    return [id, note];
  }

  private async chat(): Promise<void> {
    const running = new Set<Promise<void>>();
    while (!this.isStopping) {
      if (running.size < TURNS_AT_ONCE) {
        const turn: Promise<void> = this.converse(`chat card ${newId()}`).then(() => void running.delete(turn));
        running.add(turn);
      }
      await Promise.race([setTimeout(250), ...running]).then(() => setTimeout(100));
    }
    await Promise.all(running);
  }

  /** Presses Retry until a turn is answered. */
  private async converse(title: string): Promise<void> {
    const conversation = newId();
    for (let request: object = { Message: title }; ; this.retries++) {
      const [turn, began] = [newId(), Date.now()];
      let outcome: unknown;
      while (!outcome) {
        outcome = await this.persist(async () => ending(await this.caller.ask(turn, request, conversation)));
        expect(Date.now() - began, "a turn hangs").toBeLessThan(LONGEST_TURN);
      }
      if (outcome === "answered") break;
      expect(outcome).toEqual({ failed: "interrupted" });
      request = { Retry: turn };
    }
    this.titles.push(title);
    this.acknowledged.chat++;
  }

  private async write<T>(kind: "browser" | "mcp", send: (key: string) => Promise<T>): Promise<T> {
    const key = newId();
    const result = await this.persist(() => (this.inFlight++, send(key).finally(() => this.inFlight--)));
    this.acknowledged[kind]++;
    await setTimeout(20);
    return result;
  }

  /** A lost connection and a 503 are tried again. Any other refusal fails the test. */
  private async persist<T>(send: () => Promise<T>): Promise<T> {
    for (; ; this.retries++) {
      try {
        return await send();
      } catch (error) {
        if (error instanceof Refusal && error.status !== 503) throw error;
        await setTimeout(200);
      }
    }
  }
}
