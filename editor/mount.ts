import { history } from "@codemirror/commands";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { dropCursor, EditorView, placeholder } from "@codemirror/view";
import { completion } from "./completion";
import { type Editor, type Host, hostFacet } from "./contract";
import { keys } from "./keys";
import { links, setMissingLinks } from "./links";
import { richPaste } from "./paste";
import { preview } from "./preview";
import { searchPanel } from "./search";
import { reportSelection } from "./selection";
import { syntax } from "./syntax";
import { reportChanges, takeOutsideText } from "./text";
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
      reportChanges,
      reportSelection,
      field,
      history(),
      syntax,
      links,
      preview,
      completion,
      keys,
      searchPanel,
      uploads,
      richPaste,
    ],
  });
  return {
    setText: (text) => takeOutsideText(view, text),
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
