import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { hostFacet } from "../contract";
import { CODE, enclosing } from "../tree";

/** Offers the members after an `@` that starts a word. */
export function mentionCompletions(context: CompletionContext): CompletionResult | null {
  const typed = context.matchBefore(/(?<![\p{L}\p{N}])@[\p{L}\p{N}]*/u);
  if (!typed || enclosing(context.state, typed.from, CODE)) return null;
  const members = context.state.facet(hostFacet).members();
  const options = members.map(({ name, email }) => {
    const isShared = members.filter((other) => other.name === name).length > 1;
    return { label: name, detail: isShared ? email : "", type: "person", apply: `${isShared ? email : name} ` };
  });
  return { from: typed.from + 1, options };
}
