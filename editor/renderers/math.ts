// Fetched when a text first has a formula.

import katex from "katex";
import "katex/dist/katex.css";

/** Throws the reason if the source is no formula. */
export function draw(source: string, into: HTMLElement, displayMode: boolean): void {
  katex.render(source, into, { displayMode, strict: false, maxSize: 50 });
}
