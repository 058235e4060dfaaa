// Tells the app what is selected, for the assistant's chip.

import { ViewPlugin } from "@codemirror/view";
import { hostFacet } from "./contract";

/** In UTF-16 units: always more characters than the assistant is given, so that it can tell when there are more. */
const LONGEST = 16_004;

export const reportSelection = ViewPlugin.define((view) => {
  const host = view.state.facet(hostFacet);
  let reported = "";
  const report = (text: string): void => {
    if (text !== reported) host.selected((reported = text));
  };
  return {
    update({ state, selectionSet, docChanged }): void {
      if (!selectionSet && !docChanged) return;
      const { from, to } = state.selection.main;
      const beginning = state.sliceDoc(from, Math.min(to, from + LONGEST));
      report(beginning.replace(/[\ud800-\udbff]$/, "").trim());
    },
    destroy: () => report(""),
  };
});
