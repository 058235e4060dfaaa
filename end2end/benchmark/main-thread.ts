// Measures how long the page's main thread is held, from Chromium's own trace of its tasks.

import type { Page } from "@playwright/test";

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** In microseconds. */
  dur?: number;
  args: { name?: string };
}

const RUNS = 3;

/** Prints a table row with the longest task of each run. */
export async function measure(page: Page, work: string, act: (run: number) => Promise<void>): Promise<void> {
  const longest: number[] = [];
  for (let run = 0; run < RUNS; run++) longest.push(await longestTask(page, () => act(run)));
  console.log(`| ${work} | ${longest.map(Math.round).join(", ")} |`);
}

async function longestTask(page: Page, act: () => Promise<void>): Promise<number> {
  const browser = page.context().browser()!;
  await browser.startTracing(page, { categories: ["toplevel"] });
  await act();
  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString()) as { traceEvents: TraceEvent[] };
  const thread = (event: TraceEvent) => `${event.pid}/${event.tid}`;
  const main = new Set(traceEvents.filter((event) => event.args.name === "CrRendererMain").map(thread));
  const tasks = traceEvents.filter((event) => event.name.endsWith("RunTask") && main.has(thread(event)));
  if (tasks.length === 0) throw new Error("the trace holds no task of the main thread");
  return tasks.reduce((most, task) => Math.max(most, task.dur ?? 0), 0) / 1000;
}
