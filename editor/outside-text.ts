import { diff } from "@codemirror/merge";
import { Transaction } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";

/** After this many milliseconds the comparison settles for coarser changes. */
const PATIENCE = 50;

/** Changes only what differs, so that positions in the rest of the text keep their meaning. */
export function takeOutsideText(view: EditorView, text: string): void {
  // CodeMirror holds every line end as one line feed.
  const wanted = text.replace(/\r\n?/g, "\n");
  const current = view.state.doc.toString();
  if (wanted === current) return;
  view.dispatch({
    changes: diff(current, wanted, { timeout: PATIENCE }).map(({ fromA, toA, fromB, toB }) => ({
      from: fromA,
      to: toA,
      insert: wanted.slice(fromB, toB),
    })),
    annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
  });
}

export function isOutside(transaction: Transaction): boolean {
  return transaction.annotation(Transaction.remote) === true;
}
