// Where links lead, and following them.

import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { type Command, EditorView } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { closest } from "./dom";
import { goTo, openNote } from "./landing";
import { wholeText } from "./text";
import { enclosing, textOf } from "./tree";

export type Destination = { note: string; address?: undefined } | { address: string; note?: undefined };

export const setMissingLinks = StateEffect.define<string[]>();

/** In lower case. */
export const missingLinks = StateField.define<ReadonlySet<string>>({
  create: () => new Set(),
  update(targets, { effects }) {
    const given = effects.findLast((effect) => effect.is(setMissingLinks));
    return given ? new Set(given.value.map((target) => target.toLowerCase())) : targets;
  },
});

export const links = [
  missingLinks,
  EditorView.domEventHandlers({
    // Moving the cursor into the link would turn it back into source before the click ends.
    mousedown: (event, view) => clicked(event) !== undefined || followFootnote(view, event),
    click: (event, view) => follow(view, clicked(event)),
  }),
];

export const followLinkAtCursor: Command = (view) => {
  const { state } = view;
  const { head } = state.selection.main;
  const link = enclosing(state, head, ["NoteLink", "Link", "Image", "Autolink"]) ?? enclosing(state, head, ["URL"]);
  return follow(view, link && destinationOf(state, link));
};

/** Nothing for an address that is not safe to open. */
export function destinationOf(state: EditorState, link: SyntaxNode): Destination | undefined {
  const target = link.getChild("NoteTarget");
  // Inside a table, the bar before a label is escaped.
  if (target) return { note: textOf(state, target).replace(/\\$/, "").trim() };
  const address = addressOf(state, link);
  if (/^note:./.test(address)) return { note: address.slice("note:".length) };
  if (/^(https?:\/\/|mailto:)/i.test(address) || isOwnFile(address)) return { address };
  if (/^www\./i.test(address)) return { address: `https://${address}` };
  if (/^[\w.+-]+@[\w.-]+$/.test(address)) return { address: `mailto:${address}` };
}

export function addressOf(state: EditorState, link: SyntaxNode): string {
  // A link's label may hold an address too, so the real one is the last.
  const address = link.name === "URL" ? link : link.getChildren("URL").at(-1);
  return address ? textOf(state, address).replace(/^<(.*)>$/, "$1") : "";
}

/** The address is resolved as well, because `/files/../` leads elsewhere. */
export function isOwnFile(address: string): boolean {
  return address.startsWith("/files/") && new URL(address, location.href).pathname.startsWith("/files/");
}

/** From its mark to its text, or back. */
function followFootnote(view: EditorView, event: MouseEvent): boolean {
  const label = closest(event, "[data-footnote]");
  if (!label || event.button !== 0) return false;
  const [text, mark] = [view.state.field(wholeText), `[^${label.textContent}]`];
  const at = label.dataset.footnote === "mark" ? text.indexOf(`\n${mark}:`) + 1 : text.indexOf(mark);
  if (at > 0) goTo(view, at);
  return at > 0;
}

/** A plain click follows a drawn link. One whose source is showing needs Ctrl or Cmd. */
function clicked(event: MouseEvent): Destination | undefined {
  if (event.button !== 0 || event.shiftKey) return;
  const { note, address } = closest(event, event.ctrlKey || event.metaKey ? ".md-link" : "[role=link]")?.dataset ?? {};
  if (note) return { note };
  if (address) return { address };
}

function follow(view: EditorView, destination?: Destination): boolean {
  if (!destination) return false;
  if (destination.note === undefined) window.open(destination.address, "_blank", "noopener,noreferrer");
  else openNote(view, destination.note);
  return true;
}
