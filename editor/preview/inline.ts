import { Decoration } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { addressOf, destinationOf, isOwnFile, missingLinks } from "../links";
import { type Span, textOf } from "../tree";
import { Embed } from "./embeds";
import { Figure } from "./figures";
import type { Sketch } from "./sketch";
import { Picture } from "./widgets";

export function drawInline(sketch: Sketch, node: SyntaxNode): void {
  switch (node.name) {
    case "StrongEmphasis":
      return styled(sketch, node, "md-strong");
    case "Emphasis":
      return styled(sketch, node, "md-emphasis");
    case "Strikethrough":
      return styled(sketch, node, "md-struck");
    case "Highlight":
      return styled(sketch, node, "md-highlight");
    case "Formula":
      return formula(sketch, node);
    case "FootnoteMark":
      return footnote(sketch, node);
    case "InlineCode":
      // A table's bars are escaped in code too.
      for (const { index } of node.parent?.name === "TableCell" ? textOf(sketch.state, node).matchAll(/\\\|/g) : [])
        sketch.punctuation({ from: node.from + index, to: node.from + index + 1 }, sketch.isEdited(node));
      return styled(sketch, node, "md-code", { spellcheck: "false" });
    case "Escape":
      return sketch.punctuation({ from: node.from, to: node.from + 1 }, sketch.isEdited(node));
    case "NoteLink":
      if (textOf(sketch.state, node).startsWith("!") && !sketch.isEdited(node))
        return sketch.replace(node, new Embed(destinationOf(sketch.state, node)!.note!));
      return link(sketch, node, noteLabel(sketch, node));
    case "Autolink":
      return link(sketch, node, { from: node.from + 1, to: node.to - 1 });
    case "Link":
    case "Image":
      return bracketed(sketch, node);
    case "URL":
      if (!["Link", "Image", "Autolink"].includes(node.parent?.name ?? "")) link(sketch, node, node);
  }
}

function styled(sketch: Sketch, node: SyntaxNode, name: string, attributes?: Record<string, string>): void {
  sketch.style(node, name, attributes);
  for (const mark of [node.firstChild, node.lastChild]) if (mark) sketch.punctuation(mark, sketch.isEdited(node));
}

function formula(sketch: Sketch, node: SyntaxNode): void {
  const source = textOf(sketch.state, node);
  if (sketch.isEdited(node) || source.includes("\n")) return sketch.style(node, "md-code", { spellcheck: "false" });
  sketch.replace(
    node,
    source.startsWith("$$") ? new Figure("display", source.slice(2, -2)) : new Figure("inline", source.slice(1, -1)),
  );
}

function footnote(sketch: Sketch, { from, to }: SyntaxNode): void {
  const isText = sketch.state.doc.lineAt(from).from === from && sketch.state.sliceDoc(to, to + 1) === ":";
  const end = to + Number(isText);
  sketch.style({ from: from + 2, to: to - 1 }, "md-footnote", { "data-footnote": isText ? "text" : "mark" });
  for (const span of [
    { from, to: from + 2 },
    { from: to - 1, to: end },
  ])
    sketch.punctuation(span, sketch.isEdited({ from, to: end }));
}

function noteLabel({ state }: Sketch, node: SyntaxNode): Span {
  const target = node.firstChild ?? node;
  const label = { from: target.to + 1, to: node.to - 2 };
  return label.from < label.to && textOf(state, label).trim() ? label : target;
}

function bracketed(sketch: Sketch, node: SyntaxNode): void {
  const [open, close] = node.getChildren("LinkMark");
  const url = node.getChildren("URL").at(-1);
  // The parser takes any text in brackets for a link.
  if (!url || url.from < close.to) return;
  const label = { from: open.to, to: close.from };
  const address = addressOf(sketch.state, node);
  // Loading a picture from elsewhere would tell its owner who reads the note, and when.
  if (node.name === "Link" || !isOwnFile(address)) return link(sketch, node, label.from < label.to ? label : url);
  const picture = new Picture(address, textOf(sketch.state, label));
  // A cursor that is merely next to the picture, as after pasting it, leaves the source hidden.
  if (!sketch.isEntered({ from: node.from + 1, to: node.to })) return sketch.replace(node, picture);
  sketch.style(node, "md-mark");
  sketch.add(Decoration.widget({ widget: picture, side: 1 }).range(node.to));
}

function link(sketch: Sketch, node: SyntaxNode, label: Span): void {
  const edited = sketch.isEdited(node);
  const destination = destinationOf(sketch.state, node);
  sketch.punctuation({ from: node.from, to: label.from }, edited);
  sketch.punctuation({ from: label.to, to: node.to }, edited);
  if (!destination) return sketch.style(label, "md-dead-link", { title: addressOf(sketch.state, node) });
  const { note, address } = destination;
  const missing =
    note !== undefined && !note.startsWith("#") && sketch.state.field(missingLinks).has(note.toLowerCase());
  sketch.style(label, missing ? "md-link md-missing" : "md-link", {
    ...(note === undefined ? { "data-address": address, title: address } : { "data-note": note }),
    ...(!edited && { role: "link" }),
    spellcheck: "false",
  });
}
