// Every program has its own way to write a list. Afterwards lists nest inside items, and an item's
// `data-label` is its number or letter, and its `data-task` its box.

import { all, create, rename, textNodes } from "./nodes";

const BOXES = "input[type=checkbox], input[type=radio], .checkbox-on, .checkbox-off, [role=checkbox]:empty";
const NUMERALS = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const TYPES: Record<string, string | undefined> = {
  a: "lower-alpha",
  A: "upper-alpha",
  i: "lower-roman",
  I: "upper-roman",
};

export function rewriteLists(body: HTMLElement): void {
  for (const list of all<HTMLOListElement>(body, "ol")) label(list);
  gatherWordItems(body);
  // Google Docs puts an inner list beside its item.
  for (const inner of all(body, ":is(ul, ol) > :is(ul, ol)")) {
    if (inner.previousElementSibling?.matches("li")) inner.previousElementSibling.append(inner);
  }
  nestByLevel(body);
  for (const item of all(body, "li")) findTask(item);
  for (const box of all(body, BOXES)) box.replaceWith(isTicked(box) ? "☑ " : "☐ ");
}

function label(list: HTMLOListElement): void {
  const items = [...list.children].filter((child) => child instanceof HTMLLIElement);
  let number = list.reversed && !list.hasAttribute("start") ? items.length : list.start;
  for (const item of items) {
    if (item.hasAttribute("value")) number = item.value;
    item.dataset.label = `${spell(number, item.style.listStyleType || TYPES[list.type] || list.style.listStyleType)}.`;
    number += list.reversed ? -1 : 1;
  }
}

function spell(number: number, type: string): string {
  if (number < 1 || number > 3999 || !/alpha|latin|roman/.test(type)) return String(number);
  const text = type.endsWith("roman") ? roman(number) : letters(number);
  return type.startsWith("upper") ? text.toUpperCase() : text;
}

function roman(number: number): string {
  const [numeral, value] = NUMERALS.find(([, value]) => value <= number) ?? [];
  return value ? numeral + roman(number - value) : "";
}

function letters(number: number): string {
  return number < 1 ? "" : letters(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26));
}

/** Word writes an item as a paragraph with a level, and its marker as text. */
function gatherWordItems(body: HTMLElement): void {
  let open: { level: number; list: HTMLElement }[] = [];
  for (const paragraph of all(body, "p[style*=mso-list]")) {
    const level = Number(/mso-list:\s*\w+\s+level(\d+)/.exec(paragraph.getAttribute("style") ?? "")?.[1]);
    if (!level) continue;
    const marker = all(paragraph, "[style*=mso-list]").find((each) => /ignore/i.test(each.getAttribute("style") ?? ""));
    const text = marker?.textContent.trim() ?? "";
    marker?.remove();
    // Bullets are single characters of a symbol font, such as "o" or "§".
    const tag = /\d|\p{L}[.)]/u.test(text) ? "ol" : "ul";
    if (paragraph.previousElementSibling !== open.at(0)?.list) open = [];
    open = open.filter((each) => each.level < level || (each.level === level && each.list.matches(tag)));
    if (open.at(-1)?.level !== level) {
      const list = create(body, tag);
      if (open.length > 0) open.at(-1)?.list.lastElementChild?.append(list);
      else paragraph.before(list);
      open.push({ level, list });
    }
    const item = rename(paragraph, "li");
    if (tag === "ol") item.dataset.label = text;
    open.at(-1)?.list.append(item);
  }
}

/** Word on the web gives each item a list and a wrapper of its own, and only names its level. */
function nestByLevel(body: HTMLElement): void {
  for (const list of all(body, "div > :is(ul, ol):only-child")) {
    const wrapper = list.parentElement;
    if (wrapper?.textContent.trim() === list.textContent.trim() && !wrapper.style.cssText.includes("line-through")) {
      wrapper.replaceWith(list);
    }
  }
  const latest: HTMLElement[] = [];
  for (const item of all(body, "li[data-aria-level]")) {
    const level = Number(item.dataset.ariaLevel);
    const [list, outer] = [item.parentElement, latest[level - 1] as HTMLElement | undefined];
    if (list && outer && !list.closest("li") && !list.contains(outer)) outer.append(list);
    latest[level] = item;
  }
}

function findTask(item: HTMLElement): void {
  const mark = (ticked: boolean) => (item.dataset.task = ticked ? "[x]" : "[ ]");
  const words = textNodes(item).find(({ data }) => data.trim());
  const leads = (element: Element | null): element is Element =>
    element?.closest("li") === item &&
    (!words || (element.compareDocumentPosition(words) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0);
  const box = item.querySelector(BOXES);
  const typed = /^\s*\[([ x])\]\s/i.exec(words?.data ?? "");
  if (item.hasAttribute("aria-checked")) {
    // Google Docs draws the box as a picture.
    mark(isTicked(item));
    const picture = item.querySelector("img");
    if (leads(picture)) picture.remove();
  } else if (leads(box)) {
    mark(isTicked(box));
    box.remove();
  } else if (typed && words?.parentElement?.closest("li, code, pre") === item) {
    // Notion writes the box as text.
    mark(typed[1] !== " ");
    words.deleteData(0, typed[0].length);
  }
}

function isTicked(box: Element): boolean {
  return box.matches("[checked], [aria-checked=true], .checkbox-on");
}
