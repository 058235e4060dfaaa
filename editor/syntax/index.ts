import { markdown, markdownLanguage, pasteURLAsLink } from "@codemirror/lang-markdown";
import { forceParsing, Language, syntaxHighlighting } from "@codemirror/language";
import { Compartment } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { GFM } from "@lezer/markdown";
import { dispatchInPlace } from "../scroll";
import { codeColours, codeLanguage } from "./code";
import { extras } from "./extras";
import { noteLinks } from "./note-links";
import { isWellInside, region, regionAround, setRegion } from "./region";
import { RegionParser } from "./region-parser";

const parser = new RegionParser(
  markdown({ extensions: [GFM, noteLinks, extras], codeLanguages: codeLanguage }).language.parser,
);
const language = new Compartment();

const followViewport = EditorView.updateListener.of(({ view, changes, startState, transactions }) => {
  const { viewport, state } = view;
  const { from } = startState.field(region);
  // A change above the region may have opened or closed a fence around it.
  const undermined = from > 0 && changes.touchesRange(0, from);
  if (!undermined && isWellInside(state.doc, state.field(region), viewport)) return;
  const effects = [setRegion.of(regionAround(state.doc, viewport)), language.reconfigure(freshLanguage())];
  // Figures change height as they enter and leave the region, which must not jolt someone who is scrolling.
  if (transactions.length === 0) dispatchInPlace(view, { effects });
  else view.dispatch({ effects });
});

export const syntax = [
  region,
  language.of(freshLanguage()),
  followViewport,
  syntaxHighlighting(codeColours),
  pasteURLAsLink,
];

/** For printing, and for afterwards. */
export function parseWhole(view: EditorView, isWhole: boolean): void {
  const { doc } = view.state;
  const span = isWhole ? { from: 0, to: doc.length } : regionAround(doc, view.state.selection.main);
  view.dispatch({ effects: [setRegion.of(span), language.reconfigure(freshLanguage())] });
  if (isWhole) forceParsing(view, doc.length, 10_000);
}

/** Commands read the syntax at the cursor, which is unknown once the cursor has been scrolled far out of view. */
export function returnToCursor(view: EditorView): void {
  const { head } = view.state.selection.main;
  const { from, to } = view.state.field(region);
  if (head < from || head > to) view.dispatch({ effects: EditorView.scrollIntoView(head, { y: "center" }) });
}

/** Given a language that it has not seen, CodeMirror forgets its tree and parses again. */
function freshLanguage(): Language {
  return new Language(markdownLanguage.data, parser, [], "markdown");
}
