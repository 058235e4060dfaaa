import { type EditorView, WidgetType } from "@codemirror/view";
import { tick } from "../commands/tasks";
import { element } from "../dom";
import { words } from "../words";

/** An item's number, or its bullet if there is none. */
export class Marker extends WidgetType {
  constructor(private readonly number: string) {
    super();
  }

  eq(other: Marker): boolean {
    return this.number === other.number;
  }

  toDOM(): HTMLElement {
    return element("span", { class: this.number ? "md-marker" : "md-marker md-bullet" }, this.number);
  }

  ignoreEvent(): boolean {
    return false;
  }
}

/** Words that are not in the text. */
export class Label extends WidgetType {
  constructor(
    private readonly kind: string,
    private readonly text: string,
  ) {
    super();
  }

  eq(other: Label): boolean {
    return this.kind === other.kind && this.text === other.text;
  }

  toDOM(): HTMLElement {
    return element("span", { class: this.kind }, this.text);
  }

  ignoreEvent(): boolean {
    return false;
  }
}

export class Checkbox extends WidgetType {
  constructor(
    private readonly ticked: boolean,
    private readonly label: string,
    private readonly disabled: boolean,
  ) {
    super();
  }

  eq(other: Checkbox): boolean {
    return this.ticked === other.ticked && this.label === other.label && this.disabled === other.disabled;
  }

  toDOM(view: EditorView): HTMLElement {
    // Tab must leave the editor rather than visit every box. The keyboard ticks with Mod-Enter.
    const input = element("input", { type: "checkbox", tabindex: "-1" });
    const dom = element("label", { class: "md-marker md-checkbox" }, input);
    // Ticking leaves the cursor alone, and opens no keyboard on a phone.
    dom.addEventListener("mousedown", (event) => event.preventDefault());
    input.addEventListener("change", () => tick(view, view.posAtDOM(dom)));
    this.updateDOM(dom);
    return dom;
  }

  updateDOM(dom: HTMLElement): boolean {
    const input = dom.querySelector("input");
    if (!input) return false;
    input.checked = this.ticked;
    input.disabled = this.disabled;
    input.setAttribute("aria-label", this.label.trim() || words.task);
    return true;
  }
}

export class Picture extends WidgetType {
  constructor(
    private readonly address: string,
    private readonly description: string,
  ) {
    super();
  }

  eq(other: Picture): boolean {
    return this.address === other.address && this.description === other.description;
  }

  toDOM(view: EditorView): HTMLElement {
    const [, alt = "", width] = /^(?:(.*)\|)?(\d{1,4})(?:x\d+)?$/.exec(this.description) ?? ["", this.description];
    const image = element("img", { src: this.address, alt, draggable: "false", ...(width && { width }) });
    image.addEventListener("load", () => view.requestMeasure());
    // The wrapper lets Ctrl-click or Cmd-click open the picture at its full size.
    return element("span", { class: "md-link md-picture", "data-address": this.address }, image);
  }

  ignoreEvent(): boolean {
    return false;
  }
}
