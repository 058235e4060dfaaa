import type { Line } from "@codemirror/state";
import type { Span } from "../tree";

/** The span is the cell's text without its padding, and `start` and `end` are just inside its bars. */
export interface Cell extends Span {
  start: number;
  end: number;
}

/** Read from the text, because the syntax tree leaves out empty cells. */
export function cellsOf(row: Line): Cell[] {
  const opening = /^[\s>]*\|?/.exec(row.text)?.[0].length ?? 0;
  const rest = row.text.slice(opening).trimEnd();
  return [...rest.matchAll(/(?!$)((?:\\.?|[^\\|])*)\|?/g)].map(({ 1: padded, index }) => {
    const start = row.from + opening + index;
    const text = padded.trim();
    const from = start + (text ? padded.indexOf(text) : Math.min(1, padded.length));
    return { start, end: start + padded.length, from, to: from + text.length };
  });
}

export function alignmentsOf(dashes: Line): string[] {
  return cellsOf(dashes).map(({ from, to }) => {
    const text = dashes.text.slice(from - dashes.from, to - dashes.from);
    return text.endsWith(":") ? (text.startsWith(":") ? "center" : "end") : "start";
  });
}
