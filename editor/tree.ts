import { syntaxTree } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import { IterMode, type SyntaxNode } from "@lezer/common";

export interface Span {
  from: number;
  to: number;
}

export const CODE_BLOCKS = ["FencedCode", "CodeBlock"];
/** What a table or a figure may be drawn in. */
export const CONTAINERS = ["Document", "BulletList", "OrderedList", "ListItem"];
export const CODE = [...CODE_BLOCKS, "InlineCode"];

/** The innermost Markdown node with one of these names that holds or touches the position. */
export function enclosing(state: EditorState, at: number, names: string[]): SyntaxNode | undefined {
  let found: SyntaxNode | undefined;
  syntaxTree(state).iterate({
    from: at,
    to: at,
    mode: IterMode.IgnoreMounts,
    enter(node) {
      if (names.includes(node.name)) found = node.node;
    },
  });
  return found;
}

export function textOf(state: EditorState, { from, to }: Span): string {
  return state.sliceDoc(from, to);
}

/** The indentation, quote marks, list marker, checkbox and heading marks that come before a line's words. */
export function linePrefix(text: string): { outer: string; marker: string } {
  const [, outer = "", marker = ""] = /^([\s>]*)((?:[-+*]|\d+[.)]) +(?:\[[ xX]\] )?|#{1,6} )?/.exec(text) ?? [];
  return { outer, marker };
}
