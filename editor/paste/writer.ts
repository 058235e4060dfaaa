// Writes the rewritten document as Markdown.

import Turndown from "turndown";
import { all, isInCell, verbatim } from "./nodes";

const MARKS: Record<string, string> = { strong: "**", em: "*", del: "~~" };
const PUNCTUATION = /[\p{P}\p{S}]/u;
const WORD = /[^\s\p{P}\p{S}]/u;
const WORD_JOINER = "\u2060";
/** Both parsers read a bare address as it stands, backslashes included. */
const BARE_ADDRESS = /(\bhttps?:\/\/[a-z\d-]+\.[\w/~%.?=&#:+-]*[a-z\d/])/i;

// Each item asks about its whole list, so the answers are kept.
const counting = new WeakMap<Element, boolean>();
const delimiters = new WeakMap<Element, string>();

const converter = new Turndown({
  hr: "---",
  // An empty item still takes a number.
  blankReplacement: (_, node) => {
    if (node.matches("li[data-label], li[data-task]")) return item("", node);
    return (node as HTMLElement & { isBlock: boolean }).isBlock ? "\n\n" : "";
  },
})
  .addRule("break", {
    filter: "br",
    replacement: (_, node) => (node.previousSibling?.nodeName === "BR" ? "\n\n" : "\n"),
  })
  .addRule("heading", {
    filter: ["h1", "h2", "h3", "h4", "h5", "h6"],
    replacement(content, node) {
      const text = content.trim().replace(/\n+/g, " ");
      return `\n\n${isInCell(node) ? text : `${"#".repeat(Number(node.localName[1]))} ${text}`}\n\n`;
    },
  })
  .addRule("quote in a cell", {
    filter: (node) => node.matches("blockquote") && isInCell(node),
    replacement: (content) => `\n“${content.trim()}”\n`,
  })
  .addRule("mark", { filter: ["strong", "em", "del"], replacement: marked })
  .addRule("link", { filter: "a", replacement: link })
  .addRule("list", { filter: ["ul", "ol"], replacement: list })
  // Google Docs wraps each item's text in a paragraph, which should not spread the list out.
  .addRule("item's text", {
    filter: (node) => node.matches("li > p:first-child:has(+ ul, + ol)"),
    replacement: (content) => `\n${content}\n`,
  })
  .addRule("item", { filter: "li", replacement: item })
  .addRule("verbatim", {
    filter: (node) => node.hasAttribute("data-markdown"),
    replacement: (_, node) => (node.matches("div") ? `\n\n${node.dataset.markdown}\n\n` : `${node.dataset.markdown}`),
  });
converter.escape = escape;

export function write(root: HTMLElement): string {
  for (const { previousSibling: text } of all(root, "a")) {
    // An exclamation mark would make a picture of the link after it.
    if (!(text instanceof Text && text.data.endsWith("!"))) continue;
    text.data = text.data.slice(0, -1);
    text.after(verbatim(root, "\\!"));
  }
  return converter.turndown(root);
}

export function writeCell(cell: HTMLElement): string {
  const lines = write(cell)
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  const ended = (line: string, index: number) => index === lines.length - 1 || /[.,:;!?]$/.test(line);
  return lines
    .map((line, index) => (ended(line, index) ? line : `${line};`))
    .join(" ")
    .replaceAll("|", "\\|");
}

export function escape(text: string): string {
  const inline = (part: string) =>
    part.replace(/[\\*`[\]~]|(?<![\p{L}\d])_|_(?![\p{L}\d])|<(?=\S)|&(?=#?\w+;)/gu, "\\$&");
  return text
    .split(BARE_ADDRESS)
    .map((part, index) => (index % 2 ? part : inline(part)))
    .join("")
    .replace(/^(\s*)([>=]|-(?=[\s|:-]|$)|\+(?=\s|$)|#(?=#*(\s|$)))/, "$1\\$2")
    .replace(/^(\s*\d+)([.)])(?=\s|$)/, "$1\\$2")
    .replace(/^([|:][|: ]*)-(?=[-|: ]*$)/, "$1\\-")
    .replace(/ (#+)$/, " \\$1");
}

/** Between punctuation and a letter, a mark is plain text. An invisible character parts it from the punctuation. */
function marked(content: string, node: HTMLElement): string {
  const text = node.textContent;
  const joiner = (inside: string | undefined, edge: string, outside: string) =>
    PUNCTUATION.test(inside ?? "") && edge.trim() && WORD.test(outside) ? WORD_JOINER : "";
  const characters = [...content];
  const opening = joiner(characters.at(0), text.slice(0, 1), beside(node, "previousSibling").slice(-1));
  const closing = joiner(characters.at(-1), text.slice(-1), beside(node, "nextSibling").slice(0, 1));
  const mark = MARKS[node.localName];
  return mark + opening + content + closing + mark;
}

function beside(node: Node, side: "previousSibling" | "nextSibling"): string {
  const [sibling, parent] = [node[side], node.parentElement];
  if (sibling) return /^(#text|STRONG|EM|DEL)$/.test(sibling.nodeName) ? (sibling.textContent ?? "") : "";
  return parent && parent.localName in MARKS ? beside(parent, side) : "";
}

function link(content: string, node: HTMLElement): string {
  const address = node.getAttribute("href") ?? "";
  if (!node.firstElementChild && node.textContent.trim() === address && /^https?:/.test(address)) return `<${address}>`;
  const title = node.title.replace(/\s+/g, " ").replace(/["\\]/g, "\\$&");
  return `[${content}](${address}${title && title !== node.textContent ? ` "${title}"` : ""})`;
}

/** Markdown only counts upwards in digits. Any other list gets bullets, and keeps its labels as text. */
function counts(list: Element): boolean {
  let known = counting.get(list);
  if (known === undefined) {
    const numbers = all(list, ":scope > li").map(numberOf);
    known = numbers.every((number, index) => number === numbers[0] + index);
    counting.set(list, known);
  }
  return known;
}

function numberOf(item?: HTMLElement): number {
  return Number(/^(\d{1,9})[.)]$/.exec(item?.dataset.label ?? "")?.[1]);
}

/** Two lists in a row are counted as one, unless their delimiters differ. */
function delimiter(list: Element): string {
  let known = delimiters.get(list);
  if (known === undefined) {
    const before = list.previousSibling;
    known = ".";
    if (before instanceof HTMLOListElement) {
      const continues = numberOf(all(before, ":scope > li").at(-1)) + 1 === numberOf(all(list, ":scope > li").at(0));
      known = continues === (delimiter(before) === ".") ? "." : ")";
    }
    delimiters.set(list, known);
  }
  return known;
}

function list(content: string, node: HTMLElement): string {
  // Only these may start right under a paragraph.
  const follows = node.parentElement?.matches("li") && /^\n*(-|1\.) \S/.test(content);
  return `${follows ? "\n" : "\n\n"}${content.trimStart()}\n\n`;
}

function item(content: string, node: HTMLElement): string {
  const { label = "", task } = node.dataset;
  const words = content.trim();
  if (isInCell(node)) {
    const box = task && (task === "[x]" ? "☑" : "☐");
    return `\n${[label, box].filter(Boolean).join(" ") || (node.matches("li li") ? "◦" : "•")} ${words}\n`;
  }
  const parent = node.parentElement;
  const numbered = label !== "" && parent !== null && counts(parent);
  const marker = numbered ? `${numberOf(node)}${delimiter(parent)} ` : "- ";
  const text = [task, !numbered && escape(label), words].filter(Boolean).join(" ");
  // Blocks must line up with the text, or code would gain spaces and a first inner list would slip a level.
  const exact = /^(-|\d+[.)]) /.test(text) || node.querySelector("div[data-markdown]") !== null;
  const margin = " ".repeat(exact ? marker.length : Math.max(4, marker.length));
  return `\n${marker}${text.replace(/\n(?=.)/g, `\n${margin}`)}\n`;
}
