import { closeSearchPanel, findNext, findPrevious, openSearchPanel, search } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { words } from "./words";

const scope = "editor search-panel";

export const searchPanel = [
  search({ top: true, scrollToMatch: (match) => EditorView.scrollIntoView(match, { yMargin: 80 }) }),
  EditorState.phrases.of(words.phrases),
  keymap.of([
    { key: "Mod-f", run: openSearchPanel, scope },
    { key: "Mod-g", run: findNext, shift: findPrevious, scope },
    { key: "F3", run: findNext, shift: findPrevious, scope },
    { key: "Escape", run: closeSearchPanel, scope },
  ]),
];
