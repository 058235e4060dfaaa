// Folding a section, a callout or `<details>`. It changes only this screen, never the text.

import { codeFolding, foldedRanges, foldEffect, unfoldEffect } from "@codemirror/language";
import type { StateEffect, Text } from "@codemirror/state";
import type { Command, EditorView } from "@codemirror/view";
import { element } from "./dom";
import { headingsOf } from "./headings";
import type { Span } from "./tree";

/** Its quote mark, its kind, and a sign if it folds. */
export const CALLOUT = /^(> ?)\[!([\w-]+)(?:\|[^\]]*)?\]([+-]?) ?/;
const MOST_FOLDED_AT_FIRST = 500;

export const folding = codeFolding({
  placeholderDOM(_view, unfold) {
    const dots = element("span", { class: "md-folded" }, "…");
    dots.addEventListener("click", unfold);
    return dots;
  },
});

/** Folds what the cursor is in, or opens the fold on its line. */
export const toggleFold: Command = (view) => {
  const { doc, selection } = view.state;
  const { head } = selection.main;
  const heading = headingsOf(doc).findLast(({ from }) => from <= head);
  return toggleFoldAt(view, head) || (heading !== undefined && toggleFoldAt(view, heading.from));
};

export function toggleFoldAt(view: EditorView, at: number): boolean {
  const { to } = view.state.doc.lineAt(at);
  const [folded, span] = [foldsOf(view).find(({ from }) => from === to), foldable(view.state.doc, at)];
  const { head } = view.state.selection.main;
  if (folded) view.dispatch({ effects: unfoldEffect.of(folded) });
  else if (span)
    view.dispatch({
      effects: foldEffect.of(span),
      selection: head > to && head <= span.to ? { anchor: to } : undefined,
    });
  return (folded ?? span) !== undefined;
}

export function foldsOf({ state }: EditorView): Span[] {
  const folds: Span[] = [];
  foldedRanges(state).between(0, state.doc.length, (from, to) => void folds.push({ from, to }));
  return folds;
}

export function unfoldAround(view: EditorView, at: number): void {
  const around = foldsOf(view).filter(({ from, to }) => from < at && at <= to);
  view.dispatch({ effects: around.map((fold) => unfoldEffect.of(fold)) });
}

/** Those that the text itself says are closed. */
export function firstFolds(doc: Text, text: string): StateEffect<Span>[] {
  const closed = [...text.matchAll(/^> ?\[![\w-]+\]-|(?<=^<details>\s?)<summary>/gm)].slice(0, MOST_FOLDED_AT_FIRST);
  return closed.flatMap(({ index }) => foldable(doc, index) ?? []).map((span) => foldEffect.of(span));
}

function foldable(doc: Text, at: number): Span | undefined {
  const line = doc.lineAt(at);
  let to = line.to;
  if (line.text.startsWith("#")) {
    const [own, ...later] = headingsOf(doc).filter(({ from }) => from >= line.from);
    if (own?.from === line.from) to = (later.find(({ level }) => level <= own.level)?.from ?? doc.length + 1) - 1;
  } else if (CALLOUT.test(line.text)) {
    while (doc.sliceString(to + 1, to + 2) === ">") to = doc.lineAt(to + 1).to;
  } else if (/<summary>(?!.*<\/details>)/.test(line.text)) {
    let [end, depth] = [to, 1];
    while (depth > 0 && end < doc.length) {
      const next = doc.lineAt(end + 1);
      depth += Number(next.text.includes("<details")) - Number(next.text.includes("</details>"));
      end = next.to;
    }
    if (depth === 0) to = end;
  }
  return to > line.to ? { from: line.to, to } : undefined;
}
