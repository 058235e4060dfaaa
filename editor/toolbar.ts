// A bar under the text with what can be done where the cursor is. On a touch screen it also formats, above the keyboard.

import { startCompletion } from "@codemirror/autocomplete";
import { redo, undo } from "@codemirror/commands";
import { type Command, EditorView, type Panel, showPanel } from "@codemirror/view";
import { makeCards, openItems } from "./cards";
import { toggleStyle } from "./commands/emphasis";
import { indentItems, outdentItems } from "./commands/lists";
import { ICONS } from "./completion/icons";
import { element, icon } from "./dom";
import { placeAt } from "./tables";
import { addColumn, addRow, alignColumn, deleteColumn, deleteRow, moveColumn, moveRow } from "./tables/structure";
import { linePrefix } from "./tree";
import { words } from "./words";

/** Without an outline, its label shows. */
type Tool = [label: string, run: Command, outline?: string];

const { tools, menu } = words;
const HEIGHT = 56;

const TABLE: Tool[] = [
  [tools.addRow, addRow, "M2 2.5h12v5H2ZM8 10v4M6 12h4"],
  [tools.addColumn, addColumn, "M2.5 2v12h5V2ZM10 8h4M12 6v4"],
  [tools.rowUp, moveRow(-1), "M8 13V3M4 7l4-4 4 4"],
  [tools.rowDown, moveRow(1), "M8 3v10M4 9l4 4 4-4"],
  [tools.columnLeft, moveColumn(-1), "M13 8H3M7 4 3 8l4 4"],
  [tools.columnRight, moveColumn(1), "M3 8h10M9 4l4 4-4 4"],
  [tools.align, alignColumn, "M2 4h12M4.5 8h7M3 12h10"],
  [tools.deleteRow, deleteRow, "M2 2.5h12v5H2Zm4.3 7.8 3.4 3.4m0-3.4-3.4 3.4"],
  [tools.deleteColumn, deleteColumn, "M2.5 2v12h5V2Zm7.8 4.3 3.4 3.4m0-3.4-3.4 3.4"],
];

const FORMATTING: Tool[] = [
  [
    tools.bold,
    toggleStyle("StrongEmphasis", "**"),
    "M4.5 3h4a2.4 2.4 0 0 1 0 4.8H9a2.6 2.6 0 0 1 0 5.2H4.5ZM4.5 7.8H9",
  ],
  [tools.italic, toggleStyle("Emphasis", "*"), "M7 3h5M4 13h5M9.5 3l-3 10"],
  [menu.heading2, toggleMarker("## "), ICONS.heading2],
  [menu.bullets, toggleMarker("- "), ICONS.bullets],
  [menu.checklist, toggleMarker("- [ ] "), ICONS.checklist],
  [tools.more, begin("/"), ICONS.newNote],
  [tools.undo, undo, "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7"],
  [tools.mention, begin("@"), ICONS.person],
  [tools.indent, indentItems, "M7 4h7M7 8h7M7 12h7M2 5.5 4.5 8 2 10.5"],
  [tools.outdent, outdentItems, "M7 4h7M7 8h7M7 12h7M4.5 5.5 2 8l2.5 2.5"],
  [tools.redo, redo, "m10.5 3 3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3"],
];

export const toolbar = [showPanel.of(panel), EditorView.scrollMargins.of(() => ({ bottom: HEIGHT }))];

export const focusToolbar: Command = (view) => {
  view.dom.querySelector<HTMLElement>(".md-tools button")?.focus();
  return true;
};

function panel(view: EditorView): Panel {
  const dom = element("div", { class: "md-tools", role: "toolbar", "aria-label": tools.title, hidden: "" });
  const [isTouch, listening] = [matchMedia("(pointer: coarse)"), new AbortController()];
  let shown = "";
  const draw = () => {
    const { state, root, contentDOM } = view;
    const isInUse = !state.readOnly && (root.activeElement === contentDOM || dom.contains(root.activeElement));
    const count = isInUse ? openItems(state).length : 0;
    const label = count === 1 ? tools.makeCard : tools.makeCards.replace("$", String(count));
    const offered: Tool[] = [
      ...(count > 0 ? [[label, makeCards] as Tool] : []),
      ...(isInUse && placeAt(state) ? TABLE : []),
      ...(isInUse && isTouch.matches ? FORMATTING : []),
    ];
    if (shown === (shown = offered.map(([label]) => label).join())) return;
    dom.replaceChildren(...offered.map((tool) => button(view, tool)));
    dom.hidden = offered.length === 0;
  };
  // A phone's keyboard covers the page, and only the visual viewport ends above it.
  const follow = () => {
    const covered = visualViewport ? innerHeight - visualViewport.offsetTop - visualViewport.height : 0;
    dom.style.setProperty("--keyboard", `${Math.max(0, covered)}px`);
  };
  for (const type of ["resize", "scroll"]) visualViewport?.addEventListener(type, follow, { signal: listening.signal });
  dom.addEventListener("mousedown", (event) => event.preventDefault());
  dom.addEventListener("focusout", () => setTimeout(draw));
  dom.addEventListener("keydown", (event) => {
    const { nextSibling, previousSibling } = event.target as HTMLElement;
    const next = { ArrowRight: nextSibling, ArrowLeft: previousSibling, Escape: view.contentDOM }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    (next as HTMLElement | null)?.focus();
  });
  return { dom, update: draw, destroy: () => listening.abort() };
}

function button(view: EditorView, [label, run, outline]: Tool): HTMLElement {
  const made = outline
    ? element("button", { class: "icon-button", title: label, "aria-label": label }, icon(outline))
    : element("button", { class: "button quiet" }, icon(ICONS.cards), label);
  made.tabIndex = -1;
  made.addEventListener("click", () => {
    view.focus();
    run(view);
  });
  return made;
}

function toggleMarker(wanted: string): Command {
  return (view) => {
    const line = view.state.doc.lineAt(view.state.selection.main.head);
    const { outer, marker } = linePrefix(line.text);
    const from = line.from + outer.length;
    const changes = view.state.changes({ from, to: from + marker.length, insert: marker === wanted ? "" : wanted });
    view.dispatch({ changes, selection: view.state.selection.map(changes, 1), userEvent: "input.format" });
    return true;
  };
}

/** Types the sign that opens a list. */
function begin(sign: string): Command {
  return (view) => {
    const { from } = view.state.selection.main;
    view.dispatch(view.state.replaceSelection(/\S/.test(view.state.sliceDoc(from - 1, from)) ? ` ${sign}` : sign));
    return startCompletion(view);
  };
}
