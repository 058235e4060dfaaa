//! What the server says in a turn, in the reader's language. Nothing here comes from the model.

use domain::{CardList, Choice, Criterion, NoteLink, Question, Ranking, Request, Statement, TaskList, TurnId, Unclear};
use leptos::prelude::*;

use super::{
    cards::{card_list, details},
    conversation::Conversation,
    criteria,
};
use crate::{
    platform::{
        browser,
        names::{board_name, note_title, weekday_label},
        url_state::UrlState,
    },
    ui::Icon,
};

/// A question's buttons work only while `is_open`.
pub fn statement(conversation: Conversation, turn: TurnId, statement: Statement, is_open: Memo<bool>) -> AnyView {
    let sentence = match statement {
        Statement::Tasks(list) => return tasks(conversation, list),
        Statement::Cards(list) => return cards(conversation, list),
        Statement::Passage { note, text } => return passage(note, text),
        Statement::Question(asked) => return question(conversation, turn, asked, is_open),
        Statement::NotInNotes => text!(stated.not_in_notes),
        Statement::NoSuchCard(words) if words.is_empty() => text!(stated.no_card),
        Statement::NoSuchCard(words) => text!(stated.no_such_card, words),
        Statement::NothingMatches(criteria) => text!(stated.nothing_matches, words = spelled(&criteria)),
        Statement::AlreadySo(notes) => text!(stated.already_so, name = titles(&notes)),
        Statement::NoChecklist(note) => text!(stated.no_checklist, name = note_title(&note.title)),
        Statement::NothingToUndo => text!(stated.nothing_to_undo),
        Statement::LeftAlone => text!(stated.left_alone),
        Statement::Hidden => text!(stated.hidden),
        Statement::ReadOnly => text!(stated.read_only),
        Statement::Refused(reason) => text!(stated.refused, reason),
        Statement::Today(day) => text!(stated.today, day = weekday_label(day)),
        Statement::Welcome => text!(stated.welcome),
        Statement::Help => text!(stated.help),
    };
    view! { <p class="stated">{sentence}</p> }.into_any()
}

pub fn passage(note: NoteLink, text: String) -> AnyView {
    let url_state = UrlState::get();
    view! {
        <figure class="passage">
            <blockquote>{text}</blockquote>
            <figcaption>
                <a href=move || url_state.with_note(Some(note.id))>{Icon::Note.draw()} {note_title(&note.title)}</a>
            </figcaption>
        </figure>
    }
    .into_any()
}

fn tasks(
    conversation: Conversation,
    TaskList { board, cards, total, finished, hidden_by_filters, not_own }: TaskList,
) -> AnyView {
    let name = board_name(&board);
    let lead = match (total, not_own) {
        (0, _) => text!(stated.no_tasks, name),
        (_, None) => text!(stated.tasks, count = total, name),
        (_, Some(_)) => text!(stated.own_tasks, count = total, name),
    };
    let mut left_out: Vec<_> =
        finished.iter().map(|(name, count)| text!(stated.finished_in, count = *count, name)).collect();
    let (others, nobody) = not_own.unwrap_or_default();
    left_out.extend((others > 0).then(|| text!(stated.with_others, count = others)));
    left_out.extend((nobody > 0).then(|| text!(stated.with_nobody, count = nobody)));
    left_out.extend((hidden_by_filters > 0).then(|| text!(receipt.hidden, count = hidden_by_filters)));
    view! {
        <p class="stated">{lead}</p>
        {card_list(conversation, cards, total, true)}
        {(!left_out.is_empty())
            .then(|| view! { <p class="stated">{text!(stated.left_out, words = left_out.join(", "))}</p> })}
    }
    .into_any()
}

fn cards(conversation: Conversation, CardList { criteria, ranking, cards, total }: CardList) -> AnyView {
    let are_cards = cards.iter().all(|card| card.column.is_some());
    let lead = match ranking {
        _ if total == 0 => text!(stated.none_found),
        Some(Ranking::Earliest) => text!(stated.earliest),
        Some(Ranking::Latest) => text!(stated.latest),
        Some(Ranking::MostUrgent) => text!(stated.most_urgent),
        Some(Ranking::Oldest) => text!(stated.oldest),
        Some(Ranking::Newest) => text!(stated.newest),
        None if are_cards => text!(stated.cards, count = total),
        None => text!(stated.notes, count = total),
    };
    let filters = Some(spelled(&criteria)).filter(|words| !words.is_empty()).map(|words| {
        view! {
            " · "
            <span>{words}</span>
        }
    });
    view! {
        <p class="stated">{lead} {filters}</p>
        {card_list(conversation, cards, total, false)}
    }
    .into_any()
}

fn question(
    conversation: Conversation,
    turn: TurnId,
    Question { about, choices }: Question,
    is_open: Memo<bool>,
) -> AnyView {
    let asked = match about {
        Unclear::Card(total) if total > choices.len() => text!(asked.card_of_many, number = total),
        Unclear::Card(_) => text!(asked.card),
        Unclear::Title => text!(asked.title),
        Unclear::Text => text!(asked.text),
        Unclear::Column => text!(asked.column),
        Unclear::Day => text!(asked.day),
        Unclear::Person => text!(asked.person),
        Unclear::Tag => text!(asked.tag),
        Unclear::Value => text!(asked.value),
        Unclear::Action(notes) if notes.is_empty() => text!(asked.meaning),
        Unclear::Action(notes) => text!(asked.action, name = titles(&notes)),
    };
    let buttons = move || {
        let button = |(choice, offered): (usize, &Choice)| {
            let label = label(offered);
            let more = if let Choice::Card(card) = offered { Some(details(card, None)) } else { None };
            let request = Request::Choose { turn, choice, label: label.clone() };
            let choose = move |_| {
                browser::focus_in_place(".chat-log");
                conversation.send(request.clone());
            };
            view! {
                <button class="button" class:whole-card=matches!(offered, Choice::Card(_)) on:click=choose>
                    <span>{label}</span>
                    {more}
                </button>
            }
        };
        (is_open.get() && !choices.is_empty()).then(|| {
            view! {
                <div class="choices" role="group" aria-label=text!(asked.choices)>
                    {choices.iter().enumerate().map(button).collect::<Vec<_>>()}
                </div>
            }
        })
    };
    view! {
        <p class="stated">{asked}</p>
        {buttons}
    }
    .into_any()
}

fn label(choice: &Choice) -> String {
    match choice {
        Choice::Card(card) => note_title(&card.title),
        Choice::All(number) => text!(asked.all, number),
        Choice::Day(day) => weekday_label(*day),
        Choice::Name(name) => name.clone(),
        Choice::Finish => text!(asked.finish),
        Choice::Trash => text!(asked.trash),
        Choice::Add(name) => text!(asked.add, name),
        Choice::Nothing => text!(asked.nothing),
    }
}

fn spelled(criteria: &[Criterion]) -> String {
    criteria.iter().map(criteria::spell).collect::<Vec<_>>().join(", ")
}

fn titles(notes: &[NoteLink]) -> String {
    notes.iter().map(|note| note_title(&note.title)).collect::<Vec<_>>().join(", ")
}
