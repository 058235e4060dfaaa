import { markdownLanguage } from "@codemirror/lang-markdown";
import { LanguageDescription, languageDataProp } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { tagHighlighter, tags } from "@lezer/highlight";

/** Fences name a language either in full or by its file extension, as in `python` and `py`. */
export function codeLanguage(name: string): LanguageDescription | null {
  if (name === "text") return null;
  return (
    LanguageDescription.matchLanguageName(languages, name, false) ??
    LanguageDescription.matchFilename(languages, `code.${name}`)
  );
}

export const codeColours = tagHighlighter(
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
