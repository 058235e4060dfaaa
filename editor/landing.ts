// Takes a link to its heading, in this editor or in the next that opens.

import { EditorView } from "@codemirror/view";
import { hostFacet } from "./contract";
import { unfoldAround } from "./folding";
import { headingsOf } from "./headings";

const WANTED_FOR = 10_000;

let wanted: { heading: string; at: number } | undefined;

export function openNote(view: EditorView, target: string): void {
  const host = view.state.facet(hostFacet);
  const [, title, heading] = /^(.*)#(\S.*)$/.exec(target) ?? [];
  const isHere = heading && ["", host.title().toLowerCase()].includes(title.toLowerCase());
  // "#12 Fix the gate" may be a note's title.
  if (isHere && (goToHeading(view, heading) || !/^#\d/.test(target))) return;
  wanted = heading ? { heading, at: Date.now() } : undefined;
  host.openNote(target);
}

export function land(view: EditorView): void {
  if (wanted && Date.now() - wanted.at < WANTED_FOR) goToHeading(view, wanted.heading);
  wanted = undefined;
}

export function goTo(view: EditorView, at: number): void {
  unfoldAround(view, at);
  const anchor = view.state.doc.lineAt(at).to;
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(at, { y: "start", yMargin: 24 }) });
}

function goToHeading(view: EditorView, name: string): boolean {
  const heading = headingsOf(view.state.doc).find(({ title }) => title.toLowerCase() === name.trim().toLowerCase());
  if (heading) goTo(view, heading.from);
  return Boolean(heading);
}
