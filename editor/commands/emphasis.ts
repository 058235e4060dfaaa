import type { ChangeSpec, EditorState, TransactionSpec } from "@codemirror/state";
import type { Command } from "@codemirror/view";
import { enclosing, linePrefix, type Span } from "../tree";

/** Puts the mark around the selection or the word at the cursor, or takes it away. */
export function toggleStyle(node: string, mark: string): Command {
  return (view) => {
    const change = unwrap(view.state, node) ?? wrap(view.state, mark);
    view.dispatch(change, { userEvent: "input.format", scrollIntoView: true });
    return true;
  };
}

function unwrap(state: EditorState, name: string): TransactionSpec | undefined {
  const { from, to, empty } = state.selection.main;
  const styled = enclosing(state, from, [name]);
  const [open, close] = [styled?.firstChild, styled?.lastChild];
  if (!open || !close || to > close.to) return;
  // After typing a bold phrase, the same key carries on in plain text.
  if (empty && from === close.from) return { selection: { anchor: close.to } };
  return { changes: [open, close].map((mark) => ({ from: mark.from, to: mark.to })) };
}

function wrap(state: EditorState, mark: string): TransactionSpec {
  const { main } = state.selection;
  const word = state.wordAt(main.head);
  if (main.empty && !(word && word.from < main.head && main.head < word.to)) return togglePair(state, mark);
  const spans = phrases(state, main.empty && word ? word : main);
  const changes: ChangeSpec = spans.flatMap(({ from, to }) => [from, to].map((at) => ({ from: at, insert: mark })));
  if (main.empty || spans.length === 0) return { changes };
  const head = spans[spans.length - 1].to + mark.length * (2 * spans.length - 1);
  return { changes, selection: { anchor: spans[0].from + mark.length, head } };
}

function togglePair(state: EditorState, mark: string): TransactionSpec {
  const { head } = state.selection.main;
  const [from, to] = [Math.max(0, head - mark.length), head + mark.length];
  // Between two pairs of stars, the inner ones are half of the bold marks and not an empty emphasis.
  const halfOfBold = mark === "*" && /(^|[^*])\*\*$/.test(state.sliceDoc(Math.max(0, head - 3), head));
  if (state.sliceDoc(from, to) === mark + mark && !halfOfBold) return { changes: { from, to } };
  // Emphasis cannot end in a space, so the closing mark steps back over it.
  const line = state.doc.lineAt(head);
  const before = state.sliceDoc(line.from, head);
  if (state.sliceDoc(head, to) === mark && before.includes(mark) && before.endsWith(" ")) {
    const end = line.from + before.trimEnd().length;
    const changes = [
      { from: end, insert: mark },
      { from: head, to },
    ];
    return { changes, selection: { anchor: to } };
  }
  return { changes: { from: head, insert: mark + mark }, selection: { anchor: to } };
}

/** Marks work only within a block and next to a word, so each line gives its own trimmed part. */
function phrases(state: EditorState, span: Span): Span[] {
  const found: Span[] = [];
  for (let number = state.doc.lineAt(span.from).number; number <= state.doc.lineAt(span.to).number; number++) {
    const line = state.doc.line(number);
    const { outer, marker } = linePrefix(line.text);
    const start = Math.max(span.from, line.from + outer.length + marker.length);
    const text = state.sliceDoc(start, Math.max(start, Math.min(span.to, line.to)));
    const from = start + text.length - text.trimStart().length;
    if (text.trim()) found.push({ from, to: from + text.trim().length });
  }
  return found;
}
