// Text copied from a page or a document arrives as Markdown. Pasting with Shift gives the plain text.

import type { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { CODE, enclosing, linePrefix } from "../tree";
import { attach } from "../uploads";
import { fenced } from "./code";
import { convert, type Converted } from "./convert";
import { takePictures } from "./media";

const ITEM = /^(-|\d+[.)]) /;
const OPENS_BLOCK = /^(#+ |- |\d+[.)] |[>|]|```+[^`\n]*\n|---)/;
/** A last line that would take in, or be spoilt by, the words after it. */
const CLOSES_BLOCK = /(^|\n)[ >]*(#+ .*|\|.*|```+|---)$/;

export const richPaste = EditorView.domEventHandlers({
  paste({ clipboardData: data }, view) {
    const { state } = view;
    const { head } = state.selection.main;
    if (!data || state.readOnly || enclosing(state, head, CODE)) return false;
    const inCell = enclosing(state, head, ["Table"]) !== undefined;
    const converted = (inCell ? undefined : editorCode(data)) ?? convert(data.getData("text/html"), inCell);
    if (!converted) return false;
    const { from, text } = inCell
      ? { from: state.selection.main.from, text: converted.markdown }
      : fit(state, converted.markdown);
    const { insert, places } = takePictures(text, converted.pictures);
    view.dispatch({
      changes: { from, to: state.selection.main.to, insert },
      selection: { anchor: from + insert.length },
      userEvent: "input.paste",
    });
    for (const { file, offset } of places) attach(view, [file], from + offset);
    view.dispatch({ scrollIntoView: true });
    return true;
  },
});

/** VS Code names the language of what it copies. Prose and single lines are wanted as they are. */
function editorCode(data: DataTransfer): Converted | undefined {
  const language = /"mode":"([\w+#-]+)"/.exec(data.getData("vscode-editor-data"))?.[1];
  const code = data.getData("text/plain").replace(/\r\n?/g, "\n");
  if (!language || ["markdown", "plaintext"].includes(language) || !code.trim().includes("\n")) return;
  return { markdown: fenced(code, language), pictures: [] };
}

/** Keeps blocks apart from the words around the selection, and inside the list item or quote that holds it. */
function fit({ doc, selection }: EditorState, markdown: string): { from: number; text: string } {
  const { from, to } = selection.main;
  const [first, last] = [doc.lineAt(from), doc.lineAt(to)];
  const before = doc.sliceString(first.from, from);
  const { outer, marker } = linePrefix(before);
  const hasWords = before.length > outer.length + marker.length;
  const isItem = ITEM.test(markdown);
  const bullet = /^([-+*]|\d+[.)]) +/.exec(marker)?.[0] ?? "";
  // A list takes the place of an empty item.
  const replacesItem = isItem && bullet !== "" && !hasWords;
  const above = first.number > 1 ? doc.line(first.number - 1).text : "";
  const below = last.number < doc.lines ? doc.line(last.number + 1).text : "";
  let text = markdown;
  if (OPENS_BLOCK.test(markdown) && !replacesItem) {
    if (hasWords || marker !== bullet) text = `\n\n${text}`;
    else if (!marker && /[^\s>]/.test(above) && !(isItem && linePrefix(above).marker)) text = `\n${text}`;
  }
  if (CLOSES_BLOCK.test(markdown)) {
    if (doc.sliceString(to, last.to).trim()) text += "\n\n";
    else if (/[^\s>]/.test(below)) text += "\n";
  }
  const margin = outer + " ".repeat(replacesItem ? 0 : bullet.length);
  return { from: replacesItem ? from - marker.length : from, text: text.replaceAll("\n", `\n${margin}`) };
}
