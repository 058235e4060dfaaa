// `![[Note]]`, `![[Note#Heading]]` and `![[A saved view]]`, which the server renders.

import { type EditorView, WidgetType } from "@codemirror/view";
import { type Host, hostFacet } from "../contract";
import { closest, element } from "../dom";
import { openNote } from "../landing";
import { finish } from "../rich/prose";

/** An embed that comes into view again after this long is fetched again. */
const FRESH_FOR = 10_000;

interface Loaded {
  at: number;
  /** Nothing if the name means nothing to embed. */
  content?: HTMLElement;
  ready: Promise<void>;
}

const loaded = new WeakMap<Host, Map<string, Loaded>>();

export function loadEmbed(host: Host, name: string): Loaded {
  const all = loaded.get(host) ?? new Map<string, Loaded>();
  const known = all.get(name);
  if (known && Date.now() - known.at < FRESH_FOR) return known;
  const load = async () => {
    const html = await host.embed(name).catch(() => undefined);
    if (!html) return;
    const content = element("div", {}, element("div", { class: "prose" }));
    // The server has sanitised it.
    content.firstElementChild!.innerHTML = html;
    await finish(content);
    entry.content = content;
  };
  const entry: Loaded = { at: Date.now(), content: known?.content, ready: load() };
  loaded.set(host, all.set(name, entry));
  return entry;
}

export class Embed extends WidgetType {
  constructor(private readonly name: string) {
    super();
  }

  eq(other: Embed): boolean {
    return this.name === other.name;
  }

  toDOM(view: EditorView): HTMLElement {
    const link = element("span", { class: "md-link", role: "link" }, this.name);
    const [dom, embed] = [
      element("span", { class: "md-embed" }, link),
      loadEmbed(view.state.facet(hostFacet), this.name),
    ];
    const show = () => {
      if (embed.content) dom.replaceChildren(embed.content.cloneNode(true));
      view.requestMeasure();
    };
    show();
    void embed.ready.then(show);
    dom.addEventListener("click", (event) => {
      const anchor = closest(event, "a");
      const note = event.target === link ? this.name : /^\?note=(\w+)$/.exec(anchor?.getAttribute("href") ?? "")?.[1];
      if (note) {
        event.preventDefault();
        openNote(view, note);
      } else if (anchor?.getAttribute("href")?.includes(":")) anchor.setAttribute("target", "_blank");
      else if (!anchor && !closest(event, "summary") && !view.state.readOnly && getSelection()?.isCollapsed) {
        view.dispatch({ selection: { anchor: view.posAtDOM(dom) + "![[".length } });
        view.focus();
      }
    });
    return dom;
  }
}
