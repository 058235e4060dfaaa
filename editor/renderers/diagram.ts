// Fetched when a text first has a diagram. It is shown as a picture, in which nothing runs or loads.

import mermaid from "mermaid";

const nonce = document.querySelector<HTMLElement>("script[nonce]")?.nonce ?? "";
let count = 0;

mermaid.initialize({
  startOnLoad: false,
  // The strict level only cleans the finished picture, in a way that the content policy reports.
  securityLevel: "loose",
  theme: "neutral",
  fontFamily: "system-ui, sans-serif",
  htmlLabels: false,
  suppressErrorRendering: true,
  secure: [
    "secure",
    "securityLevel",
    "startOnLoad",
    "maxTextSize",
    "maxEdges",
    "htmlLabels",
    "suppressErrorRendering",
    "themeCSS",
    "fontFamily",
    "altFontFamily",
  ],
});

/** Rejects with the reason if the source is no diagram. */
export async function draw(source: string): Promise<{ address: string; width: number }> {
  const stage = document.body.appendChild(document.createElement("div"));
  stage.className = "diagram-stage";
  // Mermaid measures its text in the page, under a style sheet that the content policy takes only with the nonce.
  const create = document.createElement.bind(document);
  document.createElement = (tag: string, options?: ElementCreationOptions) => {
    const made = create(tag, options);
    if (tag === "style") made.setAttribute("nonce", nonce);
    return made;
  };
  try {
    const { svg } = await mermaid.render(`diagram-${count++}`, source, stage);
    const width = Number(/viewBox="\S+ \S+ (\S+)/.exec(svg)?.[1] ?? 600);
    return { address: `data:image/svg+xml,${encodeURIComponent(svg.replaceAll("&nbsp;", "\u00a0"))}`, width };
  } finally {
    Reflect.deleteProperty(document, "createElement");
    stage.remove();
  }
}
