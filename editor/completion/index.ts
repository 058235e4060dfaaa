import {
  acceptCompletion,
  autocompletion,
  closeCompletion,
  completionStatus,
  moveCompletionSelection,
} from "@codemirror/autocomplete";
import { Prec } from "@codemirror/state";
import { type Command, type EditorView, keymap, tooltips } from "@codemirror/view";
import { icon } from "../dom";
import { ICONS } from "./icons";
import { mentionCompletions } from "./mentions";
import { noteCompletions } from "./notes";
import { slashMenu } from "./slash";

/** While a list waits for newer results, the key must not break the half-written link. */
const accept: Command = (view) => acceptCompletion(view) || (isShown(view) && completionStatus(view.state) !== null);

/** A search is pending after any keystroke. Escape counts as used only if there was a list to close. */
const close: Command = (view) => {
  const shown = isShown(view);
  return closeCompletion(view) && shown;
};

export const completion = [
  autocompletion({
    // As two sources, the slash menu would be disabled after each letter until the other had answered.
    override: [(context) => slashMenu(context) ?? mentionCompletions(context) ?? noteCompletions(context)],
    activateOnTypingDelay: 30,
    interactionDelay: 0,
    defaultKeymap: false,
    icons: false,
    addToOptions: [{ position: 20, render: ({ type }) => icon(ICONS[type as keyof typeof ICONS]) }],
  }),
  tooltips({
    tooltipSpace() {
      const { clientWidth, clientHeight } = document.documentElement;
      // On a phone, the visual viewport ends where the keyboard starts.
      const bottom = visualViewport ? visualViewport.offsetTop + visualViewport.height : clientHeight;
      return { top: 8, left: 8, right: clientWidth - 8, bottom: bottom - 8 };
    },
  }),
  Prec.highest(
    keymap.of([
      { key: "Enter", run: accept },
      { key: "Tab", run: accept },
      { key: "Escape", run: close },
      { key: "ArrowDown", run: moveCompletionSelection(true) },
      { key: "ArrowUp", run: moveCompletionSelection(false) },
    ]),
  ),
];

function isShown(view: EditorView): boolean {
  return view.dom.querySelector(".cm-tooltip-autocomplete") !== null;
}
