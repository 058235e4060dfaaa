import { Decoration } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { cardOf } from "../cards";
import { textColumn } from "../commands/lists";
import { isTicked } from "../commands/tasks";
import { drawnTableAt } from "../tables/drawing";
import { type Span, textOf } from "../tree";
import type { Lines } from "./lines";
import { callout, details, foldButton } from "./sections";
import type { Sketch } from "./sketch";
import { Checkbox, Label, Marker } from "./widgets";

export function drawBlock(sketch: Sketch, lines: Lines, node: SyntaxNode): void {
  if (/^(ATX|Setext)Heading/.test(node.name)) return heading(sketch, lines, node);
  switch (node.name) {
    case "Blockquote":
      for (const look of lines.of(node)) {
        if (look.quotes++ === 0) look.itemsBeforeQuote = look.items;
        look.classes.push("md-quote");
      }
      return void callout(sketch, lines, node);
    case "HTMLBlock":
      return details(sketch, lines, node);
    case "FormulaBlock":
      return lines.style(node, "md-source");
    case "QuoteMark":
      return sketch.punctuation(withSpace(sketch, node), sketch.isEntered(withSpace(sketch, node)));
    case "ListItem":
      return listItem(sketch, lines, node);
    case "HorizontalRule":
      if (!sketch.isEdited(node)) lines.style(node, "md-rule");
      return sketch.punctuation(node, sketch.isEdited(node));
    case "FencedCode":
    case "CodeBlock":
      return code(sketch, lines, node);
    case "Table":
      if (!drawnTableAt(sketch.state, node.from)) lines.style(node, "md-source");
      return;
    case "TableDelimiter":
      return sketch.style(node, "md-mark");
  }
}

function heading(sketch: Sketch, lines: Lines, node: SyntaxNode): void {
  const marks = node.getChildren("HeaderMark");
  const [first] = marks;
  const underlined = node.name.startsWith("Setext");
  // A lone "#" or "-" is more likely the start of a tag or a list, and the text should not jump meanwhile.
  if (underlined ? first.to - first.from < 2 : first.to === sketch.state.doc.lineAt(first.to).to) return;
  const text = { from: node.from, to: underlined ? sketch.state.doc.lineAt(first.from).from - 1 : node.to };
  lines.style(text, `md-heading md-h${node.name.slice(-1)}`);
  if (!underlined && node.parent?.name === "Document") foldButton(sketch, node.from);
  for (const mark of marks) sketch.punctuation(withSpace(sketch, mark), sketch.isEdited(node));
}

function listItem(sketch: Sketch, lines: Lines, item: SyntaxNode): void {
  const { state } = sketch;
  const mark = item.firstChild;
  if (!mark) return;
  const line = state.doc.lineAt(mark.from);
  // Until a space follows it, "*" may be the start of emphasis.
  if (item.to === mark.to && sketch.isEdited(mark)) return;
  const column = textColumn(state, item);
  for (const look of lines.of(item)) {
    look.items++;
    look.indent = column;
    if (look.line.from === line.from) look.classes.push("md-item");
  }

  const task = mark.nextSibling?.name === "Task" ? mark.nextSibling : null;
  const box = task?.firstChild;
  const numbered = item.parent?.name === "OrderedList";
  const marker = { from: mark.from, to: Math.min(line.from + column, line.to) };
  const whole = box ? { from: mark.from, to: withSpace(sketch, box).to } : marker;
  const card = box && cardOf(state, task);
  const isDone = card ? card.finished : Boolean(box && isTicked(state, box));
  if (card) sketch.add(Decoration.widget({ widget: new Label("badge md-card", card.state), side: 1 }).range(line.to));
  if (box && isDone) sketch.style({ from: whole.to, to: task.to }, "md-done");
  if (sketch.isEntered(whole)) return sketch.style(whole, "md-marker");
  if (numbered || !box) sketch.replace(marker, new Marker(numbered ? textOf(state, mark) : ""));
  if (!box) return;
  const checkbox = new Checkbox(isDone, card?.title ?? state.sliceDoc(whole.to, line.to), state.readOnly);
  sketch.replace(numbered ? withSpace(sketch, box) : whole, checkbox);
}

function code(sketch: Sketch, lines: Lines, block: SyntaxNode): void {
  lines.style(block, "md-code-line");
  lines.style({ from: block.from, to: block.from }, "md-code-first");
  lines.style({ from: block.to, to: block.to }, "md-code-last");
  if (block.name !== "FencedCode") return;
  for (const end of [block.firstChild, block.lastChild]) {
    if (end?.name === "CodeMark") sketch.punctuation(end, sketch.isEdited(block));
  }
  const language = block.firstChild?.nextSibling;
  if (language?.name === "CodeInfo") sketch.style(language, sketch.isEdited(block) ? "md-mark" : "md-language");
}

function withSpace({ state }: Sketch, { from, to }: Span): Span {
  return { from, to: state.sliceDoc(to, to + 1) === " " ? to + 1 : to };
}
