// How soon a key reaches the others, and what their typing costs the rest of the workspace.

import { setTimeout } from "node:timers/promises";
import { test } from "@playwright/test";
import { App } from "../support/app";
import { Caller } from "../support/caller";
import { Server } from "../support/server";
import { Typist } from "../support/typist";
import { ms } from "./programs";
import { median } from "./speed/floor";

const [PEOPLE, KEY_EVERY, TURNS, MOVES, KEYS] = [20, 200, 6, 150, 200];

test("together", async ({ page, browser }) => {
  const server = new Server({});
  await server.start();
  try {
    const [writer, reader] = [new App(page), new App(await browser.newPage())];
    await writer.setUp(server.printed);
    const caller = await Caller.signIn(server.url);
    const columns = await caller.columns();
    const id = await caller.addCard(columns[0].id, "Meeting", { body: "Line\n".repeat(PEOPLE) });
    const typists: Typist[] = [];
    for (let count = 0; count < PEOPLE; count++) typists.push(await Typist.join(caller, id));
    const startTyping = (these: Typist[]) => {
      let isTyping = true;
      const loops = these.map(async ({ text }, place) => {
        for (await setTimeout((place * KEY_EVERY) / PEOPLE); isTyping; await setTimeout(KEY_EVERY))
          text.insert(
            text
              .toJSON()
              .split("\n", place + 1)
              .join("\n").length,
            "x",
          );
      });
      return () => Promise.all(((isTyping = false), loops));
    };

    await page.goto("about:blank");
    const moves: number[][] = [[], []];
    for (let turn = 0; turn < 2 * TURNS; turn++) {
      const stop = startTyping(turn % 2 ? typists : []);
      for (let round = 0; round < MOVES; round++) {
        const started = performance.now();
        await caller.move(columns[0].cards[0].id, columns[round % 2].id);
        moves[turn % 2].push(performance.now() - started);
        await setTimeout(20);
      }
      await stop();
    }
    console.log(`| A card move: alone; beside ${PEOPLE} typists | ${moves.map(median).map(ms).join("; ")} |`);

    await reader.page.context().addCookies(await page.context().cookies());
    for (const app of [writer, reader]) {
      await app.page.goto(`${server.url}/notes?note=${id}`);
      await app.body.click();
      await app.page.keyboard.press("Control+End");
    }
    const sent = await writer.body.evaluateHandle((body) => {
      const times: number[] = [];
      body.addEventListener("keydown", () => times.push(Date.now()));
      return times;
    });
    const seen = await reader.body.evaluateHandle((body) => {
      const times: number[] = [];
      new MutationObserver(() => {
        while (times.length < body.textContent.split("k").length - 1) times.push(Date.now());
      }).observe(body, { subtree: true, characterData: true, childList: true });
      return times;
    });
    const stop = startTyping(typists.slice(2));
    await page.keyboard.type("k".repeat(KEYS), { delay: KEY_EVERY / 2 });
    await stop();
    await setTimeout(1_000);
    const [from, to] = [await sent.jsonValue(), await seen.jsonValue()];
    const delays = from.map((at, key) => to[key] - at).sort((a, b) => a - b);
    console.log(
      `| A key to another browser: median; 95th percentile | ${ms(median(delays))}; ${ms(delays[KEYS * 0.95])} |`,
    );
    for (const { socket } of typists) socket.close();
    await reader.page.close();
  } finally {
    await server.remove();
  }
});
