import { type CompletionContext, type CompletionResult, startCompletion } from "@codemirror/autocomplete";
import type { EditorView } from "@codemirror/view";
import { CODE, enclosing, linePrefix, type Span } from "../tree";
import { pickFiles } from "../uploads";
import { type Words, words } from "../words";

type Name = keyof Words["menu"];
/** The span is the slash and what was typed after it. */
type Action = (view: EditorView, typed: Span) => void;

const ENTRIES: { name: Name; hint?: string; run: Action }[] = [
  { name: "heading1", hint: "#", run: startLine("# ") },
  { name: "heading2", hint: "##", run: startLine("## ") },
  { name: "heading3", hint: "###", run: startLine("### ") },
  { name: "bullets", hint: "-", run: startLine("- ") },
  { name: "numbers", hint: "1.", run: startLine("1. ") },
  { name: "checklist", hint: "- [ ]", run: startLine("- [ ] ") },
  { name: "quote", hint: ">", run: startLine("> ") },
  { name: "code", hint: "```", run: block("```\n", "", "\n```") },
  { name: "table", run: block("| ", `${words.column} 1`, ` | ${words.column} 2 |\n| --- | --- |\n|  |  |`) },
  { name: "divider", hint: "---", run: block("---\n", "", "") },
  { name: "note", hint: "[[", run: inline(() => "[[", startCompletion) },
  { name: "file", run: inline(() => "", pickFiles) },
  { name: "date", run: inline(today) },
  { name: "callout", hint: "> [!note]", run: block("> [!", "note", "]\n> ") },
  { name: "details", run: block("<details open>\n<summary>", words.menu.details, "</summary>\n\n\n\n</details>") },
  { name: "formula", hint: "$$", run: block("$$\n", "", "\n$$") },
  { name: "diagram", run: block("```mermaid\nflowchart LR\n  ", "A --> B", "\n```") },
  { name: "embed", hint: "![[", run: inline(() => "![[", startCompletion) },
];

/** Opens at a slash that starts a word, and closes as soon as what follows it names no entry. */
export function slashMenu(context: CompletionContext): CompletionResult | null {
  const { state, pos } = context;
  const typed = context.matchBefore(/\s?\/[^\s/]*(?: \d)?/);
  if (!typed || /\S/.test(state.sliceDoc(pos, pos + 1))) return null;
  const from = typed.from + typed.text.indexOf("/");
  if (from > 0 && /\S/.test(state.sliceDoc(from - 1, from))) return null;
  if (context.matchBefore(/\[\[[^\]]*/) || enclosing(state, from, [...CODE, "Link", "Image"])) return null;
  const query = plain(state.sliceDoc(from + 1, pos));
  const options = matching(query).map(({ name, hint, run }) => ({
    label: words.menu[name],
    detail: hint,
    type: name,
    apply: (view: EditorView, _: unknown, from: number, to: number) => run(view, { from, to }),
  }));
  // Updating at once keeps the list ready for an Enter that comes right after a letter.
  return { from, options, filter: false, update: (_result, _from, _to, next) => slashMenu(next) };
}

/** Entries that match by their label come before those that match only by another name. */
function matching(query: string): typeof ENTRIES {
  const matches = (terms: string) => ` ${plain(terms)}`.includes(` ${query}`);
  const byLabel = ENTRIES.filter(({ name }) => matches(words.menu[name]));
  const byAlias = ENTRIES.filter(({ name }) => matches(`${words.menuAliases[name]} ${name}`));
  return [...new Set([...byLabel, ...byAlias])];
}

function plain(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/** Turns the line into another kind, in place of the kind it was. */
function startLine(start: string): Action {
  return (view, typed) => {
    const line = view.state.doc.lineAt(typed.from);
    const { outer, marker } = linePrefix(line.text);
    const from = line.from + outer.length;
    const changes = view.state.changes([{ from, to: from + marker.length, insert: start }, typed]);
    view.dispatch({ changes, selection: { anchor: changes.mapPos(typed.to, 1) }, userEvent: "input.complete" });
  };
}

/** Blank lines keep the block from joining its neighbours: dashes right under text would make it a heading. */
function block(before: string, selected: string, after: string): Action {
  return (view, typed) => {
    const { doc } = view.state;
    const line = doc.lineAt(typed.from);
    const hasText = (number: number) => number >= 1 && number <= doc.lines && doc.line(number).text.trim() !== "";
    const gap = (sameLine: string, neighbour: number) => (sameLine.trim() ? "\n\n" : hasText(neighbour) ? "\n" : "");
    const opening = gap(doc.sliceString(line.from, typed.from), line.number - 1) + before;
    const closing = after + gap(doc.sliceString(typed.to, line.to), line.number + 1);
    const anchor = typed.from + opening.length;
    view.dispatch({
      changes: { ...typed, insert: opening + selected + closing },
      selection: { anchor, head: anchor + selected.length },
      userEvent: "input.complete",
      scrollIntoView: true,
    });
  };
}

function inline(text: () => string, then?: (view: EditorView) => unknown): Action {
  return (view, typed) => {
    const insert = text();
    const selection = { anchor: typed.from + insert.length };
    view.dispatch({ changes: { ...typed, insert }, selection, userEvent: "input.complete" });
    then?.(view);
  };
}

/** The local day, in the form that sorts and reads the same in every language. */
function today(): string {
  const now = new Date();
  return [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, "0")).join("-");
}
