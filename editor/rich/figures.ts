// Draws formulas and diagrams, in the editor and in rendered Markdown alike. Each shows its source until it can be drawn.

import { element } from "../dom";
import type * as Diagrams from "../renderers/diagram";
import type * as Formulas from "../renderers/math";
import { words } from "../words";

const LONGEST_FORMULA = 10_000;
const DIAGRAMS_KEPT = 100;

let formulas: typeof Formulas | undefined;
let loadingFormulas: Promise<void> | undefined;
/** By their source. Each is a picture, or the reason why there is none. */
const diagrams = new Map<string, Promise<HTMLImageElement | string> | HTMLImageElement | string>();
let lastDiagram: Promise<unknown> = Promise.resolve();

const address = (name: string) => new URL(`../renderers/${name}`, import.meta.url).href;

export function loadFormulas(): Promise<void> {
  return (loadingFormulas ??= (async () => {
    document.head.append(element("link", { rel: "stylesheet", href: address("math.css") }));
    formulas = (await import(address("math.js")).catch(() => (loadingFormulas = undefined))) as typeof formulas;
  })());
}

/** At once, if the code is here. */
export async function drawFormula(into: HTMLElement, source: string, isBlock: boolean): Promise<void> {
  into.textContent = source;
  if (!formulas) await loadFormulas();
  try {
    if (source.length > LONGEST_FORMULA) throw new Error(words.tooLong);
    formulas?.draw(source, into, isBlock);
  } catch (error) {
    showProblem(into, source, reasonOf(error));
  }
}

/** One at a time. */
export function loadDiagram(source: string): Promise<HTMLImageElement | string> | HTMLImageElement | string {
  const load = async () => {
    const renderer = (await import(address("diagram.js")).catch(() => undefined)) as typeof Diagrams | undefined;
    if (!renderer) {
      diagrams.delete(source);
      return words.needsServer;
    }
    const picture = await renderer
      .draw(source)
      .then(async ({ address, width }) => {
        const image = element("img", {
          src: address,
          width: String(Math.ceil(width)),
          alt: `${words.diagram}: ${source}`,
        });
        await image.decode();
        return image;
      })
      .catch(reasonOf);
    diagrams.set(source, picture);
    return picture;
  };
  if (!diagrams.has(source)) {
    if (diagrams.size >= DIAGRAMS_KEPT) diagrams.delete([...diagrams.keys()][0]);
    diagrams.set(source, (lastDiagram = lastDiagram.then(load)) as ReturnType<typeof load>);
  }
  return diagrams.get(source)!;
}

/** At once, if it has been drawn before. */
export async function drawDiagram(into: HTMLElement, source: string): Promise<void> {
  into.replaceChildren(element("code", {}, source));
  const loading = loadDiagram(source);
  const picture = loading instanceof Promise ? await loading : loading;
  if (typeof picture === "string") showProblem(into, source, picture);
  else into.replaceChildren(picture.cloneNode());
}

function showProblem(into: HTMLElement, source: string, reason: string): void {
  into.replaceChildren(element("span", { class: "broken" }, element("code", {}, source), element("small", {}, reason)));
}

function reasonOf(error: unknown): string {
  const { rawMessage, message } = error as { rawMessage?: string; message?: string };
  return (rawMessage ?? message ?? String(error)).slice(0, 400);
}
