// Checklist lines that become cards, and then show how their cards stand.

import { invertedEffects } from "@codemirror/commands";
import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { type Command, EditorView } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { hostFacet, type LinkedCard } from "./contract";
import { enclosing, type Span, textOf } from "./tree";

const OPEN_ITEM = /^([\s>]*(?:[-+*]|\d+[.)]) +\[ \] +)(?!\[\[[^\]]+\]\]\s*$)\S/;
const MOST_AT_ONCE = 100;

export const setCards = StateEffect.define<LinkedCard[]>();
/** With whether the cards go. Undoing the edit that made them puts them in the trash. */
const discard = StateEffect.define<[ids: string[], areGone: boolean]>();

/** Undoing the tick of a card's line moves the card back. */
export const toggled = StateEffect.define<string>();

export const linkedCards = StateField.define<LinkedCard[]>({
  create: () => [],
  update: (before, { effects }) => effects.findLast((effect) => effect.is(setCards))?.value ?? before,
});

export const cards = [
  linkedCards,
  invertedEffects.of(({ effects }) =>
    effects.filter((it) => it.is(discard)).map(({ value }) => discard.of([value[0], !value[1]])),
  ),
  invertedEffects.of(({ effects }) => effects.filter((it) => it.is(toggled))),
  EditorView.updateListener.of(({ transactions, state }) => {
    const undone = transactions.filter((it) => it.isUserEvent("undo") || it.isUserEvent("redo"));
    for (const effect of undone.flatMap(({ effects }) => effects)) {
      if (effect.is(discard)) state.facet(hostFacet).trashCards(...effect.value);
      if (effect.is(toggled)) state.facet(hostFacet).toggleCard(effect.value);
    }
  }),
];

/** The card that a checklist item begins with a link to. */
export function cardOf(state: EditorState, task: SyntaxNode): LinkedCard | undefined {
  const [box, link] = [task.firstChild, task.getChild("NoteLink")];
  if (!box || !link?.firstChild || state.sliceDoc(box.to, link.from).trim()) return;
  const name = textOf(state, link.firstChild).trim().toLowerCase();
  return state.field(linkedCards).find(({ id, title }) => id === name || title.toLowerCase() === name);
}

/** The words of the unticked items in the selection, or else in the list at the cursor. */
export function openItems(state: EditorState): Span[] {
  const { main } = state.selection;
  const span = main.empty ? enclosing(state, main.head, ["BulletList", "OrderedList"]) : main;
  const items: Span[] = [];
  for (let at = span?.from ?? 1; span && at <= Math.min(span.to, span.from + 50_000) && items.length < MOST_AT_ONCE;) {
    const line = state.doc.lineAt(at);
    const opening = OPEN_ITEM.exec(line.text)?.[1];
    const task = opening && enclosing(state, line.to, ["Task"]);
    if (task && !cardOf(state, task)) items.push({ from: line.from + opening.length, to: line.to });
    at = line.to + 1;
  }
  return items;
}

export const makeCards: Command = (view) => {
  const items = openItems(view.state);
  const made =
    items.length > 0 ? view.state.facet(hostFacet).makeCards(items.map((item) => textOf(view.state, item))) : [];
  if (made.length === 0) return false;
  const changes = made.map(({ id, title }, at) => ({
    ...items[at],
    insert: `[[${id}|${title.replace(/[[\]|]/g, "")}]]`,
  }));
  // With the cursor on it, a link would show its source.
  const end = items.at(-1)!.to;
  const set = view.state.changes([changes, end === view.state.doc.length ? { from: end, insert: "\n" } : []]);
  const anchor = Math.min(set.mapPos(end, 1) + 1, set.newLength);
  view.dispatch({
    changes: set,
    selection: { anchor },
    effects: discard.of([made.map(({ id }) => id), false]),
    userEvent: "input.cards",
  });
  return true;
};
