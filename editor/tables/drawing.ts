// A table's lines are laid out as rows and cells, with their bars hidden. They stay the editor's own text, so typing, links,
// undo and other people's cursors work in a cell as anywhere else.

import { syntaxTree } from "@codemirror/language";
import { type EditorState, type Range, type RangeSet, StateField } from "@codemirror/state";
import { BlockWrapper, Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { isStale, Sketch } from "../preview/sketch";
import { LONGEST_BLOCK } from "../syntax/region";
import { CONTAINERS, type Span } from "../tree";
import { alignmentsOf, cellsOf } from "./cells";

interface Drawing {
  tables: RangeSet<BlockWrapper>;
  /** These must not be split by what is drawn inside them. */
  cells: DecorationSet;
  rest: DecorationSet;
}

const TABLE = BlockWrapper.create({ tagName: "div", attributes: { class: "md-table", role: "table" } });
const ROW = Decoration.line({ attributes: { role: "row" } });

export const drawnTables = StateField.define<Drawing>({
  create: draw,
  update: (before, { startState, state }) => (isStale(startState, state) ? draw(state) : before),
  provide: (field) => [
    EditorView.blockWrappers.from(field, ({ tables }) => tables),
    EditorView.outerDecorations.from(field, ({ cells }) => cells),
    EditorView.decorations.from(field, ({ rest }) => rest),
  ],
});

export function drawnTableAt(state: EditorState, at: number): Span | undefined {
  const { value, from, to } = state.field(drawnTables).tables.iter(at);
  return value && from <= at ? { from, to } : undefined;
}

function draw(state: EditorState): Drawing {
  const [tables, cells, rest] = [[] as Range<BlockWrapper>[], new Sketch(state), new Sketch(state)];
  syntaxTree(state).iterate({
    enter({ name, from, to }) {
      if (name !== "Table") return CONTAINERS.includes(name);
      const [header, last] = [state.doc.lineAt(from), state.doc.lineAt(to)];
      const dashes = state.doc.line(header.number + 1);
      // Somebody who types a table's source sees it until they leave its line of dashes.
      const isSource = rest.isEntered({ from: dashes.from, to: dashes.to + 1 });
      if (isSource || state.sliceDoc(header.from, from).trim() || to - from > LONGEST_BLOCK) return false;
      tables.push(TABLE.range(header.from, last.to));
      rest.add(Decoration.replace({ block: true }).range(dashes.from, dashes.to));
      const alignments = alignmentsOf(dashes);
      for (let number = header.number; number <= last.number; number++) {
        const line = state.doc.line(number);
        if (number === dashes.number) continue;
        rest.add(ROW.range(line.from));
        cellsOf(line).forEach((cell, column, all) => {
          const [start, end] = [
            column === 0 ? line.from : cell.start - 1,
            column + 1 < all.length ? cell.end : line.to,
          ];
          const role = number === header.number ? "columnheader" : "cell";
          cells.style({ from: start, to: end }, "md-cell", { role, "data-align": alignments[column] ?? "start" });
          rest.replace({ from: start, to: cell.from });
          const isEdited = rest.isEdited({ from: cell.start, to: cell.end });
          rest.replace({ from: isEdited ? cell.end : Math.min(cell.end, cell.to + 1), to: end });
        });
      }
      return false;
    },
  });
  return { tables: BlockWrapper.set(tables), cells: cells.finish(), rest: rest.finish() };
}
