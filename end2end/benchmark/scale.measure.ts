// Search among 100,000 notes, over MCP. The notes are SciFact's sentences, shuffled. Their vectors are blends of those
// that the default model gives real abstracts, since embedding them all would take hours.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { makeToken, Mcp } from "../support/mcp";
import type { Server } from "../support/server";
import { test } from "../support/test";
import { abstracts, baseline, DEFAULT_MODEL, fts5, importNotes, questions, restartWith, untilIndexed } from "./scifact";

const [NOTES, WORDS, REAL, QUESTIONS, WIDTH] = [100_000, 200, 300, 100, 384];
/** Short enough to be one passage. */
const PASSAGE_CHARS = 1_200;

let seed = 1;
const random = (): number => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const pick = <T>(items: T[]): T => items[Math.floor(random() * items.length)];
const median = (times: number[]): string => `${times.toSorted((a, b) => a - b)[times.length >> 1].toFixed(1)} ms`;
const row = (name: string, figure: string): void => console.log(`| ${name} | ${figure} |`);

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < WIDTH; at++) sum += a[at] * b[at];
  return sum;
}

function blend(...parts: [Float32Array, number][]): Float32Array {
  const sum = new Float32Array(WIDTH);
  for (const [vector, share] of parts) for (let at = 0; at < WIDTH; at++) sum[at] += vector[at] * share;
  const length = Math.sqrt(dot(sum, sum));
  return sum.map((value) => value / length);
}

function vectorsOf(server: Server, ids: string[]): Float32Array[] {
  const rows = server.sql(
    `select encode(vectors, 'hex') from unnest('{${ids.join()}}'::text[]) with ordinality wanted (note_id, place)
     join note_vectors using (note_id) order by place`,
  );
  return rows.map((hex) => new Float32Array(Uint8Array.from(Buffer.from(hex, "hex")).buffer));
}

function storeVectors(server: Server, ids: string[], vectors: Float32Array[]): void {
  const [set, stamp] = server.sql("select id, stamp from vector_sets")[0].split("|").map(Number);
  for (let first = 0; first < ids.length; first += 10_000) {
    const lines = ids.slice(first, first + 10_000).map((id, at) => {
      const hex = Buffer.from(vectors[first + at].buffer).toString("hex");
      return [set, id, stamp + first + at + 1, "{0}", "{0}", `\\\\x${hex}`].join("\t");
    });
    server.sql(`copy note_vectors from stdin;\n${lines.join("\n")}\n\\.\n`);
  }
  server.sql(
    `update vector_sets set stamp = stamp + ${ids.length}, queued_through = (select last_number from change_counters); vacuum analyze`,
  );
}

test.skip(!process.env.SIDELONG_SAMPLES, "SciFact is not part of the project");

test("100,000 notes", async ({ app, server }) => {
  test.setTimeout(0);
  const [corpus, asked] = [abstracts(), questions().slice(0, QUESTIONS)];
  await app.page.goto("about:blank");
  await restartWith(server, DEFAULT_MODEL);
  const mcp = await Mcp.connect(server, makeToken(server));
  await untilIndexed(mcp, 1_000);

  const passages = corpus
    .slice(0, REAL)
    .map(({ title, text }) => ({ title, text: text.slice(0, PASSAGE_CHARS - title.length) }));
  const realIds = importNotes(server, "Real", passages);
  const started = performance.now();
  await untilIndexed(mcp, 1_000);
  row("Passages indexed in a second", ((REAL * 1000) / (performance.now() - started)).toFixed(1));
  if (process.env.SIDELONG_REFERENCE_PYTHON) {
    const folder = join(server.dataDir, "models", DEFAULT_MODEL.replace("/", "--"));
    const texts = passages.slice(0, 100).map(({ title, text }) => `${title}\n${text}`);
    const seconds = baseline<number>(process.env.SIDELONG_REFERENCE_PYTHON, "embed.py", folder, texts);
    row("The same by Sentence Transformers", (texts.length / seconds).toFixed(1));
  }

  // The default model has no prefixes, so a note with a query as its title gives that query's vector.
  const words = readFileSync(new URL("../../crates/search/src/meaning/words.txt", import.meta.url), "utf8")
    .trim()
    .split("\n");
  const queryIds = importNotes(
    server,
    "Queries",
    [...asked.map(({ text }) => text), ...words].map((title) => ({ title, text: "" })),
  );
  await untilIndexed(mcp, 1_000);
  const [real, queries] = [vectorsOf(server, realIds), vectorsOf(server, queryIds)];
  const shortness = blend(...queries.slice(QUESTIONS).map((word): [Float32Array, number] => [word, 1]));

  await restartWith(server, "off");
  const sentences = corpus.flatMap(({ text }) => text.split(/(?<=\.) /)).map((sentence) => sentence.split(" "));
  const notes = Array.from({ length: NOTES }, () => {
    const text = [];
    while (text.length < WORDS) text.push(...pick(sentences));
    return { title: pick(sentences).slice(0, 8).join(" "), text: text.slice(0, WORDS).join(" ") };
  });
  const ids = [0, 1, 2, 3].flatMap((part) =>
    importNotes(server, `Part ${part}`, notes.slice((part * NOTES) / 4, ((part + 1) * NOTES) / 4)),
  );
  const vectors = ids.map(() => blend([pick(real), 1], [pick(real), random()], [pick(real), random()]));
  server.sql("delete from note_vectors");
  storeVectors(server, ids, vectors);

  await restartWith(server, DEFAULT_MODEL);
  const time = async (query: string, mode: string): Promise<number> => {
    const started = performance.now();
    // Building the index can outlast the client's usual minute.
    await mcp.client.callTool({ name: "search_notes", arguments: { query, mode } }, { timeout: 600_000 });
    return performance.now() - started;
  };
  row(
    "The first search, while the keyword index is built",
    `${((await time("first", "keyword")) / 1000).toFixed(0)} s`,
  );
  await untilIndexed(mcp, 1_000);
  const [keyword, first, again]: number[][] = [[], [], []];
  let recalled = 0;
  for (const { text } of asked) {
    keyword.push(await time(text, "keyword"));
    first.push(await time(text, "hybrid"));
    // The server remembers the query's vector.
    again.push(await time(text, "hybrid"));
  }
  let returned = 0;
  for (const [number, { text }] of asked.entries()) {
    const { notes } = await mcp.call("search_notes", { query: text, mode: "semantic" });
    const query = blend([queries[number], 1], [shortness, -dot(queries[number], shortness)]);
    const scores = Float64Array.from(vectors, (vector) => dot(vector, query));
    const tenth = scores.toSorted()[NOTES - 10];
    recalled += notes.filter(({ id }) => scores[ids.indexOf(id)] >= tenth).length;
    returned += notes.length;
  }
  row("Keyword", median(keyword));
  row("Hybrid", median(first));
  row("Hybrid, with the query embedded already", median(again));
  row("Recall@10 against exact vectors", `${(recalled / QUESTIONS / 10).toFixed(3)}, with ${returned} results`);
  row("Memory: now, and at its highest", `${server.memory.join(" and ")} MB`);
  await restartWith(server, "off");
  row("The first search after a restart", `${(await time("first", "keyword")).toFixed(0)} ms`);
  row(
    "FTS5, in memory and in the caller's process",
    median(fts5("porter unicode61", notes, asked).map(({ millis }) => millis)),
  );
});
