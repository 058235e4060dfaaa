// The whole text, as it passes between the editor and the app.

import { diff } from "@codemirror/merge";
import { StateField, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { hostFacet } from "./contract";
import { dispatchInPlace } from "./scroll";

/** After this many milliseconds the comparison settles for coarser changes. */
const PATIENCE = 50;

/** Splicing one string is much quicker than joining a long note's lines after every keystroke. */
const wholeText = StateField.define<string>({
  create: ({ doc }) => doc.toString(),
  update(before, { changes }) {
    let after = "";
    let copied = 0;
    changes.iterChanges((from, to, _newFrom, _newTo, inserted) => {
      after += before.slice(copied, from) + inserted.toString();
      copied = to;
    });
    return after + before.slice(copied);
  },
});

export const reportChanges = [
  wholeText,
  EditorView.updateListener.of(({ transactions, state }) => {
    const byUser = transactions.some((each) => each.docChanged && !each.annotation(Transaction.remote));
    if (byUser) state.facet(hostFacet).changed(state.field(wholeText));
  }),
];

/** Changes only what differs, so that positions in the rest of the text keep their meaning. */
export function takeOutsideText(view: EditorView, text: string): void {
  // CodeMirror holds every line end as one line feed.
  const wanted = text.replace(/\r\n?/g, "\n");
  const current = view.state.field(wholeText);
  if (wanted === current) return;
  const hunks = diff(current, wanted, { timeout: PATIENCE });
  const changes = view.state.changes(
    hunks.map(({ fromA, toA, fromB, toB }) => ({ from: fromA, to: toA, insert: wanted.slice(fromB, toB) })),
  );
  const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(false)];
  dispatchInPlace(view, { changes, annotations });
}
