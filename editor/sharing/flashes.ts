// Marks for a moment what the assistant, a client or an undo has written.

import { type ChangeSet, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

const SHOWN_FOR = 3_000;

const add = StateEffect.define<Range<Decoration>[]>();
const remove = StateEffect.define<Decoration>();

export const flashes = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(before, { effects, changes }) {
    let after = before.map(changes);
    for (const effect of effects) {
      if (effect.is(add)) after = after.update({ add: effect.value });
      if (effect.is(remove)) after = after.update({ filter: (_from, _to, mark) => mark !== effect.value });
    }
    return after;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** The changes have just been made. */
export function flash(view: EditorView, changes: ChangeSet): void {
  const [mark, ranges] = [Decoration.mark({ class: "md-flash" }), [] as Range<Decoration>[]];
  changes.iterChangedRanges((_from, _to, from, to) => void (from < to && ranges.push(mark.range(from, to))));
  view.dispatch({ effects: add.of(ranges) });
  setTimeout(() => view.dispatch({ effects: remove.of(mark) }), SHOWN_FOR);
}
