// A formula stays one if the page gave its TeX. Otherwise it is spelled out, as code.

import { all, create, verbatim } from "./nodes";

/** Wikipedia, KaTeX and MathJax wrap a formula together with a drawing of it. */
const WRAPPERS = ".mwe-math-element, .katex, mjx-container";

export function rewriteMath(body: HTMLElement): void {
  for (const math of all<Element>(body, "math")) {
    const tex = math.querySelector("annotation[encoding*=tex i]")?.textContent ?? math.getAttribute("alttext");
    const formula = (tex ?? linear(math)).trim().replace(/^\{\\displaystyle ([^]*)\}$/, "$1");
    const isBlock = math.getAttribute("display") === "block";
    if (tex) {
      const markdown =
        isBlock && !math.closest("td, th") ? `$$\n${formula.trim()}\n$$` : `$${formula.trim().replace(/\s+/g, " ")}$`;
      (math.closest(WRAPPERS) ?? math).replaceWith(verbatim(body, markdown, markdown.includes("\n") ? "div" : "span"));
      continue;
    }
    const code = create(body, isBlock ? "pre" : "code", formula.trim());
    code.className = "language-math";
    (math.closest(WRAPPERS) ?? math).replaceWith(code);
  }
}

function linear(element: Element): string {
  if (element.localName.startsWith("annotation")) return "";
  if (element.childElementCount === 0) return element.textContent.trim();
  const parts = Array.from(element.children, linear);
  const [first, second, third] = parts.map((part) => (/^([\d.]+|.)$/u.test(part) ? part : `(${part})`));
  switch (element.localName) {
    case "mfrac":
      return `(${first}/${second})`;
    case "msup":
    case "mover":
      return `${first}^${second}`;
    case "msub":
    case "munder":
      return `${first}_${second}`;
    case "msubsup":
    case "munderover":
      return `${first}_${second}^${third}`;
    case "msqrt":
      return `√(${parts.join("")})`;
    case "mroot":
      return `${first}^(1/${second})`;
    case "mfenced":
      return `(${parts.join(", ")})`;
    case "mtable":
      return parts.join("; ");
    case "mtr":
      return parts.join(", ");
    default:
      return parts.filter(Boolean).join(" ");
  }
}
