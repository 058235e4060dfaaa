import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { EditorState } from "@codemirror/state";
import { type FoundNote, hostFacet } from "../contract";
import { headingsOf } from "../headings";
import { CODE, enclosing } from "../tree";
import { words } from "../words";

const MOST_SHOWN = 10;

/** Offers notes after `[[`, in the app's order, and a note's headings after `#`. */
export async function noteCompletions(context: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos } = context;
  const typed = context.matchBefore(/\[\[[^[\]|]*/);
  if (!typed || enclosing(state, pos - 1, CODE)) return null;
  const query = typed.text.slice(2).trim();
  const headings = await headingOffers(state, query);
  if (headings.length > 0) return { from: typed.from + 2, options: headings, filter: false };
  // A link can be written without the server, so a failed search only means fewer offers.
  const found = await state
    .facet(hostFacet)
    .findNotes(query)
    .catch(() => []);
  const options = found.slice(0, MOST_SHOWN).map((note) => offer(note, "note"));
  if (query && !found.some(({ title }) => title.toLowerCase() === query.toLowerCase())) {
    options.push(offer({ title: query, detail: words.newNote, link: query }, "newNote"));
  }
  return { from: typed.from + 2, options, filter: false };
}

async function headingOffers(state: EditorState, query: string): Promise<Completion[]> {
  const [, note, typed] = /^(|.*\S)#(.*)$/.exec(query) ?? [];
  if (note === undefined) return [];
  const own = () => headingsOf(state.doc).map(({ title }) => title);
  const all = note
    ? await state
        .facet(hostFacet)
        .headings(note)
        .catch(() => [])
    : own();
  const fitting = all.filter((title) => title.toLowerCase().includes(typed.toLowerCase()) && !/[#|]/.test(title));
  return fitting
    .slice(0, MOST_SHOWN * 5)
    .map((title) => offer({ title, detail: note, link: `${note}#${title}` }, "heading2"));
}

function offer({ title, detail, link }: FoundNote, type: string): Completion {
  return {
    label: title,
    detail,
    type,
    apply(view, _completion, from, to) {
      // In a finished link, the rest of the old target goes too, and its label stays.
      const [rest = "", label = ""] =
        /^[^[\]|]*(\|[^[\]]*)?\]\]/.exec(view.state.sliceDoc(to, view.state.doc.lineAt(to).to)) ?? [];
      const written = `${label ? link.split("|")[0] + label : link}]]`;
      const insert = enclosing(view.state, from, ["Table"]) ? written.replace(/\\?\|/, "\\|") : written;
      view.dispatch({
        changes: { from, to: to + rest.length, insert },
        selection: { anchor: from + insert.length },
        userEvent: "input.complete",
        scrollIntoView: true,
      });
    },
  };
}
