import { history } from "@codemirror/commands";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { dropCursor, EditorView, placeholder } from "@codemirror/view";
import { cards, setCards } from "./cards";
import { completion } from "./completion";
import { type Editor, type Host, hostFacet } from "./contract";
import { firstFolds, folding } from "./folding";
import { keys } from "./keys";
import { land } from "./landing";
import { links, setMissingLinks } from "./links";
import { outline } from "./outline";
import { richPaste } from "./paste";
import { preview } from "./preview";
import { print, printing } from "./print";
import { searchPanel } from "./search";
import { reportSelection } from "./selection";
import { sharing, stopSharing } from "./sharing";
import { syntax } from "./syntax";
import { tables } from "./tables";
import { changesBetween, takeOutsideChanges, wholeText, withLineFeeds } from "./text";
import { toolbar } from "./toolbar";
import { attach, pickFiles, uploads } from "./uploads";
import { words } from "./words";

export function mount(parent: HTMLElement, host: Host): Editor {
  const access = new Compartment();
  const view = new EditorView({
    parent,
    doc: host.text,
    extensions: [
      hostFacet.of(host),
      access.of(accessFor(false)),
      wholeText,
      sharing,
      reportSelection,
      field,
      history(),
      syntax,
      links,
      cards,
      folding,
      preview,
      tables,
      completion,
      keys,
      searchPanel,
      uploads,
      richPaste,
      outline,
      toolbar,
      printing,
    ],
  });
  view.dispatch({ effects: firstFolds(view.state.doc, view.state.field(wholeText)) });
  land(view);
  return {
    setText(text) {
      stopSharing(view);
      takeOutsideChanges(view, changesBetween(view.state.field(wholeText), withLineFeeds(text)));
    },
    setCards: (linked) => view.dispatch({ effects: setCards.of(linked) }),
    print: () => void print(view),
    setReadOnly: (readOnly) => view.dispatch({ effects: access.reconfigure(accessFor(readOnly)) }),
    setMissingLinks: (targets) => view.dispatch({ effects: setMissingLinks.of(targets) }),
    focus: (anchor, head) => focus(view, anchor, head),
    attach: (files) => attach(view, [...files]),
    pickFiles: () => pickFiles(view),
    destroy: () => view.destroy(),
  };
}

const field = [
  EditorView.cspNonce.of(document.querySelector<HTMLElement>("script[nonce]")?.nonce ?? ""),
  EditorView.lineWrapping,
  dropCursor(),
  EditorView.contentAttributes.of({
    "aria-label": words.text,
    spellcheck: "true",
    autocorrect: "on",
    autocapitalize: "sentences",
    // Text that cannot be edited can still be reached and searched by keyboard.
    tabindex: "0",
  }),
];

function accessFor(readOnly: boolean): Extension {
  return readOnly ? [EditorState.readOnly.of(true), EditorView.editable.of(false)] : placeholder(words.placeholder);
}

function focus(view: EditorView, anchor?: number, head?: number): void {
  view.focus();
  if (anchor === undefined) return;
  const within = (offset: number) => Math.max(0, Math.min(offset, view.state.doc.length));
  view.dispatch({ selection: { anchor: within(anchor), head: within(head ?? anchor) }, scrollIntoView: true });
}
