// What the app adds to a turn, and what a hundred turns at once do to the board. The turns are the browser's own
// request, sent again from here with new ids.

import { setTimeout } from "node:timers/promises";
import type { App } from "../support/app";
import { newId } from "../support/caller";
import type { Provider, Reply, Sent } from "../support/provider";
import { expect, test } from "../support/test";
import { importBoard, numbered } from "../support/trello";
import { percentile } from "./speed/floor";

const ROUNDS = 300;
const CROWD = 100;
/** A hosted model's pace: 600 words in 12 seconds. */
const [WORDS, WORD_MILLIS] = [600, 20];

/** Resolves to the milliseconds until the first word, once the whole answer has come. */
type Ask = (conversation?: string) => Promise<number>;

async function untilWord(send: () => Promise<Response>, last: string): Promise<number> {
  const started = performance.now();
  let [text, first] = ["", NaN];
  for await (const chunk of (await send()).body!.pipeThrough(new TextDecoderStream())) {
    text = text.slice(-20_000) + chunk;
    if (Number.isNaN(first) && text.includes("Wordy")) first = performance.now() - started;
  }
  expect(text).toContain(last);
  return first;
}

async function recordAsk(app: App, provider: Provider): Promise<Ask> {
  provider.play(() => ["Wordy"]);
  const [request] = await Promise.all([app.page.waitForRequest(/\/api\/ask/), app.ask("what are my tasks today")]);
  const { cookie, origin } = await request.allHeaders();
  const { request: ask } = request.postDataJSON() as { request: object };
  return (conversation = newId()) => {
    const body = JSON.stringify({ request: { ...ask, turn: newId(), conversation } });
    const headers = { cookie, origin, "content-type": "application/json" };
    return untilWord(() => fetch(request.url(), { method: "POST", headers, body }), '"answered"');
  };
}

function report(name: string, times: number[]): void {
  const at = (share: number) => percentile(times, share).toFixed(1);
  console.log(`| ${name} | ${at(0.5)} ms | ${at(0.95)} ms |`);
}

test("before the first word", async ({ app, provider }) => {
  const ask = await recordAsk(app, provider);
  await app.page.goto("about:blank");
  const body = JSON.stringify(provider.requests[0]);
  const direct = () => untilWord(() => fetch(`${provider.url}/chat/completions`, { method: "POST", body }), "[DONE]");
  const [alone, fresh, long]: number[][] = [[], [], []];
  let conversation = "";
  for (let round = 0; round < ROUNDS; round++) {
    if (round % 30 === 0) conversation = newId();
    provider.play(...Array.from({ length: 3 }, () => () => ["Wordy"]));
    alone.push(await direct());
    fresh.push(await ask());
    long.push(await ask(conversation));
  }
  report("The provider alone", alone);
  report("Through the app, in a new conversation", fresh);
  report("Through the app, in conversations of up to 30 turns", long);
});

test("the board under a crowd", async ({ app, page, provider, server }) => {
  const cards = numbered(50, (number) => ({ name: `Card ${number}` }));
  await app.visit(importBoard(server, "Busy", { Now: cards, Next: cards }));
  const ask = await recordAsk(app, provider);

  /** Adds cards for as long as `busy` says, and times each write , in the browser. */
  const work = async (name: string, busy: () => boolean) => {
    const writes: number[] = [];
    while (busy()) {
      const finished = (path: RegExp) => page.waitForEvent("requestfinished", (request) => path.test(request.url()));
      const written = finished(/apply_edit/);
      await page.keyboard.insertText("Another");
      await page.keyboard.press("Enter");
      writes.push((await written).timing().responseEnd);
      await setTimeout(200);
    }
    report(`Adding a card, ${name}`, writes);
  };
  await app.column("Now").getByRole("button", { name: "Add a card" }).click();
  const calmUntil = Date.now() + WORDS * WORD_MILLIS;
  await work("with no turn running", () => Date.now() < calmUntil);

  const step = ({ messages }: Sent): Reply =>
    messages.length === 2
      ? [{ tool: "get_board", arguments: {} }]
      : Array.from({ length: WORDS }, (_, word) => [setTimeout(word * WORD_MILLIS), `Wordy${word} `]).flat();
  provider.play(...Array.from({ length: 2 * CROWD }, () => step));
  let running = true;
  const turns = Promise.all(Array.from({ length: CROWD }, () => ask())).finally(() => (running = false));
  await work(`with ${CROWD} turns running`, () => running);
  report(`The first word of those turns, after get_board`, await turns);
});
