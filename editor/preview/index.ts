// Draws Markdown as it will read. Only what is on screen is looked at, so a keystroke costs the same in any note.

import { syntaxTree } from "@codemirror/language";
import { type DecorationSet, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { IterMode } from "@lezer/common";
import { drawBlock } from "./blocks";
import { figures } from "./figures";
import { drawInline } from "./inline";
import { Lines } from "./lines";
import { revealing } from "./reveal";
import { isStale, Sketch } from "./sketch";

const visibleText = ViewPlugin.fromClass(
  class {
    decorations: DecorationSet;

    constructor(view: EditorView) {
      this.decorations = draw(view);
    }

    update(update: ViewUpdate) {
      if (update.viewportChanged || isStale(update.startState, update.state)) this.decorations = draw(update.view);
    }
  },
  { decorations: (plugin) => plugin.decorations },
);

export const preview = [revealing, visibleText, figures];

function draw({ state, visibleRanges }: EditorView): DecorationSet {
  const sketch = new Sketch(state);
  for (const range of visibleRanges) {
    const lines = new Lines(sketch, range);
    syntaxTree(state).iterate({
      ...range,
      mode: IterMode.IgnoreMounts,
      enter({ node }) {
        drawBlock(sketch, lines, node);
        drawInline(sketch, node);
      },
    });
    lines.draw();
  }
  return sketch.finish();
}
