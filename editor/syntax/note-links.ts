import type { MarkdownConfig } from "@lezer/markdown";

const NOTE_LINK = /^\[\[([^[\]|\n]+)(\|[^[\]\n]*)?\]\]/;

/** `[[target]]` and `[[target|label]]`. */
export const noteLinks: MarkdownConfig = {
  defineNodes: ["NoteLink", "NoteTarget"],
  parseInline: [
    {
      name: "NoteLink",
      before: "Link",
      parse(context, next, at) {
        // An exclamation mark before the brackets makes it an embed.
        const from = next === "!".charCodeAt(0) ? at + 1 : at;
        if (context.char(from) !== "[".charCodeAt(0)) return -1;
        const match = NOTE_LINK.exec(context.slice(from, context.end));
        if (!match?.[1].trim()) return -1;
        const target = context.elt("NoteTarget", from + 2, from + 2 + match[1].length);
        return context.addElement(context.elt("NoteLink", at, from + match[0].length, [target]));
      },
    },
  ],
};
