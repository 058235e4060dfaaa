// Obsidian's additions to Markdown: highlights, formulas and footnotes.

import type { MarkdownConfig } from "@lezer/markdown";

const HIGHLIGHT = { resolve: "Highlight", mark: "HighlightMark" };
/** A single dollar hugs its formula, and no digit follows it, so that two prices are no formula. */
const FORMULA = /^(?:\$\$(?:[^$\\]|\\[^])+\$\$|\$(?![\s$])(?:[^$\\\n]|\\.)+(?<!\s)\$(?!\d))/;
const FOOTNOTE = /^\[\^[^\]\s]+\]/;
const LOOKED_AHEAD = 10_000;

export const extras: MarkdownConfig = {
  defineNodes: ["Highlight", "HighlightMark", "Formula", "FootnoteMark", { name: "FormulaBlock", block: true }],
  parseInline: [
    {
      name: "Highlight",
      after: "Emphasis",
      parse(context, _next, at) {
        if (context.slice(at, at + 2) !== "==" || context.slice(at + 2, at + 3) === "=") return -1;
        const [opens, closes] = [context.slice(at + 2, at + 3), context.slice(at - 1, at)].map((it) => /\S/.test(it));
        return context.addDelimiter(HIGHLIGHT, at, at + 2, opens, closes);
      },
    },
    ...([["Formula", "$", FORMULA] as const, ["FootnoteMark", "[", FOOTNOTE] as const].map(
      ([name, first, pattern]) => ({
        name,
        before: "Link",
        parse(context, next, at) {
          const match = next === first.charCodeAt(0) && pattern.exec(context.slice(at, at + LOOKED_AHEAD));
          return match ? context.addElement(context.elt(name, at, at + match[0].length)) : -1;
        },
      }),
    ) satisfies MarkdownConfig["parseInline"]),
  ],
  parseBlock: [
    {
      name: "FormulaBlock",
      before: "FencedCode",
      endLeaf: (context, line) => context.depth === 1 && line.text.trim() === "$$",
      parse(context, line) {
        if (context.depth > 1 || line.text.trim() !== "$$") return false;
        const from = context.lineStart;
        let to = from + line.text.length;
        while (context.nextLine()) {
          to = context.lineStart + line.text.length;
          if (line.text.trim() !== "$$") continue;
          context.nextLine();
          break;
        }
        context.addElement(context.elt("FormulaBlock", from, to));
        return true;
      },
    },
    {
      // It would otherwise be taken for a link's address, and several would run into one paragraph.
      name: "FootnoteText",
      before: "LinkReference",
      endLeaf: (_context, line) => /^\[\^[^\]\s]+\]:/.test(line.text),
      parse(context, line) {
        if (!/^\[\^[^\]\s]+\]:/.test(line.text)) return false;
        const [from, inside] = [context.lineStart, context.parser.parseInline(line.text, context.lineStart)];
        context.addElement(context.elt("Paragraph", from, from + line.text.length, inside));
        context.nextLine();
        return true;
      },
    },
  ],
};
