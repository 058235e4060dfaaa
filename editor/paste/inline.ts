// HTML nests styles and links freely, even around blocks, and splits one style over many elements. Markdown allows
// neither, so each block's text is cut into runs of one look, and those are wrapped afresh.

import { codeSpan, isMonospace } from "./code";
import { address } from "./media";
import { BLOCKS, create, isInCell, verbatim } from "./nodes";

interface Look {
  a?: Element;
  del?: boolean;
  strong?: boolean;
  em?: boolean;
  code?: boolean;
  keepsLines?: boolean;
}

interface Run {
  content: string | Element;
  look: Look;
}

/** The outermost first. */
const WRAPPERS = ["a", "del", "strong", "em", "code"] as const;
const HEADINGS = "h1, h2, h3, h4, h5, h6";

export function rewriteInline(block: HTMLElement, outer: Look = {}): void {
  const rewritten = block.ownerDocument.createDocumentFragment();
  const isHeading = block.closest(HEADINGS) !== null;
  let runs: Run[] = [];
  const flush = () => {
    const isBlank = runs.every(({ content }) => typeof content === "string" && !content.trim());
    if (!isBlank) wrap(block, runs, 0, rewritten);
    runs = [];
  };
  const visit = (node: Node, look: Look) => {
    if (node instanceof Text) {
      const lines = look.keepsLines ? node.data.split("\n") : [node.data.replace(/[ \t]*\n[ \t\n]*/g, " ")];
      lines.forEach((line, index) => {
        // Markdown drops the spaces that begin a line.
        const content = index > 0 ? line.replace(/^ +(?=\S)/, (spaces) => "\u00a0".repeat(spaces.length)) : line;
        if (index > 0) runs.push({ content: create(block, "br"), look: {} });
        if (content) runs.push({ content, look: isHeading ? { ...look, strong: false } : look });
      });
    }
    if (!(node instanceof Element)) return;
    const element = node as HTMLElement;
    if (element.matches(BLOCKS)) {
      flush();
      if (!element.matches("[data-markdown]")) rewriteInline(element, look);
      rewritten.append(element);
    } else if (element.matches("br, [data-markdown]")) runs.push({ content: element, look: {} });
    else {
      const inner = lookOf(element, look);
      for (const child of [...element.childNodes]) visit(child, inner);
    }
  };
  const look = lookOf(block, outer);
  for (const child of [...block.childNodes]) visit(child, look);
  flush();
  block.replaceChildren(rewritten);
  block.normalize();
}

/** A style overrules a tag: Google Docs wraps all that is copied in a `b` of normal weight. */
function lookOf(element: HTMLElement, outer: Look): Look {
  const { fontWeight, fontStyle, textDecorationLine, whiteSpace } = element.style;
  const isBold = /^bold/.test(fontWeight) || Number(fontWeight) >= 600;
  const hasWeight = /^(normal|lighter|\d+)$/.test(fontWeight);
  const isItalic = /^(italic|oblique)/.test(fontStyle);
  return {
    a: element.matches("a") && address(element.getAttribute("href")) ? element : outer.a,
    del: outer.del || element.matches("s, strike, del") || textDecorationLine.includes("line-through"),
    strong: isBold || (!hasWeight && (element.matches("b, strong, th") || outer.strong === true)),
    em: isItalic || (fontStyle !== "normal" && (element.matches("i, em, cite, var, dfn") || outer.em === true)),
    code:
      outer.code ||
      element.matches("code, kbd, samp, tt") ||
      (element.matches("span") && isMonospace(element) === true),
    keepsLines: whiteSpace ? /^(pre|break-spaces)/.test(whiteSpace) : outer.keepsLines,
  };
}

function wrap(block: Element, runs: Run[], depth: number, into: ParentNode): void {
  const tag = WRAPPERS.at(depth);
  if (!tag) return runs.forEach(({ content }) => into.append(content));
  for (let start = 0, end = 0; start < runs.length; start = end) {
    const { look } = runs[start];
    while (end < runs.length && (runs[end].look[tag] || false) === (look[tag] || false)) end++;
    const group = runs.slice(start, end);
    if (!look[tag]) wrap(block, group, depth + 1, into);
    else if (tag === "code") {
      const code = group.map(({ content }) => (typeof content === "string" ? content : "")).join("");
      into.append(verbatim(block, codeSpan(code, isInCell(block))));
    } else {
      const wrapper = create(block, tag);
      if (tag === "a") wrapper.setAttribute("href", address(look.a?.getAttribute("href")) ?? "");
      if (tag === "a") wrapper.title = look.a?.getAttribute("title") ?? "";
      wrap(block, group, depth + 1, wrapper);
      if (wrapper.textContent.trim()) into.append(wrapper);
      else into.append(wrapper.textContent);
    }
  }
}
