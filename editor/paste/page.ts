// From the clipboard's HTML to a document that holds what the reader saw.

import { all, rename } from "./nodes";

const STYLE_SHEET = /<style\b[^>]*>([^]*?)(?:<\/style>|$)/gi;
const MEANINGFUL = ["font-weight", "font-style", "text-decoration-line", "vertical-align", "text-align", "display"];
const UNSEEN = "script, title, template, noscript, svg title, svg desc, rp, [hidden], input[type=hidden]";
/** Line numbers, and the buttons and links that pages put beside code and headings. */
const CONTROLS = ".linenos, .lineno, pre button, clipboard-copy, .mw-editsection, a.headerlink";

export function parse(html: string): HTMLElement {
  // The app's security policy refuses a style element even in an inert document.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(Array.from(html.matchAll(STYLE_SHEET), ([, css]) => css).join("\n"));
  let markup = html.replace(STYLE_SHEET, "");
  // Outside a table, the parser would drop the tags of cells and run their values together.
  if (/<t[dh][\s>]/i.test(markup) && !/<table[\s>]/i.test(markup)) markup = `<table>${markup}</table>`;
  const { body } = new DOMParser().parseFromString(markup, "text/html");
  applyStyles(body, sheet);
  return body;
}

/** Excel and Word give styles by class. Later rules win, whatever their specificity. */
function applyStyles(body: HTMLElement, sheet: CSSStyleSheet): void {
  for (const rule of [...sheet.cssRules].reverse()) {
    if (!(rule instanceof CSSStyleRule)) continue;
    const names = MEANINGFUL.filter((name) => rule.style.getPropertyValue(name));
    for (const element of names.length > 0 ? all(body, rule.selectorText) : []) {
      const missing = names.filter((name) => !element.style.getPropertyValue(name));
      const added = missing.map((name) => `${name}:${rule.style.getPropertyValue(name)};`).join("");
      // Setting a property would erase those that only Office knows.
      element.setAttribute("style", added + (element.getAttribute("style") ?? ""));
    }
  }
}

/** Drops what was not shown, and spells out what the browser drew by itself. */
export function tidy(body: HTMLElement): void {
  for (const element of all(body, `${UNSEEN}, ${CONTROLS}`)) element.remove();
  for (const element of all(body, "[style*=display]")) {
    const { display } = element.style;
    if (display === "none") element.remove();
    if (/flex|grid/.test(display) && !element.closest("pre, code")) {
      for (const child of [...element.children].slice(1)) child.before(" ");
    }
    if (display === "block" && element.matches("span")) rename(element, "div");
  }
  for (const quote of all(body, "q")) surround(quote, "“", "”");
  for (const reading of all(body, "rt")) surround(reading, "(", ")");
  for (const label of all(body, "svg text, button")) surround(label, " ", " ");
  for (const menu of all<HTMLSelectElement>(body, "select")) {
    menu.replaceWith(Array.from(menu.selectedOptions, ({ text }) => text).join(", "));
  }
  for (const field of all<HTMLInputElement>(body, "input:not([type=checkbox], [type=radio], [type=password])")) {
    field.replaceWith(` ${field.value} `);
  }
  for (const area of all(body, "textarea")) rename(area, "div").style.whiteSpace = "pre-wrap";
  for (const details of all(body, "details")) rename(details, "div");
  for (const list of all(body, "menu")) rename(list, "ul");
  for (const title of all(body, "summary, legend, dt")) rename(title, "div").style.fontWeight = "bold";
  for (const caption of all(body, "table > caption")) caption.parentElement?.before(rename(caption, "div"));
}

function surround(element: Element, opening: string, closing: string): void {
  element.prepend(opening);
  element.append(closing);
}
