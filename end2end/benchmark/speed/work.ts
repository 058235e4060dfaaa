// Each thing that is timed, beside the one statement that does as much to the flat table.

import type { IncomingMessage } from "node:http";
import { finished } from "node:stream/promises";
import { expect } from "@playwright/test";
import { boardQuery } from "../../support/caller";
import { Random } from "../../support/random";
import { BOARD_CARDS, COLUMNS, WORDS, type Workspace } from "./workspace";

export interface Work {
  name: string;
  run: (round: number) => Promise<unknown>;
  floor: string;
}

const FACE = "id, column_id, title, tags, created_at, updated_at, moved_at";

/** To the last byte. Parsing it is the client's work, and the floor does none. */
const received = async (answer: Promise<IncomingMessage>) => finished((await answer).resume());

export async function reads({ caller, small, large }: Workspace): Promise<Work[]> {
  const filters = { tags: ["tag3"], columns: ["Doing"], updated: "last_7_days", board: large };
  const [board, list] = [await caller.tool("get_board", { board: large }), await caller.tool("list_notes", filters)];
  const columns = await caller.columns(large);
  const listed = (board.columns as { cards: unknown[] }[]).map(
    ({ cards }, place) => `('${columns[place].id}', ${cards.length})`,
  );
  const passing = `flat where tags @> '{tag3}' and column_id = '${columns[2].id}' and updated_at > now() - interval '7 days'`;
  expect((await caller.columns(small)).flatMap((column) => column.cards)).toHaveLength(BOARD_CARDS);
  expect(list.total).toBeGreaterThan(0);
  return [
    {
      name: "Open a 1,000-card board",
      run: () => received(caller.send("/api/run_query", boardQuery(small))),
      floor: `select ${FACE}, excerpt from flat where board = '${small}' order by column_id, position`,
    },
    {
      name: "`get_board`, with exact totals",
      run: () => received(caller.sendTool("get_board", { board: large })),
      floor: `with totals as materialized (select column_id as home, count(*) from flat group by 1)
        select card.*, count from (values ${listed.join()}) as wanted (home, most) join totals using (home), lateral (
          select ${FACE} from flat where board = '${large}' and column_id = home order by position limit most) card`,
    },
    {
      name: "`list_notes`, three filters",
      run: () => received(caller.sendTool("list_notes", filters)),
      floor: `select ${FACE}, (select count(*) from ${passing}) from ${passing} order by updated_at desc limit 25`,
    },
  ];
}

export async function writes({ caller, large }: Workspace): Promise<Work[]> {
  const [body, columns] = [new Random(2).words(WORDS), (await caller.columns(large)).map((column) => column.id)];
  const [id, tags] = [await caller.addCard(columns[0], "A busy card", { body }), ["tag1", "label1"]];
  const row = `id = (select min(id) from flat)`;
  let version = 1;
  return [
    {
      name: "Create a card",
      run: () => caller.addCard(columns[1], "A new card", { body, tags }),
      floor: `insert into flat values (gen_random_uuid(), '${large}', '${columns[1]}', 'z' || clock_timestamp(), 'A new card',
        '${body.slice(0, 160)}', '${body}', '{tag1,label1}', now(), now(), now())`,
    },
    {
      name: "Edit a card",
      run: async (round: number) => (version = await caller.save(id, version, "A busy card", `${body} ${round}`)),
      floor: `update flat set body = '${body}' || random(), updated_at = now() where ${row}`,
    },
    {
      name: "Move a card",
      run: (round: number) => caller.move(id, columns[3 * (round % 2)]),
      floor: `update flat set column_id = case column_id when '${columns[0]}' then '${columns[3]}' else '${columns[0]}' end,
        position = 'z' || clock_timestamp(), moved_at = now(), updated_at = now() where ${row}`,
    },
  ];
}

/** Creating a card and moving one, as an MCP client does them. */
export async function toolWrites(workspace: Workspace): Promise<Work[]> {
  const [{ caller, large: board }, [create, , move]] = [workspace, await writes(workspace)];
  const card = { title: "A new card", body: new Random(2).words(WORDS), tags: ["tag1", "label1"], board };
  const ids = (await caller.tool("create_notes", { notes: [card] })).notes.map((note) => note.id);
  return [
    {
      name: "`create_notes` of one card, over MCP",
      run: () => caller.tool("create_notes", { notes: [{ ...card, column: COLUMNS[1] }] }),
      floor: create.floor,
    },
    {
      name: "`move_cards` of one card, over MCP",
      run: (round) => caller.tool("move_cards", { ids, column: COLUMNS[3 * (round % 2)] }),
      floor: move.floor,
    },
  ];
}
