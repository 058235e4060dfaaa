// A table replaces whole lines, which only editor state may do, and state does not know what is on screen.
// So the view tells it of a region around the viewport, and tables are looked for there alone.

import { syntaxTree } from "@codemirror/language";
import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Span } from "../tree";
import { isStale, Sketch } from "./sketch";
import { Table, tableClicks } from "./table-widget";

/** Characters beyond the viewport, so that tables are drawn before they scroll in. */
const MARGIN = 10_000;
/** A drawn table is built whole, so one with more characters stays as source. */
const LARGEST = 40_000;
const CONTAINERS = ["Document", "BulletList", "OrderedList", "ListItem"];

class DrawnTables {
  readonly decorations: DecorationSet;

  constructor(
    state: EditorState,
    readonly region: Span,
  ) {
    this.decorations = draw(state, region);
  }

  covers(at: number): boolean {
    const first = this.decorations.iter(at);
    return first.value !== null && first.from <= at;
  }
}

const setRegion = StateEffect.define<Span>();

export const drawnTables = StateField.define<DrawnTables>({
  create: (state) => new DrawnTables(state, { from: 0, to: Math.min(MARGIN, state.doc.length) }),
  update(before, { effects, changes, startState, state }) {
    const moved = effects.findLast((effect) => effect.is(setRegion));
    if (!moved && !isStale(startState, state)) return before;
    const from = changes.mapPos(before.region.from, -1);
    // A long paste must not stretch the region over all of itself.
    const to = Math.min(changes.mapPos(before.region.to, 1), from + before.region.to - before.region.from + MARGIN);
    return new DrawnTables(state, moved?.value ?? { from, to });
  },
  provide: (field) => EditorView.decorations.from(field, (drawn) => drawn.decorations),
});

const followViewport = EditorView.updateListener.of(({ view }) => {
  const { viewport, state } = view;
  const { region } = state.field(drawnTables);
  if (viewport.from >= region.from && viewport.to <= region.to) return;
  const [from, to] = [Math.max(0, viewport.from - MARGIN), Math.min(state.doc.length, viewport.to + MARGIN)];
  view.dispatch({ effects: setRegion.of({ from, to }) });
});

export const tables = [drawnTables, followViewport, tableClicks];

function draw(state: EditorState, region: Span): DecorationSet {
  const sketch = new Sketch(state);
  syntaxTree(state).iterate({
    ...region,
    enter({ name, from, to, node }) {
      if (name !== "Table") return CONTAINERS.includes(name);
      const start = state.doc.lineAt(from).from;
      const alone = state.sliceDoc(start, from).trim() === "";
      if (alone && to - from <= LARGEST && !sketch.isEdited({ from: start, to })) {
        sketch.add(Decoration.replace({ widget: new Table(state, node), block: true }).range(start, to));
      }
      return false;
    },
  });
  return sketch.finish();
}
