import type { Line } from "@codemirror/state";
import type { Command, EditorView } from "@codemirror/view";
import { cellsOf } from "./cells";
import { enclosing, type Span } from "../tree";

/** Selects the next or the previous cell. After the last one it adds a row. */
export function moveByCell(step: 1 | -1): Command {
  return (view) => {
    const { doc, selection } = view.state;
    const { head } = selection.main;
    const table = enclosing(view.state, head, ["Table"]);
    if (!table) return false;
    const [header, line] = [doc.lineAt(table.from), doc.lineAt(head)];
    const cells = cellsOf(line);
    const current = cells.findLastIndex((cell) => cell.start <= head);
    const beside = cells[current + step] as Span | undefined;
    if (beside) return select(view, beside);
    // The line of dashes under the header is no row.
    const number = line.number + step === header.number + 1 ? line.number + 2 * step : line.number + step;
    if (number < header.number) return false;
    if (number > doc.lineAt(table.to).number) return addRow(view, header, table.to);
    const row = doc.line(number);
    return select(view, cellsOf(row).at(step > 0 ? 0 : -1) ?? row);
  };
}

/** A line break would split the row, so Enter in a cell goes to the next row. In an empty last row it leaves the table. */
export const moveByRow: Command = (view) => {
  const { doc, selection } = view.state;
  const { head } = selection.main;
  const [table, line] = [enclosing(view.state, head, ["Table"]), doc.lineAt(head)];
  if (!table || head === line.from || head === line.to) return false;
  const header = doc.lineAt(table.from);
  const number = Math.max(line.number + 1, header.number + 2);
  if (number <= doc.lineAt(table.to).number) return select(view, cellsOf(doc.line(number)).at(0) ?? doc.line(number));
  if (line.number === header.number || cellsOf(line).some((cell) => cell.to > cell.from))
    return addRow(view, header, table.to);
  view.dispatch({
    changes: { from: line.from, to: line.to, insert: "\n" },
    selection: { anchor: line.from + 1 },
    userEvent: "input",
  });
  return true;
};

function addRow(view: EditorView, header: Line, end: number): boolean {
  const margin = /^[\s>]*/.exec(header.text)?.[0] ?? "";
  view.dispatch({
    changes: { from: end, insert: `\n${margin}|${"  |".repeat(cellsOf(header).length)}` },
    selection: { anchor: end + `\n${margin}| `.length },
    userEvent: "input",
    scrollIntoView: true,
  });
  return true;
}

function select(view: EditorView, { from, to }: Span): boolean {
  view.dispatch({ selection: { anchor: from, head: to }, userEvent: "select", scrollIntoView: true });
  return true;
}
