//! Draws what was read and changed for an answer. Nothing here comes from the model.

use domain::{BoardRead, ChangeMade, ColumnRead, Effects, NoteId, Owners, Read, Receipt};
use leptos::prelude::{Read as _, *};

use super::{checks, conversation::Conversation, criteria, note_links::note_links};
use crate::{
    platform::names::board_name,
    sync::edits::{Edit, Edits},
    ui::Icon,
    widgets::effects::effect_list,
};

#[component]
pub fn ReceiptView(conversation: Conversation, receipt: Receipt) -> impl IntoView {
    let Receipt { reads, skipped, open, checks } = receipt;
    let checks = checks::checks(checks);
    if reads.is_empty() {
        return view! {
            {checks}
            <p class="receipt nothing-read">{text!(receipt.nothing)}</p>
        }
        .into_any();
    }
    let changes: Vec<_> = reads
        .iter()
        .filter_map(|read| if let Read::Change(change) = read { Some(change.clone()) } else { None })
        .collect();
    // What was read before a change is out of date, so it stays folded below.
    let open = open && changes.is_empty();
    let changes = (!changes.is_empty()).then(|| changes_made(conversation, changes));
    let parts = reads.into_iter().map(|read| {
        let missed = read.notes().iter().filter(|note| skipped.contains(&note.id)).count();
        let (summary, content, footer) = match read {
            Read::Board(board) => (board_summary(&board), columns(&board, &skipped), other_boards(&board)),
            Read::List(list) => {
                let summary = [text!(receipt.matched, count = list.total)]
                    .into_iter()
                    .chain(list.criteria.iter().map(criteria::spell));
                (summary.collect::<Vec<_>>().join(", "), note_links(&list.notes, list.total, &skipped), None)
            }
            Read::Notes(notes) => {
                (text!(receipt.notes_read, count = notes.len()), note_links(&notes, notes.len(), &[]), None)
            }
            Read::Change(_) | Read::Other => return ().into_any(),
        };
        view! {
            <div class="receipt" role="group" aria-label=text!(receipt.title)>
                <details open=open>
                    <summary>{Icon::Chevron.draw()} <span>{summary}</span></summary>
                    {(missed > 0)
                        .then(|| {
                            view! { <p class="missed">{Icon::Alert.draw()} {text!(receipt.missed, count = missed)}</p> }
                        })}
                    {content}
                </details>
                {footer}
            </div>
        }
        .into_any()
    });
    view! {
        {checks}
        {changes}
        {parts.collect_view()}
    }
    .into_any()
}

/// All that a turn changed, with one Undo.
fn changes_made(conversation: Conversation, changes: Vec<ChangeMade>) -> AnyView {
    let (numbers, more): (Vec<_>, _) = (
        changes.iter().filter(|change| !change.effects.first.is_empty()).map(|change| change.number).collect(),
        changes.iter().any(|change| change.effects.more),
    );
    let effects = Effects { more, first: changes.into_iter().flat_map(|change| change.effects.first).collect() };
    let (edits, numbers) = (Edits::get(), StoredValue::new(numbers));
    let undone = Memo::new(move |_| {
        numbers.read_value().iter().all(|number| conversation.current.read().undone.contains(number))
    });
    if effects.first.is_empty() {
        return view! { <p class="receipt nothing-read">{text!(receipt.no_change)}</p> }.into_any();
    }
    let undo = move |_| edits.make(Edit::Undo(numbers.get_value()));
    view! {
        <div class="change-made" role="group" aria-label=text!(receipt.changed)>
            {effect_list(effects, true)}
            <button class="button" disabled=undone on:click=undo>
                {move || if undone.get() { text!(activity.undone) } else { text!(common.undo) }}
            </button>
        </div>
    }
    .into_any()
}

/// "Workspace board: 3 pending, 1 in Done left out".
fn board_summary(board: &BoardRead) -> String {
    let (finished, pending): (Vec<_>, Vec<_>) = board.columns.iter().partition(|column| column.finished);
    let mut parts = vec![text!(receipt.pending, count = pending.iter().map(|column| column.total).sum::<usize>())];
    parts.extend(
        board
            .owners
            .as_ref()
            .map(|Owners { mine_total, others, nobody, .. }| text!(receipt.owners, mine = mine_total, others, nobody)),
    );
    parts.extend(finished.iter().filter(|column| column.total > 0).map(|ColumnRead { name, total, .. }| {
        match board.include_finished {
            true => text!(receipt.in_column, number = total, name),
            false => text!(receipt.left_out, count = *total, name),
        }
    }));
    parts.extend((board.archived > 0).then(|| text!(archive.left_out, count = board.archived)));
    parts.extend((board.hidden_by_filters > 0).then(|| text!(receipt.hidden, count = board.hidden_by_filters)));
    parts.extend(board.criteria.iter().map(criteria::spell));
    text!(receipt.board, name = board_name(&board.board), counts = parts.join(", "))
}

fn columns(board: &BoardRead, skipped: &[NoteId]) -> AnyView {
    let columns = board.columns.iter().filter(|column| column.total > 0).map(|column| {
        let left_out = column.finished && !board.include_finished;
        view! {
            <div class="receipt-column" class:left-out=left_out>
                <h4>
                    <span class="status" class:finished=column.finished>
                        {column.name.clone()}
                    </span>
                    {left_out.then(|| view! { <small>{text!(receipt.finished)}</small> })}
                </h4>
                {note_links(&column.cards, column.total, skipped)}
            </div>
        }
    });
    let mine =
        board.owners.as_ref().filter(|owners| owners.mine_total > 0).map(|Owners { mine, mine_total, .. }| {
            view! {
                <div class="receipt-column">
                    <h4>{text!(receipt.yours)}</h4>
                    {note_links(mine, *mine_total, skipped)}
                </div>
            }
        });
    (mine, columns.collect_view()).into_any()
}

fn other_boards(board: &BoardRead) -> Option<AnyView> {
    let links = board
        .other_boards
        .iter()
        .map(|(other, pending)| view! { <a href=other.id.path()>{format!("{} ({pending})", board_name(other))}</a> });
    (!board.other_boards.is_empty())
        .then(|| view! { <p class="other-boards">{text!(receipt.other_boards)} {links.collect_view()}</p> }.into_any())
}
