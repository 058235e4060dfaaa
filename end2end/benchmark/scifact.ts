// The SciFact data set, and what the search benchmarks share.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import type { Mcp } from "../support/mcp";
import type { Server } from "../support/server";
import { importBoard } from "../support/trello";

export const DEFAULT_MODEL = "ibm-granite/granite-embedding-97m-multilingual-r2";

export type Entry = Record<"_id" | "title" | "text", string>;

const read = (name: string): Buffer => readFileSync(join(process.env.SIDELONG_SAMPLES ?? "", "scifact", name));
const lines = (bytes: Buffer): string[] => bytes.toString().trim().split(/\r?\n/);
const entries = (bytes: Buffer): Entry[] => lines(bytes).map((line) => JSON.parse(line) as Entry);

export const abstracts = (): Entry[] => entries(gunzipSync(read("corpus.jsonl.gz")));
export const questions = (): Entry[] => entries(read("queries.jsonl"));
/** Pairs of a question's id and a relevant abstract's. */
export const labels = (): string[][] => lines(read("qrels.tsv")).map((line) => line.split("\t"));

/** Returns the ids of the notes, in the same order. */
export function importNotes(server: Server, name: string, notes: Omit<Entry, "_id">[]): string[] {
  importBoard(server, name, { [name]: notes.map(({ title, text }) => ({ name: title, desc: text })) });
  return server.sql(
    `select id from notes where column_id = (select id from columns where name = '${name}') order by position`,
  );
}

export async function restartWith(server: Server, model: string): Promise<void> {
  await server.stop();
  server.settings.SIDELONG_EMBEDDING_MODEL = model;
  await server.start();
}

export async function untilIndexed(mcp: Mcp, everyMillis = 10_000): Promise<void> {
  for (;;) {
    const { mode, unindexed } = await mcp.call("search_notes", { query: "ready", limit: 1 });
    if (mode === "hybrid" && unindexed === 0) return;
    await setTimeout(everyMillis);
  }
}

export function baseline<T>(python: string, script: string, argument: string, input: unknown): T {
  const path = new URL(`../../scripts/baseline/${script}`, import.meta.url).pathname;
  return JSON.parse(execFileSync(python, [path, argument], { input: JSON.stringify(input) }).toString()) as T;
}

export function fts5(
  tokenizer: string,
  notes: Omit<Entry, "_id">[],
  asked: Entry[],
): { places: number[]; millis: number }[] {
  const input = { documents: notes.map(({ title, text }) => [title, text]), queries: asked.map(({ text }) => text) };
  return baseline("python3", "fts5.py", tokenizer, input);
}
