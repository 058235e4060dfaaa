// A Markdown table has one header row, one line in each cell and no merged cells.

import { all, BLOCKS, create, isInCell, rename, textNodes, verbatim } from "./nodes";
import { writeCell } from "./writer";

/** A place in the grid, and how far it is from the corner of the cell that covers it. */
interface Slot {
  cell: HTMLTableCellElement;
  down: number;
  across: number;
}

type Row = (Slot | undefined)[];

const MOST_SLOTS = 500_000;
const RULES: Record<string, string | undefined> = { right: "---:", center: ":---:" };

/** Tables that only arrange a page, or hold a single list of values, become plain blocks. */
export function unwrapLayout(body: HTMLElement): void {
  for (const table of all<HTMLTableElement>(body, "table").reverse()) {
    const rows = [...table.rows];
    const cells = rows.flatMap((row) => [...row.cells]);
    // GitHub lays code out with a row for each line.
    const lines = cells.filter((cell) => cell.matches(".blob-code"));
    if (lines.length > 0) {
      const sign = (line: Element) => line.querySelector<HTMLElement>("[data-code-marker]")?.dataset.codeMarker ?? "";
      const code = lines.map((line) => sign(line) + line.textContent.replace(/^\n\s*|\n\s*$/g, ""));
      table.replaceWith(create(body, "pre", code.join("\n")));
      continue;
    }
    const isColumn = rows.every((row) => row.cells.length < 2) && !(rows.length > 1 && cells.at(0)?.matches("th"));
    const holdsCode = rows.length === 1 && table.querySelector("pre") !== null;
    if (!isColumn && !holdsCode && !table.matches("[role=presentation], [role=none]")) continue;
    const block = create(body, "div");
    for (const cell of cells) {
      if (block.lastChild) block.append(create(body, "br"));
      block.append(rename(cell, cell.querySelector(BLOCKS) ? "div" : "span"));
    }
    table.replaceWith(block);
  }
}

/** False if a table is too large. */
export function rewriteTables(body: HTMLElement): boolean {
  for (const table of all<HTMLTableElement>(body, "table").reverse()) {
    const grid = gridOf(table);
    if (!grid) return false;
    table.replaceWith(verbatim(body, isInCell(table) ? nested(grid) : whole(grid), "div"));
  }
  return true;
}

function gridOf(table: HTMLTableElement): Row[] | undefined {
  const rows = [...table.rows];
  const grid: Row[] = rows.map(() => []);
  const starts = new Set<number>();
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of row.cells) {
      while (grid[top][left]) left++;
      if ((left + cell.colSpan) * rows.length > MOST_SLOTS) return;
      starts.add(left);
      // A span ends with its group of rows, and one of zero reaches that far.
      const reach = cell.rowSpan || Infinity;
      for (let down = 0; down < reach && rows.at(top + down)?.parentNode === row.parentNode; down++) {
        for (let across = 0; across < cell.colSpan; across++) grid[top + down][left + across] = { cell, down, across };
      }
      left += cell.colSpan;
    }
  }
  const columns = [...starts].sort((a, b) => a - b);
  return grid.filter((row) => row.length > 0).map((row) => columns.map((column) => row.at(column)));
}

/** Repeating a merged value would count it twice and a blank would deny it, so an arrow points to it. */
function textOf(slot?: Slot): string {
  if (!slot) return "";
  const { cell, down, across } = slot;
  if (down + across === 0) return writeCell(cell);
  // Excel also spans text that only overflows into empty cells.
  if (!cell.textContent.trim() || /mso-ignore:\s*colspan/.test(cell.getAttribute("style") ?? "")) return "";
  return across > 0 ? "←" : "↑";
}

function whole(grid: Row[]): string {
  const [first] = grid;
  const hasHeader = grid.length === 1 || isHeader(first);
  if (hasHeader) {
    for (const slot of first) if (slot) for (const bold of all(slot.cell, "strong")) rename(bold, "span");
  }
  const rows = hasHeader ? grid.slice(1) : grid;
  const header = first.map((slot) => (hasHeader ? textOf(slot) : ""));
  const rules = first.map((_, column) => rule(rows.map((row) => row[column])));
  return [header, rules, ...rows.map((row) => row.map(textOf))].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

/** Spreadsheets and word processors mark no header, but their writers make it bold. */
function isHeader(row: Row): boolean {
  const cells = row.flatMap((slot) => (slot?.cell.textContent.trim() ? [slot.cell] : []));
  const isBold = (cell: Element) =>
    textNodes(cell).every(({ data, parentElement }) => !data.trim() || parentElement?.closest("strong"));
  return cells.length > 0 && cells.every((cell) => cell.matches("th, thead > tr > td") || isBold(cell));
}

function rule(column: Row): string {
  const cells = column.flatMap((slot) => (slot?.cell.textContent.trim() ? [slot.cell] : []));
  const [alignment, ...others] = new Set(cells.map((cell) => cell.style.textAlign || cell.getAttribute("align")));
  return (others.length === 0 && RULES[alignment ?? ""]) || "---";
}

/** The cell around it escapes the bars. */
function nested(grid: Row[]): string {
  return grid.map((row) => `(${row.map((slot) => textOf(slot).replaceAll("\\|", "|")).join(" | ")})`).join(" ");
}
