// Printing gives the whole note, with nothing folded and no source showing.

import { foldEffect, unfoldEffect } from "@codemirror/language";
import { type EditorView, ViewPlugin } from "@codemirror/view";
import { hostFacet } from "./contract";
import { foldsOf } from "./folding";
import { loadEmbed } from "./preview/embeds";
import { setFocused } from "./preview/reveal";
import { loadDiagram, loadFormulas } from "./rich/figures";
import { parseWhole } from "./syntax";
import { wholeText } from "./text";
import type { Span } from "./tree";

const MOST_PREPARED = 50;
/** The browser's own command cannot wait, so a note's figures are made ready soon after it opens. */
const PREPARE_AFTER = 1_000;

export async function print(view: EditorView): Promise<void> {
  await prepare(view);
  window.print();
}

export const printing = ViewPlugin.define((view) => {
  const [listening, timer] = [new AbortController(), setTimeout(() => void prepare(view), PREPARE_AFTER)];
  let folds: Span[] = [];
  const before = () => {
    folds = foldsOf(view);
    view.dispatch({ effects: [setFocused.of(false), ...folds.map((fold) => unfoldEffect.of(fold))] });
    parseWhole(view, true);
  };
  const after = () => {
    view.dispatch({ effects: [setFocused.of(view.hasFocus), ...folds.splice(0).map((fold) => foldEffect.of(fold))] });
    parseWhole(view, false);
  };
  const shortcut = (event: KeyboardEvent) => {
    if (event.key !== "p" || !(event.ctrlKey || event.metaKey) || event.shiftKey) return;
    event.preventDefault();
    void print(view);
  };
  addEventListener("beforeprint", before, { signal: listening.signal });
  addEventListener("afterprint", after, { signal: listening.signal });
  addEventListener("keydown", shortcut, { signal: listening.signal });
  return {
    destroy() {
      listening.abort();
      clearTimeout(timer);
    },
  };
});

async function prepare({ state }: EditorView): Promise<unknown> {
  const text = state.field(wholeText);
  const all = (pattern: RegExp) => [...text.matchAll(pattern)].slice(0, MOST_PREPARED).map((match) => match[1].trim());
  return Promise.all([
    /\$\$|\$[^\s$\d][^$\n]{0,200}\$/.test(text) && loadFormulas(),
    ...all(/^```mermaid\n([^`]{1,50000})^```/gm).map(loadDiagram),
    ...all(/!\[\[([^[\]|\n]+)/g).map((name) => loadEmbed(state.facet(hostFacet), name).ready),
  ] as Promise<unknown>[]);
}
