import { all, BLOCKS, isInCell, textNodes, verbatim } from "./nodes";

const MONOSPACE = /^[^,]*(\bmono\b|courier|consolas|menlo|monaco)|\bmonospace\b/i;
const LANGUAGE = /(?:^|\s)(?:language|lang|highlight-source|mw-highlight-lang)-([\w+#]+)/;

/** Nothing if the element names no font. */
export function isMonospace({ style }: HTMLElement): boolean | undefined {
  return style.fontFamily ? MONOSPACE.test(style.fontFamily) : undefined;
}

/** Code editors and terminals copy HTML too, whose bold and italics are only the colours of a theme. */
export function isFromEditor(body: HTMLElement): boolean {
  if (body.querySelector(":not(div, p, span, br, meta, font, b, i), [style*=line-through], [style*=vertical-align]")) {
    return false;
  }
  return textNodes(body).every(({ data, parentElement }) => {
    const styled = parentElement?.closest<HTMLElement>("[style*=font-family]");
    return !data.trim() || (styled && isMonospace(styled));
  });
}

/** Code blocks. Code inside a line is part of `inline.ts`. */
export function rewriteCode(root: HTMLElement): void {
  const isBlock = (element: HTMLElement) =>
    element.localName === "pre" ||
    (element.style.whiteSpace.startsWith("pre") &&
      (element.localName === "code"
        ? /\n./.test(textOf(element))
        : element.style.whiteSpace === "pre" && isMonospace(element)));
  for (const block of all(root, "pre, code[style], div[style]")) {
    if (!root.contains(block) || !isBlock(block)) continue;
    const code = textOf(block);
    // A few words copied out of a block still come wrapped in it.
    if (!code.trim().includes("\n") && root.textContent.trim() === code.trim()) {
      block.replaceWith(
        verbatim(root, codeSpan(code.replaceAll("\n", ""), isInCell(block))),
        ...all(block, "[data-picture]"),
      );
      continue;
    }
    const classes = [block.querySelector("code"), block, block.parentElement].map((each) => each?.className).join(" ");
    const markdown = isInCell(block)
      ? code
          .split("\n")
          .map((line) => codeSpan(line, true))
          .join("\n")
      : fenced(code, LANGUAGE.exec(classes)?.[1] ?? "");
    const written = verbatim(root, code.trim() ? markdown : "", "div");
    block.replaceWith(written, ...all(block, "[data-picture]"));
  }
}

/** Lines may be ended by line feeds, breaks or elements of their own. */
function textOf(block: Element): string {
  let text = "";
  const endLine = () => (text += text === "" || text.endsWith("\n") ? "" : "\n");
  const visit = (node: Node) => {
    if (node instanceof Text) text += node.data;
    if (!(node instanceof Element) || node.matches("[data-picture]")) return;
    if (node.matches("br")) text += "\n";
    if (node.matches(BLOCKS)) endLine();
    node.childNodes.forEach(visit);
    if (node.matches(BLOCKS)) endLine();
  };
  visit(block);
  return text;
}

export function fenced(code: string, language: string): string {
  const fence = backticks(code, 3);
  return `${fence}${language}\n${plainSpaces(code).replace(/\n$/, "")}\n${fence}`;
}

export function codeSpan(code: string, inCell: boolean): string {
  if (!code) return "";
  // Parsers disagree on whether a bar after a backslash ends a cell, so it goes between two spans.
  const parts = inCell ? code.split(/(?<=\\)\|/) : [code];
  if (parts.length > 1) return parts.map((part) => codeSpan(part, false)).join("|");
  const text = plainSpaces(code);
  // Markdown takes one space from each end when both have one.
  const padding = /^`|`$/.test(text) || (text.startsWith(" ") && text.endsWith(" ") && text.trim()) ? " " : "";
  const mark = backticks(text, 1);
  return mark + padding + text + padding + mark;
}

/** Browsers and editors copy a space as a non-breaking one, so that it does not collapse. */
function plainSpaces(code: string): string {
  return code.replaceAll("\u00a0", " ").replace(/\r\n?/g, "\n");
}

function backticks(code: string, least: number): string {
  return "`".repeat([...code.matchAll(/`+/g)].reduce((most, [run]) => Math.max(most, run.length + 1), least));
}
