import { indentLess, indentMore } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { type Command, EditorView } from "@codemirror/view";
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

/** Keeps a block closed. Words typed after its closing fence start a new line, and a fence typed above it replaces it. */
export const guardFence = EditorView.inputHandler.of((view, from, to, text) => {
  const { state } = view;
  const closing = enclosing(state, from, ["FencedCode"])?.getChildren("CodeMark").at(1);
  if (!closing || from !== to || view.composing) return false;
  const [line, fenceLine] = [state.doc.lineAt(from), state.doc.lineAt(closing.from)];
  if (from === closing.to && !/^[`~\s]/.test(text)) {
    const margin = state.sliceDoc(fenceLine.from, closing.from);
    view.dispatch(state.replaceSelection(`\n${margin}${text}`), { userEvent: "input.type", scrollIntoView: true });
    return true;
  }
  if (from !== line.to || fenceLine.number !== line.number + 1 || line.text + text !== fenceLine.text) return false;
  view.dispatch({
    changes: { from: line.from, to: fenceLine.from },
    selection: { anchor: from + text.length },
    userEvent: "input.type",
  });
  return true;
});
