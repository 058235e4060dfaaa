import { indentLess, indentMore } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import type { Command } from "@codemirror/view";
import { CODE_BLOCKS, enclosing, textOf } from "../tree";

export const indentCode: Command = (view) => {
  const { state } = view;
  const { head, empty } = state.selection.main;
  if (!enclosing(state, head, CODE_BLOCKS)) return false;
  if (!empty) return indentMore(view);
  view.dispatch(state.replaceSelection(state.facet(indentUnit)), { userEvent: "input.indent", scrollIntoView: true });
  return true;
};

/** With nothing left to remove, the key leaves the editor. */
export const outdentCode: Command = (view) => {
  const { state } = view;
  const { head, empty } = state.selection.main;
  if (!enclosing(state, head, CODE_BLOCKS) || (empty && !/^\s/.test(state.doc.lineAt(head).text))) return false;
  return indentLess(view);
};

/** An open fence would turn the rest of the note into code, so Enter after it writes the closing one. */
export const closeFence: Command = (view) => {
  const { state } = view;
  const { head, empty } = state.selection.main;
  const line = state.doc.lineAt(head);
  const marks = enclosing(state, head, ["FencedCode"])?.getChildren("CodeMark");
  if (!empty || head < line.to || marks?.length !== 1 || marks[0].from < line.from) return false;
  const margin = state.sliceDoc(line.from, marks[0].from).replace(/[^>\t]/g, " ");
  view.dispatch({
    changes: { from: head, insert: `\n${margin}\n${margin}${textOf(state, marks[0])}` },
    selection: { anchor: head + 1 + margin.length },
    userEvent: "input",
    scrollIntoView: true,
  });
  return true;
};
