import type { Line } from "@codemirror/state";
import { Decoration } from "@codemirror/view";
import type { Span } from "../tree";
import type { Sketch } from "./sketch";

interface Look {
  line: Line;
  classes: string[];
  /** How many list items and quotes hold the line. */
  items: number;
  quotes: number;
  /** How many of those items are outside the first quote, which puts its bar further in. */
  itemsBeforeQuote: number;
  /** Spaces up to this column only say what the line belongs to, and padding takes their place. */
  indent: number;
  /** The kind of the callout that it is in. */
  callout?: string;
}

/** Blocks nest, so each visible line gathers its look from all that hold it before it is drawn. */
export class Lines {
  private readonly looks = new Map<number, Look>();

  constructor(
    private readonly sketch: Sketch,
    private readonly visible: Span,
  ) {}

  of({ from, to }: Span): Look[] {
    const found: Look[] = [];
    const end = Math.min(to, this.visible.to);
    for (let at = Math.max(from, this.visible.from); at <= end;) {
      const line = this.sketch.state.doc.lineAt(at);
      const look = this.looks.get(line.from) ?? {
        line,
        classes: [],
        items: 0,
        quotes: 0,
        itemsBeforeQuote: 0,
        indent: 0,
      };
      this.looks.set(line.from, look);
      found.push(look);
      at = line.to + 1;
    }
    return found;
  }

  style(span: Span, name: string): void {
    for (const look of this.of(span)) look.classes.push(name);
  }

  draw(): void {
    for (const look of this.looks.values()) {
      const { line, classes, items, quotes, itemsBeforeQuote } = look;
      const attributes: Record<string, string> = {};
      if (items + quotes > 0) attributes.style = `--items:${items};--quotes:${quotes};--bar:${itemsBeforeQuote}`;
      if (look.callout) attributes["data-callout"] = look.callout;
      if (classes.includes("md-code-line")) attributes.spellcheck = "false";
      this.sketch.add(Decoration.line({ class: classes.join(" "), attributes }).range(line.from));
      this.hideIndent(look);
    }
  }

  private hideIndent({ line, indent }: Look): void {
    const margin = /^[\s>]*/.exec(line.text.slice(0, indent))?.[0] ?? "";
    // The space after a quote mark goes with the mark.
    for (const { 0: spaces, index } of margin.matchAll(/(?<!>)\s+/g)) {
      const span = { from: line.from + index, to: line.from + index + spaces.length };
      if (!this.sketch.isEntered(span)) this.sketch.replace(span);
    }
  }
}
