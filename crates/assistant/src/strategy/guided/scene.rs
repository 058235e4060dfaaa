//! What a message can speak of: the board in play, the workspace's names, and the notes that "this" and "those" mean.

use domain::{
    Board, BoardRef, Column, Error, Mention, NoteId, NoteSummary, Property, PropertyKind, Result, ShownCard, limits,
};
use serde_json::json;
use tools::ToolContext;

use crate::{
    conversation::record::{PastTurn, Record},
    fields,
    language::{Cue, Words, cues, dates::Calendar},
};

/// Of the board in play. On a larger one, the others are found by searching.
const MOST_CARDS: usize = 5_000;
/// How many turns back "it" can reach.
const MEMORY: usize = 3;

pub struct Scene {
    pub calendar: Calendar,
    pub boards: Vec<Board>,
    pub board: Board,
    pub cards: Vec<NoteSummary>,
    pub properties: Vec<Property>,
    pub tags: Vec<String>,
    pub people: Vec<Person>,
    /// The open note, the selected cards, or the notes that the message points at.
    pub on_screen: Vec<NoteSummary>,
    /// What the last answer or command was about.
    pub recent: Vec<NoteSummary>,
    /// The user has opened or selected something since then.
    pub screen_is_newer: bool,
}

/// Somebody whom cards can be assigned to.
#[derive(Clone, Debug, PartialEq)]
pub struct Person {
    pub name: String,
    /// As the assignee property takes it.
    pub value: String,
}

impl Scene {
    /// `earlier` are the turns before this one.
    pub async fn load(tools: &ToolContext, earlier: &[PastTurn]) -> Result<Self> {
        let ToolContext { store, actor, screen, .. } = tools;
        let screen = screen.clone().unwrap_or_default();
        let in_play = screen.board.as_ref().map_or(BoardRef::Workspace, |showing| showing.board);
        let mentioned = screen
            .context
            .mentions
            .iter()
            .filter_map(|mention| if let Mention::Note(note) = mention { Some(note.id) } else { None });
        let mut pointed: Vec<_> = mentioned.collect();
        if pointed.is_empty() {
            pointed.extend(screen.context.note.iter().chain(&screen.context.selected));
        }
        let last = earlier.iter().rev().take(MEMORY).find_map(|turn| Some((turn, referents(turn)?)));
        let (boards, properties, tags, members, on_screen, recent, cards) = tokio::try_join!(
            store.uncounted_boards(actor),
            store.properties(actor),
            store.tag_names(actor),
            store.members(actor),
            store.summaries(actor, &pointed),
            store.summaries(actor, last.map_or(&[], |(_, ids)| &ids[..ids.len().min(limits::BULK)])),
            tools::select(tools, json!({ "board": tools::board_id(in_play) }), MOST_CARDS),
        )?;
        let cards = cards.notes;
        let people =
            match fields::assignee(&properties, &cards).filter(|property| property.kind != PropertyKind::Person) {
                Some(property) => imported_people(property, &cards),
                None => members
                    .into_iter()
                    .map(|member| Person { name: member.person.name, value: member.person.email })
                    .collect(),
            };
        let screen_is_newer = last.is_none_or(|(turn, _)| {
            let (then, now) = (&turn.opening.context, &screen.context);
            (then.note, &then.selected) != (now.note, &now.selected) || !now.mentions.is_empty()
        });
        Ok(Self {
            calendar: Calendar::of(tools.clock, actor.week_start),
            board: boards.iter().find(|board| board.link.id == in_play).cloned().ok_or(Error::NotFound)?,
            recent: recent.into_iter().filter(|note| !note.trashed).collect(),
            boards,
            cards,
            properties,
            tags,
            people,
            on_screen,
            screen_is_newer,
        })
    }

    pub fn due(&self) -> Option<&Property> {
        fields::due(&self.properties, &self.cards)
    }

    pub fn priority(&self) -> Option<&Property> {
        fields::priority(&self.properties, &self.cards)
    }

    pub fn assignee(&self) -> Option<&Property> {
        fields::assignee(&self.properties, &self.cards)
    }

    pub fn shown(&self, notes: &[NoteSummary]) -> Vec<ShownCard> {
        let due = self.due().map(|property| property.name.as_str());
        notes.iter().map(|note| ShownCard::of(note, due)).collect()
    }

    /// The board in play, for a note that is on none.
    pub fn board_of(&self, note: &NoteSummary) -> &Board {
        let own = note.card.as_ref().and_then(|card| self.boards.iter().find(|board| board.link.id == card.board.id));
        own.unwrap_or(&self.board)
    }

    /// What a pronoun in these words stands for.
    pub fn referents(&self, words: &Words) -> &[NoteSummary] {
        let prefers_screen = self.screen_is_newer || words.has(cues::THIS) || words.has("these, select*, selec*");
        if self.recent.is_empty() || (prefers_screen && !self.on_screen.is_empty()) {
            &self.on_screen
        } else {
            &self.recent
        }
    }
}

/// The pending columns whose names say so.
pub fn columns_like(board: &Board, cue: Cue) -> Vec<&Column> {
    board.columns.iter().filter(|column| !column.finished && Words::new(&column.name).has(cue)).collect()
}

fn referents(turn: &PastTurn) -> Option<&Vec<NoteId>> {
    turn.records.iter().find_map(|record| if let Record::Referents(ids) = record { Some(ids) } else { None })
}

fn imported_people(property: &Property, cards: &[NoteSummary]) -> Vec<Person> {
    let used = cards.iter().filter_map(|card| Some(fields::value(card, property)?.to_string()));
    let mut values: Vec<_> = if property.kind.has_options() { property.options.clone() } else { used.collect() };
    values.sort();
    values.dedup();
    values
        .into_iter()
        .map(|value| Person { name: value.split('@').next().unwrap_or_default().to_owned(), value })
        .collect()
}
