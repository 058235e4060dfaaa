// Adding, moving, aligning and deleting rows and columns.

import type { Command } from "@codemirror/view";
import { changesBetween } from "../text";
import { textOf } from "../tree";
import { placeAt } from ".";
import { cellsOf } from "./cells";

interface Grid {
  /** The header first. */
  rows: string[][];
  dashes: string[];
  /** Of the cursor. */
  row: number;
  column: number;
}

const NEXT_ALIGNMENT: Record<string, string> = { "": ":---:", ":": ":---:", "::": "---:", "-:": "---" };

export const addRow = reshape(
  (grid) =>
    void grid.rows.splice(
      ++grid.row,
      0,
      grid.dashes.map(() => ""),
    ),
);

export const addColumn = reshape((grid) => {
  grid.dashes.splice(++grid.column, 0, "---");
  for (const cells of grid.rows) cells.splice(grid.column, 0, "");
});

export const deleteRow = reshape((grid) => void grid.rows.splice(grid.row, 1));

export const deleteColumn = reshape((grid) => {
  for (const cells of [grid.dashes, ...grid.rows]) cells.splice(grid.column, 1);
});

/** To the centre, then to the end, and then to the start. */
export const alignColumn = reshape(({ dashes, column }) => {
  dashes[column] = NEXT_ALIGNMENT[dashes[column].replace(/^-+:$/, "~:").replaceAll("-", "").replace("~", "-")];
});

/** Below the header only the cursor's row is written anew, so that somebody who is typing in the other goes on there. */
export function moveRow(step: 1 | -1): Command {
  const acrossHeader = reshape((grid) => void (grid.row = swap(grid.rows, grid.row, step)));
  return (view) => {
    const place = placeAt(view.state);
    const [own, other] = place ? [place.rows[place.row], place.rows[place.row + step]] : [];
    if (!own || !other || Math.abs(own.number - other.number) > 1) return acrossHeader(view);
    const changes =
      step > 0
        ? [
            { from: own.from, to: other.from },
            { from: other.to, insert: `\n${own.text}` },
          ]
        : [
            { from: other.from - 1, insert: `\n${own.text}` },
            { from: other.to, to: own.to },
          ];
    const anchor = view.state.selection.main.head + step * (other.length + 1);
    view.dispatch({ changes, selection: { anchor }, userEvent: "input.table", scrollIntoView: true });
    return true;
  };
}

export const moveColumn = (step: 1 | -1): Command =>
  reshape((grid) => {
    for (const cells of grid.rows) swap(cells, grid.column, step);
    grid.column = swap(grid.dashes, grid.column, step);
  });

/** Returns where the item is afterwards. */
function swap<T>(items: T[], at: number, step: number): number {
  if (!(at + step in items)) return at;
  [items[at], items[at + step]] = [items[at + step], items[at]];
  return at + step;
}

function reshape(change: (grid: Grid) => void): Command {
  return (view) => {
    const [{ state }, place] = [view, placeAt(view.state)];
    if (!place) return false;
    const { table, row, column } = place;
    const read = [state.doc.lineAt(place.rows[0].to + 1), ...place.rows].map((line) =>
      cellsOf(line).map((it) => textOf(state, it)),
    );
    const width = Math.max(...read.map((cells) => cells.length));
    const [dashes, ...rows] = read.map((cells, at) =>
      Array.from({ length: width }, (_, index) => cells[index] ?? (at ? "" : "---")),
    );
    const grid = { rows, dashes, row, column };
    change(grid);

    const margin = /^\s*/.exec(place.rows[0].text)![0];
    const lines = rows.length > 0 && dashes.length > 0 ? [rows[0], dashes, ...rows.slice(1)] : [];
    const written = lines.map((cells) => `${margin}| ${cells.join(" | ")} |`);
    // Only what differs is changed, so that somebody who is typing in another cell goes on there.
    const changes: { from: number; to: number; insert: string }[] = [];
    changesBetween(textOf(state, table), written.join("\n")).iterChanges((from, to, _from, _to, inserted) => {
      changes.push({ from: table.from + from, to: table.from + to, insert: inserted.toString() });
    });
    const line = Math.min(grid.row + Number(grid.row > 0), lines.length > 2 ? lines.length - 1 : 0);
    const cells = lines[line]?.slice(0, Math.min(grid.column, dashes.length - 1) + 1) ?? [];
    const before = [...written.slice(0, line), cells.length > 0 ? `${margin}| ${cells.join(" | ")}` : ""].join("\n");
    view.dispatch({
      changes,
      selection: { anchor: table.from + before.length },
      userEvent: "input.table",
      scrollIntoView: true,
    });
    return true;
  };
}
