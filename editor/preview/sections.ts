// Callouts and `<details>`, and the buttons that fold them and headings.

import { foldedRanges } from "@codemirror/language";
import { Decoration, type EditorView, WidgetType } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { element, icon } from "../dom";
import { CALLOUT, toggleFoldAt } from "../folding";
import { textOf } from "../tree";
import { words } from "../words";
import type { Lines } from "./lines";
import type { Sketch } from "./sketch";
import { Label } from "./widgets";

/** What follows `<summary>` if its section ends on the same line, and so has no lines to fold. */
const ON_ONE_LINE = /^(.*?)<\/summary>.*<\/details>/;

class FoldButton extends WidgetType {
  constructor(private readonly isFolded: boolean) {
    super();
  }

  eq(other: FoldButton): boolean {
    return this.isFolded === other.isFolded;
  }

  toDOM(view: EditorView): HTMLElement {
    const attributes = { class: "md-fold", tabindex: "-1", "aria-expanded": String(!this.isFolded) };
    const button = element("button", { ...attributes, "aria-label": words.fold }, icon("m4 6 4 4 4-4"));
    button.addEventListener("mousedown", (event) => event.preventDefault());
    button.addEventListener("click", () => toggleFoldAt(view, view.posAtDOM(button)));
    return button;
  }
}

export function foldButton(sketch: Sketch, at: number): void {
  const { from, to } = sketch.state.doc.lineAt(at);
  let isFolded = false;
  foldedRanges(sketch.state).between(to, to, (start) => void (isFolded ||= start === to));
  sketch.add(Decoration.widget({ widget: new FoldButton(isFolded), side: -1 }).range(from));
}

/** Returns whether the quote is one. */
export function callout(sketch: Sketch, lines: Lines, quote: SyntaxNode): boolean {
  const line = sketch.state.doc.lineAt(quote.from);
  const [marks, opening, kind, sign] = CALLOUT.exec(sketch.state.sliceDoc(quote.from, line.to)) ?? [];
  if (!marks) return false;
  for (const look of lines.of(quote)) look.callout = kind.toLowerCase();
  lines.style(line, "md-callout-title");
  lines.style({ from: quote.to, to: quote.to }, "md-callout-last");
  const span = { from: quote.from + opening.length, to: quote.from + marks.length };
  const title = span.to === line.to ? new Label("", kind[0].toUpperCase() + kind.slice(1).toLowerCase()) : undefined;
  if (sketch.isEdited(line)) sketch.style(span, "md-mark");
  else sketch.replace(span, title);
  if (sign) foldButton(sketch, line.from);
  return true;
}

export function details(sketch: Sketch, lines: Lines, html: SyntaxNode): void {
  for (const { 0: tag, index } of textOf(sketch.state, html).matchAll(/<\/?(details|summary)( open)?>/g)) {
    const span = { from: html.from + index, to: html.from + index + tag.length };
    const line = sketch.state.doc.lineAt(span.from);
    sketch.punctuation(span, sketch.isEdited(line));
    if (line.text.trim() === tag && !sketch.isEdited(line)) lines.style(span, "md-tag-line");
    if (tag !== "<summary>") continue;
    const [, summary] = ON_ONE_LINE.exec(sketch.state.sliceDoc(span.to, line.to)) ?? [];
    if (summary === undefined) {
      lines.style(span, "md-summary");
      foldButton(sketch, span.from);
    } else sketch.style({ from: span.to, to: span.to + summary.length }, "md-inline-summary");
  }
}
