// Decides where the Markdown's own marks show.

import { searchPanelOpen } from "@codemirror/search";
import { type SelectionRange, StateEffect, StateField } from "@codemirror/state";
import { EditorView, ViewPlugin } from "@codemirror/view";

interface Reveal {
  focused: boolean;
  /** While the mouse button is down nothing is shown or hidden, or the text would move under the pointer. */
  pressed: boolean;
  range?: SelectionRange;
}

export const setFocused = StateEffect.define<boolean>();
const setPressed = StateEffect.define<boolean>();

export const reveal = StateField.define<Reveal>({
  create: () => ({ focused: false, pressed: false }),
  update(before, { effects, docChanged, state }) {
    const focused = effects.findLast((effect) => effect.is(setFocused))?.value ?? before.focused;
    const pressed = effects.findLast((effect) => effect.is(setPressed))?.value ?? (before.pressed && !docChanged);
    if (pressed) return { focused, pressed, range: before.range };
    // A search match may lie in an address or a formula, and must be seen although the focus is in the panel.
    const shown = (focused && !state.readOnly) || searchPanelOpen(state);
    return { focused, pressed, range: shown ? state.selection.main : undefined };
  },
});

const mouse = ViewPlugin.define(
  (view) => {
    const listening = new AbortController();
    const release = () => {
      if (view.state.field(reveal).pressed) view.dispatch({ effects: setPressed.of(false) });
    };
    for (const type of ["mouseup", "dragend", "keydown"]) {
      window.addEventListener(type, release, { signal: listening.signal });
    }
    return { isTouched: false, destroy: () => listening.abort() };
  },
  {
    eventObservers: {
      pointerdown(event) {
        this.isTouched = event.pointerType === "touch";
      },
      mousedown(event, view) {
        // A tap's cursor is placed by the browser, and an update before that would put the old one back.
        if (event.button === 0 && !this.isTouched) view.dispatch({ effects: setPressed.of(true) });
      },
    },
  },
);

export const revealing = [reveal, mouse, EditorView.focusChangeEffect.of((_, focused) => setFocused.of(focused))];
