// Only a region around the viewport is parsed. Even an incremental parse of a whole note, and the highlighter's walk
// over it, take time in proportion to its length on every keystroke.

import { StateEffect, StateField, type Text } from "@codemirror/state";
import type { Span } from "../tree";

/** Characters on each side of the viewport, so that text is styled before it scrolls in. */
const MARGIN = 8_000;
/** How far the region stretches to take in the whole of a block. */
export const LONGEST_BLOCK = 40_000;

export const setRegion = StateEffect.define<Span>();

export const region = StateField.define<Span>({
  create: ({ doc }) => regionAround(doc, { from: 0, to: 0 }),
  update(before, { effects, changes }) {
    const moved = effects.findLast((effect) => effect.is(setRegion));
    if (moved || changes.empty) return moved?.value ?? before;
    const from = changes.mapPos(before.from, -1);
    // A long paste must not stretch the region over all of itself.
    return { from, to: Math.min(changes.mapPos(before.to, 1), from + before.to - before.from + MARGIN) };
  },
});

/** Whether the span lies in the region with some room to spare. */
export function isWellInside(doc: Text, outer: Span, { from, to }: Span): boolean {
  return outer.from <= Math.max(0, from - MARGIN / 4) && outer.to >= Math.min(doc.length, to + MARGIN / 4);
}

export function regionAround(doc: Text, { from, to }: Span): Span {
  return { from: blockStart(doc, from - MARGIN), to: blockEnd(doc, Math.min(doc.length, to + MARGIN)) };
}

/** The last place up to the limit where parsing can start afresh: an outermost block, and not one within a fence. */
function blockStart(doc: Text, limit: number): number {
  let start = 0;
  let at = 0;
  let afterBlank = true;
  let closingFence: RegExp | undefined;
  for (const line of doc.iterLines()) {
    if (at > limit) break;
    if (closingFence) {
      if (closingFence.test(line)) closingFence = undefined;
    } else {
      if ((afterBlank ? /^\S/ : /^(#{1,6}|[-+*]|\d+[.)]) /).test(line)) start = at;
      // A fence that is indented further belongs to a list item, and ends with it.
      const fence = /^ ?(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
      if (fence) closingFence = new RegExp(`^ {0,3}${fence}+\\s*$`);
    }
    afterBlank = line.trim() === "";
    at += line.length + 1;
  }
  // Within an endless paragraph or table, such as a pasted log, any place will do.
  return closingFence || limit - start < LONGEST_BLOCK ? start : limit;
}

function blockEnd(doc: Text, from: number): number {
  let line = doc.lineAt(from);
  while (line.text.trim() && line.to < Math.min(doc.length, from + LONGEST_BLOCK)) line = doc.line(line.number + 1);
  return Math.min(line.to, from + LONGEST_BLOCK);
}
