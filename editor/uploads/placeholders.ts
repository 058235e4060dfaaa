// An upload holds its place with a decoration, so that nothing temporary is ever saved in the note.

import { isolateHistory } from "@codemirror/commands";
import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import { element } from "../dom";
import { enclosing } from "../tree";
import { words } from "../words";

export class Placeholder extends WidgetType {
  private readonly bar: HTMLProgressElement;

  constructor(private readonly name: string) {
    super();
    this.bar = element("progress", { "aria-label": words.uploading.replace("$", () => name), value: "0" });
  }

  showProgress(share: number): void {
    this.bar.value = share;
  }

  toDOM(): HTMLElement {
    return element("span", { class: "md-upload" }, element("span", {}, this.name), this.bar);
  }
}

interface Place {
  widget: Placeholder;
  at: number;
}

const add = StateEffect.define<Place>();
const remove = StateEffect.define<Placeholder>();

export const placeholders = StateField.define<Place[]>({
  create: () => [],
  update(places, { effects, changes }) {
    const added = effects.filter((effect) => effect.is(add)).map((effect) => effect.value);
    if (places.length + added.length === 0) return places;
    const removed = effects.find((effect) => effect.is(remove))?.value;
    const ended = places.findIndex(({ widget }) => widget === removed);
    // Files that were given together keep their order, whichever of them arrives first.
    return places
      .map(({ widget, at }, index) => ({ widget, at: changes.mapPos(at, ended >= 0 && index > ended ? 1 : -1) }))
      .filter(({ widget }) => widget !== removed)
      .concat(added);
  },
  provide: (field) =>
    EditorView.decorations.from(field, (places) => {
      const ranges = places.map(({ widget, at }) => Decoration.widget({ widget, side: -1 }).range(at));
      return Decoration.set(ranges, true);
    }),
});

export function placePlaceholder(view: EditorView, widget: Placeholder, at: number): void {
  view.dispatch({ effects: add.of({ widget, at }) });
}

export function dropPlaceholder(view: EditorView, widget: Placeholder): void {
  view.dispatch({ effects: remove.of(widget) });
}

export function fillPlaceholder(view: EditorView, widget: Placeholder, markdown: string): void {
  const { state } = view;
  const place = state.field(placeholders).find((each) => each.widget === widget);
  if (!place) return;
  const changes = state.changes({ from: place.at, insert: setApart(state, place.at, markdown) });
  view.dispatch({
    changes,
    selection: state.selection.map(changes, 1),
    effects: remove.of(widget),
    annotations: isolateHistory.of("full"),
    userEvent: "input.upload",
  });
}

/** Keeps the file from running into its neighbours, without breaking a sentence or a table's row. */
function setApart(state: EditorState, at: number, markdown: string): string {
  const endsLine = at === state.doc.lineAt(at).to;
  let gap = endsLine || markdown.startsWith("!") ? "\n" : " ";
  if (enclosing(state, at, ["Table"])) gap = endsLine ? "\n\n" : " ";
  const beside = (from: number) => (from >= 0 && /\S/.test(state.sliceDoc(from, from + 1)) ? gap : "");
  return beside(at - 1) + markdown + beside(at);
}
