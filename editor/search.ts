import {
  closeSearchPanel,
  findNext,
  findPrevious,
  getSearchQuery,
  openSearchPanel,
  search,
  searchPanelOpen,
} from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { element } from "./dom";
import { words } from "./words";

const scope = "editor search-panel";

const MOST_COUNTED = 10_000;
const COUNT_AFTER = 80;

let timer: number | undefined;

const counting = EditorView.updateListener.of(({ view, transactions }) => {
  if (transactions.length === 0 || !searchPanelOpen(view.state)) return;
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    const field = view.dom.querySelector(".cm-search [name=search]");
    if (!field?.nextElementSibling?.matches("output")) field?.after(element("output"));
    if (field) field.nextElementSibling!.textContent = count(view.state);
  }, COUNT_AFTER);
});

function count(state: EditorState): string {
  const [query, { from }] = [getSearchQuery(state), state.selection.main];
  if (!query.valid) return "";
  let [total, current] = [0, 0];
  for (let matches = query.getCursor(state), next; total < MOST_COUNTED && !(next = matches.next()).done;) {
    total++;
    if (next.value.from === from) current = total;
  }
  return `${current || (total ? "–" : 0)}/${total}${total === MOST_COUNTED ? "+" : ""}`;
}

export const searchPanel = [
  counting,
  search({ top: true, scrollToMatch: (match) => EditorView.scrollIntoView(match, { yMargin: 80 }) }),
  EditorState.phrases.of(words.phrases),
  keymap.of([
    { key: "Mod-f", run: openSearchPanel, scope },
    { key: "Mod-g", run: findNext, shift: findPrevious, scope },
    { key: "F3", run: findNext, shift: findPrevious, scope },
    { key: "Escape", run: closeSearchPanel, scope },
  ]),
];
