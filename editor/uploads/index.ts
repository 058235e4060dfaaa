import { EditorView, ViewPlugin } from "@codemirror/view";
import { hostFacet } from "../contract";
import { element } from "../dom";
import { dropPlaceholder, fillPlaceholder, Placeholder, placeholders, placePlaceholder } from "./placeholders";
import { send } from "./send";

class Visit {
  everFocused = false;
  hasEnded = false;

  destroy(): void {
    this.hasEnded = true;
  }
}

const visit = ViewPlugin.fromClass(Visit, {
  eventObservers: {
    focus() {
      this.everFocused = true;
    },
  },
});

const pasteAndDrop = EditorView.domEventHandlers({
  paste({ clipboardData: data }, view) {
    // Office programs add a picture of the text that was copied, and the text is what is wanted.
    if (!data?.files.length || (data.types.includes("text/html") && data.getData("text/plain"))) return false;
    attach(view, [...data.files], view.state.selection.main.to);
    return true;
  },
  drop(event, view) {
    if (!event.dataTransfer?.files.length) return false;
    attach(view, [...event.dataTransfer.files], view.posAtCoords({ x: event.clientX, y: event.clientY }, false));
    return true;
  },
});

export const uploads = [visit, placeholders, pasteAndDrop];

export function pickFiles(view: EditorView): void {
  if (view.state.readOnly) return;
  const chooser = element("input", { type: "file", multiple: "" });
  chooser.addEventListener("change", () => attach(view, [...(chooser.files ?? [])]));
  chooser.click();
}

export function attach(view: EditorView, files: File[], at?: number): void {
  const visited = view.plugin(visit);
  if (!visited || visited.hasEnded || view.state.readOnly) return;
  at ??= visited.everFocused ? view.state.selection.main.to : view.state.doc.length;
  for (const file of files) void upload(view, visited, file, at);
  view.dispatch({ effects: EditorView.scrollIntoView(at) });
}

async function upload(view: EditorView, visited: Visit, file: File, at: number): Promise<void> {
  const host = view.state.facet(hostFacet);
  const placeholder = new Placeholder(file.name);
  placePlaceholder(view, placeholder, at);
  try {
    const address = await host.uploadAddress(file);
    if (!address) return;
    const { status, body, markdown } = await send(address, file, (share) => placeholder.showProgress(share));
    if (markdown) {
      // A view that is gone still keeps its state, but reports no changes.
      const before = visited.hasEnded ? view.state.doc.toString() : undefined;
      fillPlaceholder(view, placeholder, markdown);
      if (before !== undefined) host.insertedLate(before, view.state.doc.toString(), markdown);
    }
    host.uploadEnded(file.name, status, body);
  } finally {
    dropPlaceholder(view, placeholder);
  }
}
