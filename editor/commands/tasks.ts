import type { EditorState } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { cardOf, toggled } from "../cards";
import { hostFacet } from "../contract";
import { enclosing, type Span, textOf } from "../tree";

export function tickAtCursor(view: EditorView): boolean {
  return tick(view, view.state.selection.main.head);
}

/** Ticks or unticks the task on the line that holds the position. */
export function tick(view: EditorView, at: number): boolean {
  const { state } = view;
  const box = enclosing(state, state.doc.lineAt(at).to, ["Task"])?.getChild("TaskMarker");
  if (!box) return false;
  const card = cardOf(state, box.parent!);
  const insert = (card?.finished ?? isTicked(state, box)) ? " " : "x";
  view.dispatch({
    changes: { from: box.from + 1, to: box.to - 1, insert },
    effects: card && toggled.of(card.id),
    userEvent: "input.tick",
  });
  // Last, so that it is what an undo from outside the editor takes back.
  if (card) state.facet(hostFacet).toggleCard(card.id);
  return true;
}

export function isTicked(state: EditorState, box: Span): boolean {
  return textOf(state, box) !== "[ ]";
}
