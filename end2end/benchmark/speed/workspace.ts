// A workspace of a given size, and the same rows in a flat table for the floors.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { EMAIL, PASSWORD } from "../../support/app";
import { Caller } from "../../support/caller";
import { makeToken } from "../../support/mcp";
import { Random } from "../../support/random";
import type { Server } from "../../support/server";
import { BASELINE } from "../programs";

export const COLUMNS = ["Backlog", "To Do", "Doing", "Review", "Done"];
export const [WORDS, BOARD_CARDS] = [200, 1_000];

const FLAT = `
  create table flat as select n.id, board_note_id as board, column_id, n.position, title, excerpt, body,
    array(select name from tags where id = any(tag_ids)) as tags, created_at, updated_at, moved_at
  from notes n join columns c on c.id = column_id;
  alter table flat add primary key (id);
  create index on flat (board, column_id, position);
  create index on flat (column_id);
  create index on flat (updated_at desc);
  create index on flat using gin (tags);
  create table flat_counter with (fillfactor = 50) as select 0::bigint as number;
  vacuum analyze;
  checkpoint`;

export interface Workspace {
  server: Server;
  caller: Caller;
  /** The ids of the notes that own the board of 1,000 cards, and the board of all the rest. */
  small: string;
  large: string;
}

/** The rows of a CSV file of cards, each with two of 50 tags. */
export function cards(random: Random, count: number): string {
  const tags = () => `"tag${random.below(25)}, label${random.below(25)}"`;
  const row = (_: unknown, number: number) =>
    `${random.words(5)} ${number},${COLUMNS[number % 5]},${tags()},${random.words(WORDS)}\n`;
  return `Title,Status,Tags,Body\n${Array.from({ length: count }, row).join("")}`;
}

export async function seed(server: Server, notes: number): Promise<Workspace> {
  const random = new Random(1);
  server.command(["user", "add", EMAIL, "--password-stdin"], PASSWORD);
  const board = (count: number) => {
    const file = join(server.dataDir, `${count} cards.csv`);
    writeFileSync(file, cards(random, count));
    const { output } = server.command(["import", file, "--user", EMAIL]);
    const id = /\/board\/(\w+)/.exec(output);
    if (!id) throw new Error(output);
    return id[1];
  };
  const small = board(BOARD_CARDS);
  const large = notes > BOARD_CARDS ? board(notes - BOARD_CARDS) : small;
  const caller = await Caller.signIn(server.url, makeToken(server));
  caller.isRelease01 = server.program === BASELINE;
  // This waits for the search index, which would otherwise be built beside the measurements.
  await caller.tool("search_notes", { query: "anything" });
  server.sql(FLAT);
  return { server, caller, small, large };
}
