import { foldedRanges, syntaxTree } from "@codemirror/language";
import type { EditorState, Range } from "@codemirror/state";
import { Decoration, type DecorationSet, type WidgetType } from "@codemirror/view";
import { linkedCards } from "../cards";
import { missingLinks } from "../links";
import type { Span } from "../tree";
import { reveal } from "./reveal";

/** Collects decorations in any order. */
export class Sketch {
  private readonly ranges: Range<Decoration>[] = [];

  constructor(
    readonly state: EditorState,
    private readonly cursor: Span | null = state.field(reveal).range ?? null,
  ) {}

  /** Whether the selection touches the span, so that its source should show. */
  isEdited({ from, to }: Span): boolean {
    return this.cursor !== null && this.cursor.from <= to && this.cursor.to >= from;
  }

  /** For a list or quote marker: it stays drawn while the text after it is edited, or a selection runs over it. */
  isEntered({ from, to }: Span): boolean {
    return this.cursor !== null && this.cursor.from >= from && this.cursor.from < to && this.cursor.to <= to;
  }

  style({ from, to }: Span, name: string, attributes?: Record<string, string>): void {
    if (from < to) this.add(Decoration.mark({ class: name, attributes }).range(from, to));
  }

  /** Markdown's punctuation is faint while it is edited and hidden otherwise. */
  punctuation(span: Span, shown: boolean): void {
    if (shown) this.style(span, "md-mark");
    else this.replace(span);
  }

  replace({ from, to }: Span, widget?: WidgetType): void {
    // Decorations that depend on the viewport may not hide a line break.
    if (from < to && to <= this.state.doc.lineAt(from).to) this.add(Decoration.replace({ widget }).range(from, to));
  }

  add(range: Range<Decoration>): void {
    this.ranges.push(range);
  }

  finish(): DecorationSet {
    return Decoration.set(this.ranges, true);
  }
}

/** Whether anything that a sketch depends on differs. */
export function isStale(before: EditorState, after: EditorState): boolean {
  return (
    before.doc !== after.doc ||
    before.readOnly !== after.readOnly ||
    before.field(reveal).range !== after.field(reveal).range ||
    before.field(missingLinks) !== after.field(missingLinks) ||
    before.field(linkedCards) !== after.field(linkedCards) ||
    foldedRanges(before) !== foldedRanges(after) ||
    syntaxTree(before) !== syntaxTree(after)
  );
}
