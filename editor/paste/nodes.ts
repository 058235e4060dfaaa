// New elements belong to the pasted document, which is inert: it loads and runs nothing.

export const BLOCKS =
  "address, article, aside, blockquote, center, dd, div, dl, dt, fieldset, figcaption, figure, footer, form, " +
  "h1, h2, h3, h4, h5, h6, header, hgroup, hr, li, main, nav, ol, p, pre, section, ul, " +
  "table, caption, thead, tbody, tfoot, tr, td, th";

export function all<Found extends Element = HTMLElement>(root: Element, selector: string): Found[] {
  return [...root.querySelectorAll<Found>(selector)];
}

export function create(beside: Element, tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = beside.ownerDocument.createElement(tag);
  made.append(...children);
  return made;
}

/** Replaces an element with one of another kind, which has its content and its style. */
export function rename(old: Element, tag: string): HTMLElement {
  const made = create(old, tag);
  made.setAttribute("style", old.getAttribute("style") ?? "");
  while (old.firstChild) made.append(old.firstChild);
  old.replaceWith(made);
  return made;
}

/** Finished Markdown, which no later step touches. The dot keeps Turndown from dropping it as blank. */
export function verbatim(beside: Element, markdown: string, tag: "span" | "div" = "span"): HTMLElement {
  const made = create(beside, tag, ".");
  made.dataset.markdown = markdown;
  return made;
}

export function textNodes(root: Element): Text[] {
  const walker = root.ownerDocument.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const found: Text[] = [];
  while (walker.nextNode()) found.push(walker.currentNode as Text);
  return found;
}

export function isInCell(element: Element): boolean {
  return element.closest("td, th") !== null;
}
