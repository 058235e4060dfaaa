// nDCG@10 on SciFact, imported as notes and searched over MCP, beside SQLite's FTS5 on the same texts. The weights
// were tuned on the odd questions, and the even ones were held out.

import { makeToken, Mcp } from "../support/mcp";
import { test } from "../support/test";
import { abstracts, DEFAULT_MODEL, fts5, importNotes, labels, questions, restartWith, untilIndexed } from "./scifact";

const MODELS = [DEFAULT_MODEL, "intfloat/e5-small-v2", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"];

const gain = (hits: boolean[]): number => hits.reduce((sum, hit, rank) => sum + Number(hit) / Math.log2(rank + 2), 0);
const mean = (scores: number[]): string => (scores.reduce((sum, score) => sum + score) / scores.length).toFixed(3);

test.skip(!process.env.SIDELONG_SAMPLES, "SciFact is not part of the project");

test("SciFact", async ({ app, server }) => {
  test.setTimeout(0);
  const [corpus, asked, pairs] = [abstracts(), questions(), labels()];
  const report = (name: string, rankings: number[][]) => {
    const scores = asked.map(({ _id }, number) => {
      const relevant = pairs.filter(([question]) => question === _id).map(([, abstract]) => abstract);
      const hits = rankings[number].map((place) => relevant.includes(corpus[place]?._id));
      return gain(hits) / gain(relevant.slice(0, 10).map(() => true));
    });
    console.log(`| ${name} | ${mean(scores)} | ${mean(scores.filter((_, number) => number % 2 === 1))} |`);
  };
  for (const tokenizer of ["unicode61", "porter unicode61"]) {
    report(
      `FTS5, \`${tokenizer}\``,
      fts5(tokenizer, corpus, asked).map(({ places }) => places),
    );
  }

  await app.page.goto("about:blank");
  const ids = importNotes(server, "Abstracts", corpus);
  const measure = async (name: string, mode: string) => {
    const [mcp, rankings] = [await Mcp.connect(server, makeToken(server)), [] as number[][]];
    for (const { text } of asked) {
      const { notes } = await mcp.call("search_notes", { query: text, mode });
      rankings.push(notes.map(({ id }) => ids.indexOf(id)));
    }
    report(name, rankings);
  };
  await measure("Keyword", "keyword");
  for (const model of MODELS) {
    await restartWith(server, model);
    await untilIndexed(await Mcp.connect(server, makeToken(server)));
    for (const mode of ["semantic", "hybrid"]) await measure(`${model}, ${mode}`, mode);
  }
});
