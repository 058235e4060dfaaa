// Superscripts and subscripts, which Markdown lacks.

import { all, BLOCKS, textNodes } from "./nodes";

interface Script {
  characters: Map<string, string>;
  sign: string;
}

const RAISED = script("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ", "^");
const LOWERED = script("₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", "_");
/** Such as a citation or a trade mark, which mean the same on the line. */
const PLAIN = /^(\[[^\]]*\]|[*†‡®™©°′\s])*$/;

function script(characters: string, sign: string): Script {
  return { characters: new Map([...characters].map((each) => [each.normalize("NFKC"), each])), sign };
}

/** Says whether there were any. */
export function rewriteScripts(body: HTMLElement): boolean {
  const found = all(body, "sup, sub, [style*=vertical-align]").filter(scriptOf);
  // Inner ones come first.
  for (const element of found.reverse()) {
    const kind = scriptOf(element);
    const outer = element.parentElement;
    if (!kind || (outer && scriptOf(outer) === kind && outer.textContent === element.textContent)) continue;
    const before = element.previousSibling;
    if (before instanceof HTMLElement && scriptOf(before) === kind) before.append(element);
    else rewrite(element, kind);
  }
  return found.length > 0;
}

function scriptOf(element: HTMLElement): Script | undefined {
  if (element.matches(BLOCKS) || !element.textContent.trim()) return;
  const { verticalAlign } = element.style;
  if (element.localName === "sup" || verticalAlign === "super") return RAISED;
  if (element.localName === "sub" || verticalAlign === "sub") return LOWERED;
}

function rewrite(element: HTMLElement, { characters, sign }: Script): void {
  if (PLAIN.test(element.textContent)) return;
  const shifted = (character: string) => characters.get(character.replace(/[-–]/, "−"));
  const nodes = textNodes(element).filter(({ data }) => data.trim());
  if ([...element.textContent.trim()].every(shifted)) {
    for (const node of nodes) node.data = node.data.replace(/\S/g, (each) => shifted(each) ?? each);
    return;
  }
  element.prepend(`${/^\s/.test(element.textContent) ? " " : ""}${sign}(`);
  element.append(/\s$/.test(element.textContent) ? ") " : ")");
  const [first, last] = [nodes[0], nodes[nodes.length - 1]];
  first.data = first.data.trimStart();
  last.data = last.data.trimEnd();
}
