// Text copied from a page or a document arrives as Markdown. Pasting with Shift gives the plain text.

import { EditorView } from "@codemirror/view";
import Turndown from "turndown";
import { CODE, enclosing } from "./tree";

/** Code editors and terminals copy HTML too, with none of these in it. */
const STRUCTURE = "a[href], h1, h2, h3, h4, h5, h6, li, table, blockquote, strong, em";
const LONGEST_HTML = 2_000_000;

const converter = new Turndown({
  headingStyle: "atx",
  codeBlockStyle: "fenced",
  bulletListMarker: "-",
  emDelimiter: "*",
  hr: "---",
})
  .remove(["style", "script", "title"])
  .addRule("checkbox", {
    filter: (node) => node.matches("li input[type=checkbox]"),
    replacement: (_, node) => (node.hasAttribute("checked") ? "[x] " : "[ ] "),
  })
  // Google Docs wraps all that is copied in one.
  .addRule("false bold", {
    filter: (node) => node.matches("b") && node.style.fontWeight === "normal",
    replacement: (content) => content,
  })
  .addRule("inline picture", {
    filter: (node) => node.matches("img[src^='data:']"),
    replacement: (_, node) => node.getAttribute("alt") ?? "",
  })
  .addRule("table", { filter: "table", replacement: (_, node) => table(node as HTMLTableElement) });

function table({ rows }: HTMLTableElement): string {
  const text = (cell: HTMLElement) =>
    converter
      .turndown(cell)
      .replace(/\s*\n\s*/g, " ")
      .replaceAll("|", "\\|");
  const cells = [...rows].map((row) => [...row.cells].map(text));
  const width = Math.max(0, ...cells.map((row) => row.length));
  if (width < 2) return `\n\n${cells.flat().join("\n")}\n\n`;
  const line = (row: string[]) => `| ${Array.from({ length: width }, (_, index) => row[index] ?? "").join(" | ")} |`;
  const [header, ...body] = cells.map(line);
  return `\n\n${[header, line(Array<string>(width).fill("---")), ...body].join("\n")}\n\n`;
}

export const richPaste = EditorView.domEventHandlers({
  paste({ clipboardData: data }, view) {
    const { state } = view;
    const html = data?.getData("text/html");
    if (!html || html.length > LONGEST_HTML || state.readOnly) return false;
    if (enclosing(state, state.selection.main.head, [...CODE, "Table"])) return false;
    // A parsed document is inert: it loads and runs nothing.
    const { body } = new DOMParser().parseFromString(html, "text/html");
    const markdown =
      body.querySelector(STRUCTURE) && converter.turndown(body).replace(/^( *)(-|\d+\.) {2,}/gm, "$1$2 ");
    if (!markdown) return false;
    view.dispatch(state.replaceSelection(markdown), { userEvent: "input.paste", scrollIntoView: true });
    return true;
  },
});
