// The whole text, as it passes between the editor and the app.

import { diff } from "@codemirror/merge";
import { ChangeSet, StateField, Transaction } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { dispatchInPlace } from "./scroll";

/** After this many milliseconds the comparison settles for coarser changes. */
const PATIENCE = 50;

/** Splicing one string is much quicker than joining a long note's lines after every keystroke. */
export const wholeText = StateField.define<string>({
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

export const isByUser = (each: Transaction): boolean => each.docChanged && !each.annotation(Transaction.remote);

/** CodeMirror holds every line end as one line feed. */
export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, "\n");

/** Only what differs, so that positions in the rest of the text keep their meaning. */
export function changesBetween(old: string, wanted: string): ChangeSet {
  const hunks = old === wanted ? [] : diff(old, wanted, { timeout: PATIENCE });
  const changes = hunks.map(({ fromA, toA, fromB, toB }) => ({
    from: fromA,
    to: toA,
    insert: wanted.slice(fromB, toB),
  }));
  return ChangeSet.of(changes, old.length);
}

export function takeOutsideChanges(view: EditorView, changes: ChangeSet): void {
  const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(false)];
  if (!changes.empty) dispatchInPlace(view, { changes, annotations, filter: false });
}
