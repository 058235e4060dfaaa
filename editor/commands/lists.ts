// Markdown nests an item only when it lines up with its parent's text, so a fixed indentation would not do.

import type { ChangeSpec, EditorState } from "@codemirror/state";
import type { Command, EditorView } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { enclosing, textOf } from "../tree";

export const indentItems: Command = (view) => {
  const item = itemAt(view.state, view.state.selection.main.from);
  if (!item) return false;
  let above = item.prevSibling;
  while (above && above.name !== "ListItem") above = above.prevSibling;
  if (above) shift(view, item, textColumn(view.state, above));
  return true;
};

/** At the outermost level the key leaves the editor. */
export const outdentItems: Command = (view) => {
  const item = itemAt(view.state, view.state.selection.main.from);
  const parent = item?.parent?.parent;
  if (!item || parent?.name !== "ListItem") return false;
  shift(view, item, markerColumn(view.state, parent));
  return true;
};

/** The column where an item's text starts, which its other lines are indented to. */
export function textColumn(state: EditorState, item: SyntaxNode): number {
  const marker = item.firstChild ?? item;
  const gap = /^ {1,4}(?=\S)/.exec(state.sliceDoc(marker.to, marker.to + 5))?.[0].length ?? 1;
  return marker.to + gap - state.doc.lineAt(marker.from).from;
}

function markerColumn(state: EditorState, item: SyntaxNode): number {
  const { from } = item.firstChild ?? item;
  return from - state.doc.lineAt(from).from;
}

function itemAt(state: EditorState, at: number): SyntaxNode | undefined {
  return enclosing(state, state.doc.lineAt(at).to, ["ListItem"]);
}

/** Moves the selected items, with all that is nested in them, until the first one's marker is in the column. */
function shift(view: EditorView, first: SyntaxNode, column: number): void {
  const { state } = view;
  const { from, to } = state.selection.main;
  const start = markerColumn(state, first);
  const last = itemAt(state, Math.max(from, to - 1)) ?? first;
  const end = state.doc.lineAt(Math.max(first.to, last.to)).number;
  const edits: ChangeSpec[] = [];
  for (let number = state.doc.lineAt(first.from).number; number <= end; number++) {
    const line = state.doc.line(number);
    const margin = /^[\s>]*/.exec(line.text.slice(0, start))?.[0] ?? "";
    const at = line.from + margin.length;
    const spare = margin.length - margin.trimEnd().length;
    if (column < start) edits.push({ from: at - Math.min(spare, start - column), to: at });
    else if (line.length > 0) edits.push({ from: at, insert: " ".repeat(column - start) });
  }
  const changes = state.changes(edits);
  const moved = { changes, selection: state.selection.map(changes, 1), userEvent: "input.indent" };
  view.dispatch(moved, { changes: renumber(state.update(moved).state), sequential: true, scrollIntoView: true });
}

/** Counts again in the lists that an item has left, joined or adopted. */
function renumber(state: EditorState): ChangeSpec[] {
  const item = itemAt(state, state.selection.main.from);
  const lists = item?.getChildren("OrderedList") ?? [];
  for (let node = item?.parent; node; node = node.parent) if (node.name === "OrderedList") lists.push(node);
  return lists.flatMap((list) => {
    const markers = list.getChildren("ListItem").flatMap((each) => each.getChildren("ListMark"));
    const first = list.parent?.name === "ListItem" ? 1 : parseInt(textOf(state, markers[0]));
    return markers
      .map(({ from, to }, index) => ({ from, to: to - 1, insert: String(first + index) }))
      .filter((digits) => textOf(state, digits) !== digits.insert);
  });
}
