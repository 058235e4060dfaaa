// Boards of any size, as Trello exports, for importing with the command line.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { EMAIL } from "./app";
import type { Server } from "./server";

export interface Card {
  name: string;
  desc?: string;
  due?: string;
  labels?: { name: string; color: string }[];
}

/** Returns the path of the new board's page. */
export function importBoard(server: Server, name: string, columns: Record<string, Card[]>): string {
  const lists = Object.keys(columns).map((name, pos) => ({ id: `list-${pos}`, name, pos }));
  const cards = lists.flatMap((list) =>
    columns[list.name].map((card, pos) => ({ ...card, id: `${list.id}-${pos}`, idList: list.id, pos })),
  );
  const file = join(server.dataDir, "board.json");
  writeFileSync(file, JSON.stringify({ name, lists, cards }));
  const { output } = server.command(["import", file, "--user", EMAIL, "--time-zone", "UTC"]);
  const path = /\/board\/\w+/.exec(output);
  if (!path) throw new Error(output);
  return path[0];
}

export function numbered(count: number, card: (number: number) => Card): Card[] {
  return Array.from({ length: count }, (_, index) => card(index + 1));
}
