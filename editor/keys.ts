import { historyKeymap, moveLineDown, moveLineUp, standardKeymap } from "@codemirror/commands";
import { deleteMarkupBackward, insertNewlineContinueMarkupCommand } from "@codemirror/lang-markdown";
import { type Command, type KeyBinding, keymap, ViewPlugin } from "@codemirror/view";
import { makeCards } from "./cards";
import { closeFence, guardFence, indentCode, outdentCode } from "./commands/code";
import { toggleStyle } from "./commands/emphasis";
import { indentItems, outdentItems } from "./commands/lists";
import { tickAtCursor } from "./commands/tasks";
import { toggleFold } from "./folding";
import { followLinkAtCursor } from "./links";
import { openOutline } from "./outline";
import { enterFigure } from "./preview/figures";
import { returnToCursor } from "./syntax";
import { cellKeys } from "./tables";
import { moveByCell, moveByRow } from "./tables/moving";
import { moveColumn, moveRow } from "./tables/structure";
import { focusToolbar } from "./toolbar";

/** Bindings of one key are tried in order. Where none applies, the key is left to the browser and the app. */
const bindings: KeyBinding[] = [
  ...cellKeys,
  { key: "Mod-b", run: editing(toggleStyle("StrongEmphasis", "**")) },
  { key: "Mod-i", run: editing(toggleStyle("Emphasis", "*")) },
  { key: "Mod-e", run: editing(toggleStyle("InlineCode", "`")) },
  { key: "Mod-Shift-x", run: editing(toggleStyle("Strikethrough", "~~")) },
  { key: "Mod-Shift-h", run: editing(toggleStyle("Highlight", "==")) },
  { key: "Mod-Shift-Enter", run: editing(makeCards) },
  { key: "Mod-Shift-l", run: openOutline },
  { key: "Mod-.", run: toggleFold },
  { key: "Alt-F10", run: focusToolbar },
  { key: "Mod-Enter", run: followLinkAtCursor },
  { key: "Mod-Enter", run: editing(tickAtCursor) },
  { key: "Enter", run: editing(closeFence) },
  { key: "Enter", run: editing(moveByRow) },
  { key: "Enter", run: editing(insertNewlineContinueMarkupCommand({ nonTightLists: false })) },
  { key: "Backspace", run: editing(deleteMarkupBackward) },
  { key: "Tab", run: editing(moveByCell(1)), shift: editing(moveByCell(-1)) },
  { key: "Tab", run: editing(indentCode), shift: editing(outdentCode) },
  { key: "Tab", run: editing(indentItems), shift: editing(outdentItems) },
  { key: "ArrowDown", run: enterFigure(true) },
  { key: "ArrowUp", run: enterFigure(false) },
  { key: "Alt-ArrowDown", run: editing(moveRow(1)) },
  { key: "Alt-ArrowUp", run: editing(moveRow(-1)) },
  { key: "Ctrl-Alt-ArrowRight", run: editing(moveColumn(1)) },
  { key: "Ctrl-Alt-ArrowLeft", run: editing(moveColumn(-1)) },
  { key: "Alt-ArrowDown", run: moveLineDown },
  { key: "Alt-ArrowUp", run: moveLineUp },
];

/** The Enter that confirms an input method's conversion belongs to it alone. Safari marks it only by its code. */
const inputMethodGuard = ViewPlugin.define(({ dom }) => {
  const guard = (event: KeyboardEvent) => {
    if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) event.stopPropagation();
  };
  dom.addEventListener("keydown", guard, { capture: true });
  return { destroy: () => dom.removeEventListener("keydown", guard, { capture: true }) };
});

export const keys = [inputMethodGuard, guardFence, keymap.of([...bindings, ...historyKeymap, ...standardKeymap])];

function editing(command: Command): Command {
  return (view) => {
    if (view.state.readOnly) return false;
    returnToCursor(view);
    return command(view);
  };
}
