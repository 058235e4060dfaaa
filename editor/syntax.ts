import { markdown, markdownLanguage } from "@codemirror/lang-markdown";
import { LanguageDescription, languageDataProp, syntaxHighlighting } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { tagHighlighter, tags } from "@lezer/highlight";
import { GFM, type MarkdownConfig } from "@lezer/markdown";

const NOTE_LINK = /^\[\[([^[\]|\n]+)(\|[^[\]\n]*)?\]\]/;

/** `[[target]]` and `[[target|label]]`. */
const noteLinks: MarkdownConfig = {
  defineNodes: ["NoteLink", "NoteTarget"],
  parseInline: [
    {
      name: "NoteLink",
      before: "Link",
      parse(context, next, at) {
        // An exclamation mark before the brackets would otherwise start an image.
        const from = next === "!".charCodeAt(0) ? at + 1 : at;
        if (context.char(from) !== "[".charCodeAt(0)) return -1;
        const match = NOTE_LINK.exec(context.slice(from, context.end));
        if (!match?.[1].trim()) return -1;
        const target = context.elt("NoteTarget", from + 2, from + 2 + match[1].length);
        return context.addElement(context.elt("NoteLink", from, from + match[0].length, [target]));
      },
    },
  ],
};

const codeColours = tagHighlighter(
  [
    { tag: [tags.keyword, tags.tagName, tags.heading], class: "code-keyword" },
    { tag: [tags.string, tags.regexp, tags.inserted], class: "code-string" },
    { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.escape], class: "code-constant" },
    { tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.macroName], class: "code-call" },
    { tag: [tags.typeName, tags.className, tags.standard(tags.variableName)], class: "code-type" },
    { tag: [tags.propertyName, tags.attributeName], class: "code-property" },
    { tag: [tags.comment, tags.meta], class: "code-comment" },
    { tag: tags.deleted, class: "code-deleted" },
  ],
  // The preview styles the Markdown itself.
  { scope: (top) => top.prop(languageDataProp) !== markdownLanguage.data },
);

export const syntax = [
  markdown({ extensions: [GFM, noteLinks], codeLanguages: codeLanguage, addKeymap: false, completeHTMLTags: false }),
  syntaxHighlighting(codeColours),
];

/** Fences name a language either in full or by its file extension, as in `python` and `py`. */
function codeLanguage(name: string): LanguageDescription | null {
  if (name === "text") return null;
  return (
    LanguageDescription.matchLanguageName(languages, name, false) ??
    LanguageDescription.matchFilename(languages, `code.${name}`)
  );
}
