// Finishes Markdown that the server has rendered: formulas, diagrams and the colours of code.

import { highlightCode } from "@lezer/highlight";
import { element } from "../dom";
import { codeColours, codeLanguage } from "../syntax/code";
import { drawDiagram, drawFormula } from "./figures";

const LONGEST_COLOURED = 50_000;

export async function finish(root: ParentNode): Promise<void> {
  const work = [...root.querySelectorAll<HTMLElement>(".prose :is([data-math-style], code[class])")].map((part) => {
    const [source, style, language] = [
      part.textContent,
      part.dataset.mathStyle,
      part.className.slice("language-".length),
    ];
    part.removeAttribute(style ? "data-math-style" : "class");
    if (style) return drawFormula(part, source, style === "display");
    if (language !== "mermaid") return colour(part, source, language);
    const figure = element("div", { class: "diagram" });
    part.parentElement?.replaceWith(figure);
    return drawDiagram(figure, source.trim());
  });
  await Promise.allSettled(work);
}

async function colour(code: HTMLElement, source: string, name: string): Promise<void> {
  const support = source.length < LONGEST_COLOURED ? await codeLanguage(name)?.load() : undefined;
  if (!support) return;
  code.replaceChildren();
  const add = (text: string, classes: string) =>
    code.append(classes ? element("span", { class: classes }, text) : text);
  highlightCode(source, support.language.parser.parse(source), codeColours, add, () => code.append("\n"));
}
