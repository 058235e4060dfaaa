// Keeps the cursor in a table's cells, and their bars whole.

import { EditorState, type Line } from "@codemirror/state";
import { type Command, EditorView, type KeyBinding } from "@codemirror/view";
import type { Span } from "../tree";
import { type Cell, cellsOf } from "./cells";
import { drawnTableAt, drawnTables } from "./drawing";

export interface Place {
  table: Span;
  /** Without the line of dashes. */
  rows: Line[];
  row: number;
  column: number;
  cell: Cell;
}

export function placeAt(state: EditorState, at = state.selection.main.head): Place | undefined {
  const table = drawnTableAt(state, at);
  if (!table) return;
  const [first, last] = [state.doc.lineAt(table.from).number, state.doc.lineAt(table.to).number];
  const rows = Array.from({ length: last - first }, (_, index) => state.doc.line(first + index + Number(index > 0)));
  const row = rows.findLastIndex(({ from }) => from <= at);
  const cells = cellsOf(rows[row]);
  const column = Math.max(
    0,
    cells.findLastIndex(({ start }) => start <= at),
  );
  return cells[column] && { table, rows, row, column, cell: cells[column] };
}

const intoCells = EditorState.transactionFilter.of((transaction) => {
  const { startState, selection, docChanged } = transaction;
  const cell = !docChanged && selection?.main.empty && placeAt(startState, selection.main.head)?.cell;
  if (!cell) return transaction;
  const anchor = Math.max(cell.from, Math.min(selection.main.head, cell.to));
  return anchor === selection.main.head ? transaction : [transaction, { selection: { anchor } }];
});

/** A triple click or Shift-Home would take the row's bars too. */
const withinCell = EditorState.transactionFilter.of((transaction) => {
  const { startState, selection, docChanged } = transaction;
  const place = !docChanged && selection?.main.empty === false && placeAt(startState, startState.selection.main.anchor);
  if (!place) return transaction;
  const [{ from, to, anchor, head }, row] = [selection.main, place.rows[place.row]];
  const isInOther = cellsOf(row).some(({ start, end }) => start !== place.cell.start && start <= from && to <= end);
  if (from < row.from || to > row.to + 1 || isInOther) return transaction;
  const clamp = (at: number) => Math.max(place.cell.from, Math.min(at, place.cell.to));
  return [transaction, { selection: { anchor: clamp(anchor), head: clamp(head) } }];
});

/** In a row that has its last bar, another would split the cell. */
const escapedBars = EditorView.inputHandler.of((view, from, to, text) => {
  const place = text.includes("|") && placeAt(view.state, from);
  if (!place || place.cell.end === place.rows[place.row].to || from > place.cell.end) return false;
  if (view.state.sliceDoc(from - 1, from) === "\\") return false;
  view.dispatch({ ...view.state.replaceSelection(text.replaceAll("|", "\\|")), userEvent: "input.type" });
  return true;
});

/** Pasted lines would split the row. And words on the line right below a table would become a row of it. */
const keptWhole = EditorState.transactionFilter.of((transaction) => {
  const isPaste = transaction.isUserEvent("input.paste");
  const { startState: state, changes } = transaction;
  const { from, to } = state.selection.main;
  const isPlain = isPaste || (transaction.isUserEvent("input.type") && !transaction.isUserEvent("input.type.compose"));
  if (!isPlain || state.selection.ranges.length > 1) return transaction;
  const text = transaction.newDoc.sliceString(from, to + changes.newLength - changes.length);
  const place = isPaste && placeAt(state, from);
  let insert = text;
  if (place && to <= place.cell.end) insert = text.replace(/\s*\n\s*/g, " ").replace(/(?<!\\)\|/g, "\\|");
  else if (from > 0 && state.doc.lineAt(from).length === 0 && /^[^|\n]/.test(text) && drawnTableAt(state, from - 1))
    insert = `\n${text}`;
  if (insert === text) return transaction;
  const selection = { anchor: from + insert.length };
  return {
    changes: { from, to, insert },
    selection,
    userEvent: isPaste ? "input.paste" : "input.type",
    scrollIntoView: true,
  };
});

export const tables = [drawnTables, intoCells, withinCell, escapedBars, keptWhole];

export const cellKeys: KeyBinding[] = [
  { key: "ArrowLeft", run: across(-1) },
  { key: "ArrowRight", run: across(1) },
  { key: "ArrowUp", run: along(-1) },
  { key: "ArrowDown", run: along(1) },
  { key: "Home", run: inCell((view, { cell }) => go(view, cell.from)) },
  { key: "End", run: inCell((view, { cell }) => go(view, cell.to)) },
  ...["Backspace", "Mod-Backspace", "Alt-Backspace"].map((key) => ({
    key,
    run: inCell((view, { cell, rows, row }) => view.state.selection.main.head <= cell.from && cell.end < rows[row].to),
  })),
  ...["Delete", "Mod-Delete", "Alt-Delete"].map((key) => ({
    key,
    run: inCell((view, { cell }) => view.state.selection.main.head >= cell.to),
  })),
  { key: "Backspace", run: backIntoTable },
  { key: "Shift-Enter", run: inCell(() => true) },
];

/** Joining a paragraph to the table above would make a row of it. */
function backIntoTable(view: EditorView): boolean {
  const { doc, selection } = view.state;
  const { head, empty } = selection.main;
  const line = doc.lineAt(head);
  if (!empty || head !== line.from || head < 2 || (line.length === 0 && head === doc.length)) return false;
  const end = line.length > 0 ? head - 2 : head - 1;
  const place = drawnTableAt(view.state, end)?.to === end && placeAt(view.state, end);
  // One of two blank lines can go.
  return place && (line.length > 0 || doc.lineAt(head + 1).length > 0) ? go(view, place.cell.to) : false;
}

function inCell(act: (view: EditorView, place: Place) => boolean): Command {
  return (view) => {
    const place = view.state.selection.main.empty && !view.state.readOnly && placeAt(view.state);
    return place ? act(view, place) : false;
  };
}

function across(step: 1 | -1): Command {
  return inCell((view, { table, rows, row, column, cell }) => {
    const { head } = view.state.selection.main;
    if (step > 0 ? head < cell.to : head > cell.from) return false;
    const next =
      cellsOf(rows[row])[column + step] ?? (rows[row + step] && cellsOf(rows[row + step]).at(step > 0 ? 0 : -1));
    return next ? go(view, step > 0 ? next.from : next.to) : leave(view, table, step);
  });
}

function along(step: 1 | -1): Command {
  return inCell((view, { table, rows, row, column, cell }) => {
    const [now, edge] = [view.state.selection.main.head, step > 0 ? cell.to : cell.from].map((at) =>
      view.coordsAtPos(at),
    );
    // A long cell wraps, and the cursor may have more of it to cross first.
    if (now && edge && Math.abs(now.top - edge.top) > 8) return false;
    const cells = rows[row + step] ? cellsOf(rows[row + step]) : [];
    const next = cells[column] ?? cells.at(-1);
    return next ? go(view, next.to) : leave(view, table, step);
  });
}

/** A table at either end of the text gets a line beside it. */
function leave(view: EditorView, { from, to }: Span, step: 1 | -1): boolean {
  if (step > 0 ? to < view.state.doc.length : from > 0) return go(view, step > 0 ? to + 1 : from - 1);
  const changes = { from: step > 0 ? to : from, insert: "\n\n" };
  view.dispatch({ changes, selection: { anchor: step > 0 ? to + 2 : 0 }, userEvent: "input", scrollIntoView: true });
  return true;
}

function go(view: EditorView, anchor: number): boolean {
  view.dispatch({ selection: { anchor }, userEvent: "select", scrollIntoView: true });
  return true;
}
