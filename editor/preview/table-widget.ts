import { type EditorState, RangeSet } from "@codemirror/state";
import { type Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { closest, element } from "../dom";
import { missingLinks } from "../links";
import { cellsOf } from "../table-cells";
import { type Span, textOf } from "../tree";
import { drawInline } from "./inline";
import { Sketch } from "./sketch";

const ROW_HEIGHT = 34;

export class Table extends WidgetType {
  private readonly start: number;
  private readonly source: string;

  constructor(
    private readonly state: EditorState,
    private readonly node: SyntaxNode,
  ) {
    super();
    this.start = state.doc.lineAt(node.from).from;
    this.source = state.sliceDoc(this.start, node.to);
  }

  eq(other: Table): boolean {
    return this.source === other.source && this.state.field(missingLinks) === other.state.field(missingLinks);
  }

  get estimatedHeight(): number {
    const { doc } = this.state;
    return ROW_HEIGHT * (doc.lineAt(this.node.to).number - doc.lineAt(this.start).number);
  }

  toDOM(view: EditorView): HTMLElement {
    const { state, node } = this;
    const sketch = new Sketch(state, null);
    node.cursor().iterate((inner) => drawInline(sketch, inner.node));
    const styles = sketch.finish();
    const header = state.doc.lineAt(node.from);
    const alignments = cellsOf(state.doc.line(header.number + 1)).map((dashes) => alignment(textOf(state, dashes)));
    const row = (tag: "th" | "td", at: number) => {
      const line = state.doc.lineAt(at);
      const cells = cellsOf(line);
      const drawn = alignments.map((align, column) => {
        const cell = cells.at(column) ?? { from: line.to, to: line.to };
        // Offsets count from the table's start, so they hold when text above it changes.
        const attributes = { "data-align": align, "data-end": String(cell.to - this.start) };
        return element(tag, attributes, ...content(view, state, styles, cell));
      });
      return element("tr", {}, ...drawn);
    };
    const head = element("thead", {}, row("th", header.from));
    const body = element("tbody", {}, ...node.getChildren("TableRow").map(({ from }) => row("td", from)));
    const dom = element("div", { class: "md-table" }, element("table", {}, head, body));
    // A table that is too wide must be scrollable by keyboard.
    view.requestMeasure({
      read: () => dom.scrollWidth > dom.clientWidth,
      write: (wide) => wide && dom.setAttribute("tabindex", "0"),
    });
    return dom;
  }

  /** The scrollbar and its keys are the browser's business. */
  ignoreEvent(event: Event): boolean {
    return ["mousedown", "keydown"].includes(event.type) && !closest(event, "th, td");
  }
}

/** A click on a cell puts the cursor in its source. */
export const tableClicks = EditorView.domEventHandlers({
  mousedown(event, view) {
    const [table, cell] = [closest(event, ".md-table"), closest(event, "th, td")];
    if (!table || !cell || event.button !== 0 || view.state.readOnly) return false;
    view.dispatch({ selection: { anchor: view.posAtDOM(table) + Number(cell.dataset.end) }, userEvent: "select" });
    view.focus();
    return true;
  },
});

function alignment(dashes: string): string {
  if (!dashes.endsWith(":")) return "start";
  return dashes.startsWith(":") ? "center" : "end";
}

interface Spec {
  class?: string;
  attributes?: Record<string, string>;
  widget?: WidgetType;
}

/** Cells take the same decorations as other text, turned into elements here. */
function content(view: EditorView, state: EditorState, styles: DecorationSet, cell: Span): (Node | string)[] {
  const parts: (Node | string)[] = [];
  const add = (part: Node | string, marks: readonly Decoration[]) => {
    const specs = marks.map((mark) => mark.spec as Spec);
    parts.push(
      specs.reduce((inner, spec) => element("span", { ...spec.attributes, class: spec.class ?? "" }, inner), part),
    );
  };
  RangeSet.spans([styles], cell.from, cell.to, {
    span: (from, to, marks) => add(state.sliceDoc(from, to).replaceAll("\\|", "|"), marks),
    point(_from, _to, decoration, marks) {
      const { widget } = decoration.spec as Spec;
      if (widget) add(widget.toDOM(view), marks);
    },
  });
  return parts;
}
