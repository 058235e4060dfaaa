// A list of the headings, behind a button that stays in sight.

import { type Command, type EditorView, type Panel, showPanel } from "@codemirror/view";
import { element, icon } from "./dom";
import { headingsOf } from "./headings";
import { goTo } from "./landing";
import { words } from "./words";

const [FEWEST, MOST] = [3, 1_000];
const COUNT_AFTER = 500;

export const outline = showPanel.of(panel);

export const openOutline: Command = (view) => {
  const button = view.dom.querySelector<HTMLElement>(".md-outline:not([hidden]) > button");
  button?.click();
  return button !== null;
};

function panel(view: EditorView): Panel {
  const attributes = { class: "icon-button", title: words.outline, "aria-label": words.outline };
  const button = element("button", { ...attributes, "aria-expanded": "false" }, icon("M2 4h12M5 8h9M5 12h9"));
  const list = element("nav", { "aria-label": words.outline, hidden: "" });
  const dom = element("div", { class: "md-outline" }, button, list);
  const show = (isOpen: boolean) => {
    button.ariaExpanded = String(isOpen);
    list.hidden = !isOpen;
    if (isOpen) fill(view, list);
  };
  button.addEventListener("click", () => show(Boolean(list.hidden)));
  list.addEventListener("click", () => show(false));
  dom.addEventListener("mousedown", (event) => event.target !== list && event.preventDefault());
  dom.addEventListener("focusout", ({ relatedTarget }) => dom.contains(relatedTarget as Node) || show(false));
  list.addEventListener("keydown", (event) => {
    const { nextSibling, previousSibling } = event.target as HTMLElement;
    const next = { ArrowDown: nextSibling, ArrowUp: previousSibling, Escape: view.contentDOM }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    (next as HTMLElement | null)?.focus();
  });
  const count = () => (dom.hidden = headingsOf(view.state.doc).length < FEWEST);
  let timer: number | undefined;
  count();
  return {
    dom,
    top: true,
    update({ docChanged }) {
      if (!docChanged) return;
      clearTimeout(timer);
      timer = window.setTimeout(count, COUNT_AFTER);
    },
  };
}

/** The focus goes to the section that is on screen. */
function fill(view: EditorView, list: HTMLElement): void {
  const headings = headingsOf(view.state.doc).slice(0, MOST);
  const top = Math.min(...headings.map(({ level }) => level));
  const entries = headings.map(({ level, title }, index) => {
    const entry = element("button", { style: `--level:${level - top}` }, title);
    entry.addEventListener("click", () => {
      view.focus();
      goTo(view, headingsOf(view.state.doc)[index]?.from ?? 0);
    });
    return entry;
  });
  list.replaceChildren(...entries);
  const { from } = view.lineBlockAtHeight(list.getBoundingClientRect().top - view.documentTop);
  entries[
    Math.max(
      0,
      headings.findLastIndex((heading) => heading.from <= from),
    )
  ].focus();
}
