import type { Line } from "@codemirror/state";
import type { Span } from "./tree";

/** The span is the cell's text without its padding, and `start` is just after the bar before it. */
export interface Cell extends Span {
  start: number;
}

/** Read from the text, because the syntax tree leaves out empty cells. */
export function cellsOf(row: Line): Cell[] {
  const opening = /^[\s>]*\|?/.exec(row.text)?.[0].length ?? 0;
  const rest = row.text.slice(opening).trimEnd();
  return [...rest.matchAll(/(?!$)((?:\\.?|[^\\|])*)\|?/g)].map(({ 1: padded, index }) => {
    const start = row.from + opening + index;
    const text = padded.trim();
    const from = start + (text ? padded.indexOf(text) : Math.min(1, padded.length));
    return { start, from, to: from + text.length };
  });
}
