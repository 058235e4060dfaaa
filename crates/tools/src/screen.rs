//! Turns a view context into plain sentences. Ids are loaded again as the user, and what they may not see is dropped.

use domain::{
    Board, BoardLink, BoardRef, Clock, Condition, Error, Field, Limited, ME, Moment, NOBODY, Note, NoteLink,
    NoteSummary, Operator, Result, ViewContext, ViewFilters, ViewMode, limits, parse_zone, text,
};
use store::{Actor, NoteFilter, Page, Store};

use crate::{people, pointed, withhold};

/// Small models never open "this note" by themselves, so this much of its text comes with the sentences.
const NOTE_TEXT: usize = 3_000;
const LONGEST_NAME: usize = 200;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Screen {
    /// Without what is hidden from AI.
    pub context: ViewContext,
    pub sentences: Vec<String>,
    /// The same sentences without ids, and without anything that a note says: its title, text, tags or values. Boards
    /// keep their names. It is for deciding what the user asked before any note is read.
    pub outline: Vec<String>,
    pub note: Option<NoteLink>,
    /// The notes whose text the sentences give.
    pub quoted: Vec<NoteLink>,
    pub board: Option<ScreenBoard>,
}

impl Screen {
    /// Adds a sentence that the outline has too.
    fn say(&mut self, sentence: String) {
        self.outline.push(sentence.clone());
        self.sentences.push(sentence);
    }

    /// Adds a sentence, and what the outline has in its place.
    pub(crate) fn say_with_outline(&mut self, sentence: String, outline: impl Into<String>) {
        self.sentences.push(sentence);
        self.outline.push(outline.into());
    }
}

/// The board in play on the screen, which tools use by default.
#[derive(Clone, Debug, PartialEq)]
pub struct ScreenBoard {
    pub board: BoardRef,
    pub filters: ViewFilters,
}

/// For a model, which `actor` must be.
pub async fn describe(
    store: &Store,
    actor: &Actor,
    context: &ViewContext,
    clock: Clock,
    time_zone: &str,
) -> Result<Screen> {
    Limited::Text.check(context.filters.search.chars().count(), limits::SEARCH)?;
    Limited::Items.check(context.filters.tags.len().max(context.filters.conditions.len()), limits::SELECTION)?;
    Limited::Items.check(context.selected.len(), limits::SELECTION)?;
    Limited::Items.check(context.mentions.len(), limits::MENTIONS)?;
    // Only these are quoted. Folding any other would come between its typist and their own save.
    if context.note.is_some() || !context.mentions.is_empty() {
        store.fold_typing(actor, context.note.filter(|_| context.mentions.is_empty())).await?;
    }
    let (mentions, context) = (&context.mentions, &withhold(store, actor, context).await?);
    let boards =
        if context.board.is_some() || !mentions.is_empty() { store.uncounted_boards(actor).await? } else { Vec::new() };
    let showing = boards.iter().find(|board| Some(board.link.id) == context.board);

    let mut screen = match context.note {
        Some(id) => match store.note(actor, id).await {
            Ok(note) => panel(&note, showing.filter(|board| board.link.id == BoardRef::Note(id)), &context.passage),
            Err(Error::NotFound) => view(&ViewContext::default(), None, &[]),
            Err(error) => return Err(error),
        },
        None => view(context, showing, &store.summaries(actor, &context.selected).await?),
    };
    add_place_in_tree(store, actor, context, &mut screen).await?;
    screen.context = ViewContext { mentions: Vec::new(), ..context.clone() };
    pointed::add_mentions(store, actor, &boards, mentions, &mut screen).await?;
    let members = store.members(actor).await?;
    if let Some(own) = members.iter().find(|member| members.len() > 1 && member.person.id == actor.user) {
        let (who, count) = (quote(&people::label(&own.person)), members.len());
        screen.say(format!("The user is {who}, one of the {count} members of this workspace."));
    }
    let zone = match parse_zone(time_zone) {
        Some(zone) => format!("in the user's time zone, {zone}"),
        None => "in UTC, because the user's time zone is not known".to_owned(),
    };
    screen.say(format!("Today is {} {zone}.", clock.today().format("%A %-d %B %Y (%F)")));
    Ok(screen)
}

fn view(context: &ViewContext, board: Option<&Board>, selected: &[NoteSummary]) -> Screen {
    let mut screen = Screen {
        board: board.map(|board| ScreenBoard { board: board.link.id, filters: context.filters.clone() }),
        ..Screen::default()
    };
    match (board, context.mode) {
        (Some(board), _) => {
            let sentence = |name: String| format!("The user is looking at {name}. {}", columns(board));
            screen.say_with_outline(sentence(board_name_with_id(&board.link)), sentence(board_name(&board.link)));
        }
        _ if context.trash => screen.say("The user is looking at the trash. No board is on screen.".to_owned()),
        (None, Some(ViewMode::List)) => {
            screen.say("The user is looking at the list of notes. No board is on screen.".to_owned())
        }
(None, Some(ViewMode::Today)) => screen.say(
"The user is looking at Today: the pending cards of every board that are overdue, due today, in progress or due within a week. No one board is on screen.".to_owned(),
),
        _ => screen.say("You are not told which view is on the user's screen.".to_owned()),
    }
    if context.table {
        screen.say("It is laid out as a table, with a row for each note.".to_owned());
    }
    if let Some(days) = &context.calendar {
        let by = context.group.as_deref().map(|name| format!(", by the property {}", quote(name))).unwrap_or_default();
        screen.say(format!("It is laid out as a calendar of the days {}{by}.", quote(days)));
    } else if let Some(group) = context.group.as_deref().map(Field::parse) {
        let by = if let Field::Property(name) = &group {
            format!("the property {}", quote(name))
        } else {
            group.parameter()
        };
        screen.say(format!("Its {} by {by}.", if context.table { "rows are grouped" } else { "cards are in lanes" }));
    }
    let ViewFilters { search, tags, conditions } = &context.filters;
    if !search.is_empty() {
        screen.say(format!("The view is filtered by the search {}.", quote(search)));
    }
    tags.iter().for_each(|tag| screen.say(format!("The view is filtered by the tag {}.", quote(tag))));
    let in_columns: Vec<_> = (conditions.iter())
        .filter_map(|condition| if let Condition::Column(name) = condition { Some(quote(name)) } else { None })
        .collect();
    let columns = (!in_columns.is_empty()).then(|| format!("cards in the column {}", in_columns.join(" or ")));
    let passing = columns.into_iter().chain(conditions.iter().filter_map(passing));
    passing.for_each(|notes| screen.say(format!("The view shows only {notes}.")));
    if !selected.is_empty() {
        let noun = if context.table { "row" } else { "card" }.to_owned() + if selected.len() == 1 { "" } else { "s" };
        let cards = list(selected.iter().map(|card| match &card.card {
            Some(place) => format!("{} (id {}, in {})", quote(&card.title), card.id, quote(&place.column_name)),
            None => format!("{} (id {})", quote(&card.title), card.id),
        }));
        let start = format!("The user has selected {} {noun}", selected.len());
        screen.say_with_outline(format!("{start}: {cards}."), format!("{start}."));
    }
    screen
}

/// The notes that pass a condition. Columns to be in count together, and the tree needs titles, so those are left out.
fn passing(condition: &Condition) -> Option<String> {
    Some(match condition {
        Condition::Column(_) | Condition::Under(_) | Condition::Cards(true) => return None,
        Condition::Templates(wanted) => if *wanted { "templates" } else { "notes that are not templates" }.to_owned(),
        Condition::Cards(false) => "notes that are not cards".to_owned(),
        Condition::WithoutTag(name) => format!("notes without the tag {}", quote(name)),
        Condition::WithoutColumn(name) => format!("notes that are not in the column {}", quote(name)),
        Condition::Finished(true) => "cards in finished columns".to_owned(),
        Condition::Finished(false) => "pending cards".to_owned(),
        Condition::Archived(true) => "archived cards, which list_notes gives with `archived`".to_owned(),
        Condition::Archived(false) => "notes that are not archived".to_owned(),
        Condition::Assignee(who) => match who.as_str() {
            ME => "notes assigned to the user".to_owned(),
            NOBODY => "notes assigned to nobody".to_owned(),
            other => format!("notes assigned to {}", quote(other)),
        },
        Condition::Period(Moment::Moved, period) => {
            format!("cards that entered their column in the period {}", quote(period))
        }
        Condition::Period(moment, period) => format!("notes {} in the period {}", moment.name(), quote(period)),
        Condition::Property { name, operator, value } => {
            let test = match operator {
                Operator::Is => format!("is {}", quote(value)),
                Operator::IsNot => format!("is not {}", quote(value)),
                Operator::Contains => format!("contains {}", quote(value)),
                Operator::LessThan => format!("is less than {}", quote(value)),
                Operator::GreaterThan => format!("is greater than {}", quote(value)),
                Operator::IsEmpty => "is empty".to_owned(),
                Operator::IsSet => "is set".to_owned(),
            };
            format!("notes whose property {} {test}", quote(name))
        }
    })
}

/// What the view is under, or what is under the open note.
async fn add_place_in_tree(store: &Store, actor: &Actor, context: &ViewContext, screen: &mut Screen) -> Result<()> {
    if let Some(parent) = store.summaries(actor, &Vec::from_iter(context.filters.under())).await?.pop() {
        let (title, id) = (quote(&parent.title), parent.id);
        screen.say_with_outline(
            format!("The view shows only the notes under {title} (id {id}), which list_notes gives with `under`."),
            "The view shows only the notes under one note.",
        );
    }
    if let Some(note) = &screen.note {
        let filter = NoteFilter { under: vec![note.id], ..NoteFilter::default() };
        match store.list_notes(actor, &filter, Page::latest(0)).await?.total {
            0 => {}
            count => screen.sentences.push(format!("Notes under it: {count}. list_notes gives them with `under`.")),
        }
    }
    Ok(())
}

fn panel(note: &Note, own_board: Option<&Board>, passage: &str) -> Screen {
    let NoteSummary { id, title, tags, properties, card, trashed, .. } = &note.summary;
    let card = card.as_ref().filter(|_| !trashed);
    let in_play = own_board.map(|board| board.link.id).or(card.map(|card| card.board.id));
    let board = in_play.map(|board| ScreenBoard { board, filters: ViewFilters::default() });
    let link = NoteLink::from(&note.summary);
    let mut screen = Screen { board, note: Some(link.clone()), quoted: vec![link], ..Screen::default() };
    screen.say_with_outline(
        format!("The user has the note {} (id {id}) open. \"This note\" means that one.", quote(title)),
        "The user has a note open. \"This note\" means that one.",
    );
    if *trashed {
        screen.say("It is in the trash.".to_owned());
    }
    if note.summary.archived {
        screen.say("It is archived.".to_owned());
    }
    screen.outline.extend(card.map(|_| "It is a card.".to_owned()));
    if let Some(board) = own_board {
        screen.say(format!("Its own board is on screen. {}", columns(board)));
    } else if let Some(card) = card {
        let (column, board) = (quote(&card.column_name), board_name_with_id(&card.board));
        screen.sentences.push(format!("It is a card in the column {column} of {board}."));
    }
    if let Some(parent) = &note.summary.parent {
        screen.sentences.push(format!("It is under the note {} (id {}).", quote(&parent.title), parent.id));
    }
    if !tags.is_empty() {
        screen.sentences.push(format!("It is tagged {}.", list(tags.iter().map(|tag| quote(&tag.name)))));
    }
    let values = properties
        .iter()
        .map(|named| format!("Its property {} is {}.", quote(&named.name), quote(&named.value.to_string())));
    screen.sentences.extend(values);
    screen.sentences.push(text_of(note, NOTE_TEXT));
    if let Some(sentence) = pointed::passage(note, passage) {
        screen.say_with_outline(sentence, "The user has selected a passage of it.");
    }
    screen
}

/// `limit` is in characters.
pub(crate) fn text_of(note: &Note, limit: usize) -> String {
    match note.body.char_indices().nth(limit) {
        _ if note.body.trim().is_empty() => "It has no text.".to_owned(),
        Some((end, _)) => {
            format!("Its text is long, and get_notes has the rest. It begins: {}", json_string(&note.body[..end]))
        }
        None => format!("Its text is: {}", json_string(&note.body)),
    }
}

pub(crate) fn board_name(board: &BoardLink) -> String {
    match board.id {
        BoardRef::Workspace => "the workspace board".to_owned(),
        BoardRef::Note(_) => format!("the board {}", quote(&board.title)),
    }
}

pub(crate) fn board_name_with_id(board: &BoardLink) -> String {
    let name = board_name(board);
    match board.id {
        BoardRef::Workspace => name,
        BoardRef::Note(id) => format!("{name} (id {id})"),
    }
}

pub(crate) fn columns(board: &Board) -> String {
    let names =
        board.columns.iter().map(|column| quote(&column.name) + if column.finished { " (finished)" } else { "" });
    if board.columns.is_empty() { "It has no columns.".to_owned() } else { format!("Its columns are {}.", list(names)) }
}

fn list(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<_> = items.collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

pub(crate) fn quote(name: &str) -> String {
    json_string(&text::shorten(name, LONGEST_NAME))
}

/// Escaped, so that nothing a note says can close its quotes or start a line of its own.
pub(crate) fn json_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
