import { syntaxTree } from "@codemirror/language";
import { type EditorState, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { LONGEST_BLOCK } from "../syntax/region";
import { isStale, Sketch } from "./sketch";
import { Table, tableClicks } from "./table-widget";

const CONTAINERS = ["Document", "BulletList", "OrderedList", "ListItem"];

/** Only state may replace whole lines. The syntax tree covers little beyond the viewport, so walking it is cheap. */
const drawnTables = StateField.define<DecorationSet>({
  create: draw,
  update: (before, { startState, state }) => (isStale(startState, state) ? draw(state) : before),
  provide: (field) => EditorView.decorations.from(field),
});

export const tables = [drawnTables, tableClicks];

export function isInDrawnTable(state: EditorState, at: number): boolean {
  const first = state.field(drawnTables).iter(at);
  return first.value !== null && first.from <= at;
}

function draw(state: EditorState): DecorationSet {
  const sketch = new Sketch(state);
  syntaxTree(state).iterate({
    enter({ name, from, to, node }) {
      if (name !== "Table") return CONTAINERS.includes(name);
      const start = state.doc.lineAt(from).from;
      const alone = state.sliceDoc(start, from).trim() === "";
      // A drawn table is built whole, so a very long one stays as source.
      if (alone && to - from < LONGEST_BLOCK && !sketch.isEdited({ from: start, to })) {
        sketch.add(Decoration.replace({ widget: new Table(state, node), block: true }).range(start, to));
      }
      return false;
    },
  });
  return sketch.finish();
}
