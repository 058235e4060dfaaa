// Formulas and diagrams, which take the place of their source unless the cursor is in it.

import { syntaxTree } from "@codemirror/language";
import { type EditorState, StateField } from "@codemirror/state";
import { type Command, Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { element } from "../dom";
import { drawDiagram, drawFormula } from "../rich/figures";
import { CONTAINERS, textOf } from "../tree";
import { isStale, Sketch } from "./sketch";

type Kind = "inline" | "display" | "diagram";

export class Figure extends WidgetType {
  constructor(
    private readonly kind: Kind,
    private readonly source: string,
  ) {
    super();
  }

  eq(other: Figure): boolean {
    return this.kind === other.kind && this.source === other.source;
  }

  get estimatedHeight(): number {
    return { inline: -1, display: 60, diagram: 200 }[this.kind];
  }

  toDOM(view: EditorView): HTMLElement {
    const { kind, source } = this;
    const dom = element("span", { class: kind === "diagram" ? "md-figure diagram" : `md-figure md-${kind}` });
    const drawn = kind === "diagram" ? drawDiagram(dom, source) : drawFormula(dom, source, kind === "display");
    void drawn.then(() => view.requestMeasure());
    dom.addEventListener("click", () => {
      if (view.state.readOnly) return;
      const at = view.posAtDOM(dom);
      view.dispatch({ selection: { anchor: kind === "inline" ? at + 1 : view.state.doc.lineAt(at).to } });
      view.focus();
    });
    return dom;
  }
}

/** Only state may replace whole lines. The syntax tree covers little beyond the viewport, so walking it is cheap. */
export const figures = StateField.define<DecorationSet>({
  create: draw,
  update: (before, { startState, state }) => (isStale(startState, state) ? draw(state) : before),
  provide: (field) => EditorView.decorations.from(field),
});

/** The cursor would otherwise jump over a figure. */
export function enterFigure(down: boolean): Command {
  return (view) => {
    const { doc, selection, readOnly } = view.state;
    const line = doc.lineAt(selection.main.head);
    const edge = down ? line.to + 1 : line.from - 1;
    const { value, from, to } = view.state.field(figures).iter(edge);
    if (!selection.main.empty || readOnly || !value || from > edge || from === to) return false;
    // A long line wraps, and the cursor may have more of it to cross first.
    const { head } = view.moveVertically(selection.main, down);
    if (head > line.from && head < line.to) return false;
    view.dispatch({ selection: { anchor: doc.lineAt(edge).to }, userEvent: "select", scrollIntoView: true });
    return true;
  };
}

function draw(state: EditorState): DecorationSet {
  const sketch = new Sketch(state);
  syntaxTree(state).iterate({
    enter({ name, from, to, node }) {
      for (const formula of name === "Paragraph" ? node.getChildren("Formula") : []) drawAcrossLines(sketch, formula);
      const [widget, start] = [figureOf(state, node), state.doc.lineAt(from).from];
      if (!widget || state.sliceDoc(start, from).trim()) return CONTAINERS.includes(name) || name === "Blockquote";
      if (!sketch.isEdited({ from: start, to }))
        sketch.add(Decoration.replace({ widget, block: true }).range(start, to));
      else if (name === "FormulaBlock") sketch.add(Decoration.widget({ widget, block: true, side: 1 }).range(to));
      return false;
    },
  });
  return sketch.finish();
}

/** Inside a list or a quote, a formula on lines of its own is a part of their paragraph. */
function drawAcrossLines(sketch: Sketch, formula: SyntaxNode): void {
  const written = textOf(sketch.state, formula);
  if (!written.includes("\n") || sketch.isEdited(formula)) return;
  const widget = new Figure(
    "display",
    written
      .slice(2, -2)
      .replace(/\n[ \t>]*/g, "\n")
      .trim(),
  );
  sketch.add(Decoration.replace({ widget }).range(formula.from, formula.to));
}

function figureOf(state: EditorState, node: SyntaxNode): Figure | undefined {
  const info = node.name === "FencedCode" ? node.getChild("CodeInfo") : null;
  const isDiagram = info !== null && textOf(state, info) === "mermaid";
  if (!isDiagram && node.name !== "FormulaBlock") return;
  const [, ...lines] = textOf(state, node).split("\n");
  const source = /^\s*(\$\$|```+|~~~+)\s*$/.test(lines.pop() ?? "") && lines.join("\n").trim();
  return source ? new Figure(isDiagram ? "diagram" : "display", source) : undefined;
}
