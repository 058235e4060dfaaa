//! "Ana's overdue cards in Review": the words that describe cards, as the filters of `list_notes`.

use domain::{Board, Criterion, Days, ME, Moment, NOBODY, NoteSummary, PropertyKind, PropertyValue, Ranking, Result};
use serde_json::{Map, Value, json};
use tools::{Selection, ToolContext};

use super::{
    mentions::{self, Mention, Named},
    scene::{Scene, columns_like},
};
use crate::{
    fields,
    language::{Cue, Span, Words, cues},
};

const MOST_FOUND: usize = 10_000;
const RANKINGS: [(Cue, Ranking); 5] = [
    (cues::MOST_URGENT, Ranking::MostUrgent),
    (cues::EARLIEST, Ranking::Earliest),
    (cues::LATEST, Ranking::Latest),
    (cues::OLDEST, Ranking::Oldest),
    (cues::NEWEST, Ranking::Newest),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Description {
    /// The board that it names.
    pub board: Option<Board>,
    pub columns: Vec<String>,
    pub without_columns: Vec<String>,
    pub tags: Vec<String>,
    pub without_tags: Vec<String>,
    /// Any of these: `me`, `none`, or values of the assignee property.
    pub people: Vec<String>,
    /// One name stood for several people.
    pub is_ambiguous: bool,
    /// Each with its property's name first.
    pub options: Vec<(String, String)>,
    pub due: Option<Due>,
    pub finished: Option<bool>,
    pub period: Option<(Moment, Days)>,
    /// Notes of the whole workspace, cards or not.
    pub any_note: bool,
    pub trashed: bool,
    pub ranking: Option<Ranking>,
    /// It asks for something that no card here can be, such as waiting, on a board with no such column or tag.
    pub impossible: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Due {
    Late,
    Within(Days),
    Never,
}

impl Description {
    /// Takes the words that it understands. In a question, a bare "today" is no filter.
    pub fn take_from(words: &mut Words, scene: &Scene, is_question: bool) -> Self {
        words.take_all("this table, this calendar, this view, nesta tabela, desta tabela, neste calendario, ce calendrier, cette vue");
        let whole = words.clone();
        let mut it = Self { board: mentions::take_board(words, scene).cloned(), ..Self::default() };
        let board = &it.board.clone().unwrap_or_else(|| scene.board.clone());
        // "Due next" ranks, but not in "due next week".
        let dated: Vec<_> = scene.calendar.find(words).into_iter().flat_map(|when| when.span).collect();
        let is_undated = |span: &Span| span.clone().all(|at| !dated.contains(&at));
        let ranks = |cue| words.find(cue).filter(is_undated).is_some() && words.take_all(cue);
        it.ranking = RANKINGS.into_iter().map(|(cue, _)| cue).position(ranks).map(|place| RANKINGS[place].1);
        if words.take_all(cues::NOT_STARTED) {
            it.columns = or_first(board, cues::TO_DO_COLUMN, 0);
        }
        if words.take_all(cues::NOBODY) {
            it.people.push(NOBODY.to_owned());
        }
        // "What haven't we done?"
        let undone = words
            .find(cues::FINISHED)
            .filter(|span| whole.only(span.start.saturating_sub(3)..span.start).has(cues::NEGATION));
        it.finished = (words.take_all(cues::PENDING) || undone.is_some()).then_some(false);
        undone.into_iter().for_each(|span| words.take(span));
        it.due =
            (words.take_all(cues::UNDATED).then_some(Due::Never)).or(words.take_all(cues::LATE).then_some(Due::Late));
        for (span, tag) in mentions::tags(words, scene) {
            if mentions::is_called_a_tag(&whole, &span) {
                if is_negated(&whole, &span) { &mut it.without_tags } else { &mut it.tags }.push(tag.clone());
                words.take(span);
            }
        }
        let mut dates = Vec::new();
        for Mention { span, what } in mentions::find(words, scene, board) {
            match what {
                Named::Column(name) if is_negated(&whole, &span) => it.without_columns.push(name),
                Named::Column(name) => it.columns.push(name),
                Named::People(people) => {
                    it.is_ambiguous |= people.len() > 1;
                    it.people.extend(people.into_iter().map(|person| person.value));
                }
                // "List them for me" is only polite.
                Named::Me
                    if (words.at(span.start, "for me, pra mim, para mim, pour moi").is_some()
                        && !is_shared_out(scene))
                        || (words.at(span.start, "to me").is_some() && whole.has("read")) => {}
                Named::Me => it.people.push(ME.to_owned()),
                Named::Option(property, option) => it.options.push((property, option)),
                Named::Date(when) => dates.push(when.days),
            }
            words.take(span);
        }
        it.take_states(words, scene, board);
        it.take_dates(words, scene, &dates, is_question);
        if it.people.is_empty() && whole.has(cues::MY) && is_shared_out(scene) && !it.is_plain() && !it.any_note {
            it.people.push(ME.to_owned());
        }
        it.people.dedup();
        it
    }

    /// Whether it would take in every pending card of its board.
    pub fn is_plain(&self) -> bool {
        *self
            == Self {
                board: self.board.clone(),
                finished: self.finished.filter(|finished| !finished),
                ..Self::default()
            }
    }

    /// The arguments of `list_notes`, once for each person.
    pub fn filters(&self, scene: &Scene) -> Vec<Value> {
        let test = |name: &str, op: &str, value: &str| json!({ "name": name, "op": op, "value": value });
        let mut tests: Vec<_> = self.options.iter().map(|(property, option)| test(property, "is", option)).collect();
        tests.extend(scene.due().zip(self.due).map(|(property, due)| match due {
            Due::Late => test(&property.name, "less_than", "today"),
            Due::Within(days) => test(&property.name, "is", &period(days)),
            Due::Never => test(&property.name, "is_empty", ""),
        }));
        let board = self.board.as_ref().or((!self.any_note).then_some(&scene.board));
        let is_pending_unless_said = self.columns.is_empty() && !self.any_note;
        let mut fields = vec![
            ("board", json!(board.map(|board| tools::board_id(board.link.id)))),
            ("columns", json!(self.columns)),
            ("without_columns", json!(self.without_columns)),
            ("finished", json!(self.finished.or(is_pending_unless_said.then_some(false)))),
            ("tags", json!(self.tags)),
            ("without_tags", json!(self.without_tags)),
            ("trashed", json!(self.trashed.then_some(true))),
        ];
        fields.extend(self.period.map(|(moment, days)| (moment.name(), json!(period(days)))));
        let for_person = |person: Option<&String>| {
            let (mut fields, mut tests) = (fields.clone(), tests.clone());
            match (person, scene.assignee().filter(|property| property.kind != PropertyKind::Person)) {
                (Some(person), Some(imported)) if person == NOBODY => tests.push(test(&imported.name, "is_empty", "")),
                (Some(person), Some(imported)) if person != ME => tests.push(test(&imported.name, "is", person)),
                _ => fields.push(("assignee", json!(person))),
            }
            fields.push(("properties", json!(tests)));
            let given = fields.into_iter().filter(|(_, value)| !value.is_null() && *value != json!([]));
            Value::from(given.map(|(name, value)| (name.to_owned(), value)).collect::<Map<_, _>>())
        };
        if self.people.is_empty() {
            vec![for_person(None)]
        } else {
            self.people.iter().map(Some).map(for_person).collect()
        }
    }

    /// The notes that fit it and the screen's filters.
    pub async fn select(&self, tools: &ToolContext, scene: &Scene) -> Result<Selection> {
        let board = self.board.as_ref().unwrap_or(&scene.board).link.id;
        let mut all = Selection { notes: Vec::new(), total: 0, criteria: Vec::new() };
        let under = tools.screen.as_ref().and_then(|screen| screen.context.filters.under()).filter(|_| self.any_note);
        for mut filters in self.filters(scene) {
            _ = under.map(|note| filters["under"] = json!(note));
            let mut found = match self.any_note {
                true => tools::select(tools, filters, MOST_FOUND).await?,
                false => tools::select_on_screen(tools, board, filters, MOST_FOUND).await?,
            };
            let loaded = found.notes.len();
            found.notes.retain(|note| all.notes.iter().all(|known| known.id != note.id));
            all.total += found.total - (loaded - found.notes.len());
            all.notes.extend(found.notes);
            found.criteria.retain(|criterion| !all.criteria.contains(criterion));
            all.criteria.extend(found.criteria);
        }
        let is_late_test =
            |criterion: &Criterion| matches!(criterion, Criterion::Property { value, .. } if value == "today");
        all.criteria.retain(|criterion| match criterion {
            Criterion::Board(_) => self.board.is_some(),
            other => self.due != Some(Due::Late) || !(is_late_test(other) || *other == Criterion::Finished(false)),
        });
        all.criteria.splice(0..0, (self.due == Some(Due::Late)).then_some(Criterion::Overdue));
        all.criteria.extend(self.impossible.clone().map(Criterion::About));
        if self.impossible.is_some() {
            (all.notes, all.total) = (Vec::new(), 0);
        }
        Ok(all)
    }

    /// The words for a state that no column has as its name.
    fn take_states(&mut self, words: &mut Words, scene: &Scene, board: &Board) {
        let tag_like = |cue| scene.tags.iter().find(|tag| Words::new(tag).has(cue)).cloned();
        if let Some(span) = words.find(cues::WAITING).filter(|span| words.at(span.end, "for me").is_none()) {
            let columns = columns_like(board, cues::WAITING);
            match tag_like(cues::WAITING) {
                _ if !self.columns.is_empty() => {}
                _ if !columns.is_empty() => self.columns.extend(columns.iter().map(|column| column.name.clone())),
                Some(tag) => self.tags.push(tag),
                None => self.impossible = Some(words.written(span).to_owned()),
            }
            words.take_all(cues::WAITING);
        }
        if words.take_all(cues::UNDER_WAY) && self.columns.is_empty() {
            self.columns = or_first(board, cues::DOING_COLUMN, 1);
        }
        if words.take_all(cues::FINISHED) && self.columns.is_empty() {
            self.finished = self.finished.or(Some(true));
        }
        if words.take_all(cues::URGENT) && self.options.is_empty() {
            let top = scene
                .priority()
                .and_then(|property| Some((property, property.options.iter().min_by_key(|option| level(option))?)));
            match (tag_like(cues::URGENT), top) {
                (Some(tag), _) => self.tags.push(tag),
                (_, Some((property, option))) => self.options.push((property.name.clone(), option.clone())),
                _ => self.ranking = Some(Ranking::MostUrgent),
            }
        }
    }

    fn take_dates(&mut self, words: &mut Words, scene: &Scene, dates: &[Days], is_question: bool) {
        let today = scene.calendar.today;
        let span = dates.first().zip(dates.last()).map(|(from, to)| Days { first: from.first, last: to.last });
        let soon = Days { first: Some(today), last: today.checked_add_days(chrono::Days::new(7)) };
        let days = span.filter(|days| days.first.is_none() || days.last.is_none() || days.first <= days.last);
        let is_of_notes = words.has(cues::NOTES);
        self.trashed = is_question && words.take_all(cues::TRASH);
        let board = self.board.as_ref().unwrap_or(&scene.board);
        let is_finished = self.finished == Some(true)
            || board.columns.iter().any(|column| column.finished && self.columns.contains(&column.name));
        let has_begun = |days: &Days| days.first.is_none_or(|first| first <= today);
        match days.or(words.take_all(cues::UPCOMING).then_some(soon)) {
            Some(days) if is_finished && !words.has(cues::DUE) => self.period = Some((Moment::Moved, days)),
            Some(days) if has_begun(&days) && words.take_all(cues::CHANGED) => {
                self.period = Some((Moment::Updated, days))
            }
            Some(days) if has_begun(&days) && words.take_all(cues::CREATED) => {
                self.period = Some((Moment::Created, days))
            }
            Some(days)
                if is_question && days.last == Some(today) && days.first == days.last && !words.has(cues::DUE) => {}
            // "Overdue or due this week".
            Some(days) if self.due == Some(Due::Late) && days.last > Some(today) => {
                self.due = Some(Due::Within(Days { first: None, ..days }))
            }
            Some(days) => self.due = self.due.or(Some(Due::Within(days))),
            None => {}
        }
        let is_edited = matches!(self.period, Some((Moment::Created | Moment::Updated, _)));
        self.any_note = self.trashed
            || (is_question && self.due.is_none() && self.columns.is_empty() && (is_of_notes || is_edited));
        if scene.due().is_none() && matches!(self.due, Some(Due::Late | Due::Within(_))) {
            self.impossible = Some(String::new());
        }
    }
}

/// Sorts notes by a ranking, and returns how many share the first place. Those that it cannot rank go.
pub fn rank(notes: &mut Vec<NoteSummary>, ranking: Ranking, scene: &Scene) -> usize {
    let (due, priority) = (scene.due(), scene.priority());
    let day = |note: &NoteSummary| match fields::value(note, due?)? {
        date @ (PropertyValue::Date(_) | PropertyValue::At(_)) => date.day().map(|day| i64::from(day.to_epoch_days())),
        _ => None,
    };
    let urgency = |note: &NoteSummary| {
        let tagged = note.tags.iter().any(|tag| Words::new(&tag.name).has(cues::URGENT)).then_some(0);
        tagged.or_else(|| Some(level(&fields::value(note, priority?)?.to_string()) as i64))
    };
    let key = |note: &NoteSummary| match ranking {
        Ranking::Earliest => Some((day(note)?, 0)),
        Ranking::Latest => Some((-day(note)?, 0)),
        Ranking::MostUrgent => urgency(note)
            .or(day(note))
            .map(|_| (urgency(note).unwrap_or(UNRANKED as i64), day(note).unwrap_or(i64::MAX))),
        Ranking::Oldest => Some((note.created_at.timestamp_micros(), 0)),
        Ranking::Newest => Some((-note.created_at.timestamp_micros(), 0)),
    };
    notes.retain(|note| key(note).is_some());
    notes.sort_by_cached_key(|note| (key(note), note.title.clone()));
    notes.iter().take_while(|note| key(note) == key(&notes[0])).count()
}

/// A card with no priority counts as one of the middle.
const UNRANKED: usize = 2;

pub fn level(option: &str) -> usize {
    cues::LEVELS.iter().position(|level| Words::new(option).has(level)).unwrap_or(UNRANKED)
}

/// Whether most pending cards have an assignee, so that "my" means those assigned to the asker.
pub fn is_shared_out(scene: &Scene) -> bool {
    let pending = || scene.cards.iter().filter(|note| note.card.as_ref().is_some_and(|card| !card.finished));
    let members = scene.assignee().filter(|property| property.kind == PropertyKind::Person);
    members.is_some_and(|property| {
        pending().filter(|card| fields::value(card, property).is_some()).count() * 2 > pending().count()
    })
}

/// The columns whose names say so, or else the pending one at that place.
fn or_first(board: &Board, cue: Cue, place: usize) -> Vec<String> {
    let mut columns = columns_like(board, cue);
    if columns.is_empty() {
        columns.extend(board.columns.iter().filter(|column| !column.finished).nth(place));
    }
    columns.iter().map(|column| column.name.clone()).collect()
}

fn is_negated(words: &Words, span: &Span) -> bool {
    let links = "in, the, tagged, tag, yet, em, na, no, a, estao, esta, dans, en, le, encore, sont, etiqueta";
    let start = (0..3).fold(span.start, |start, _| words.before(start, links).map_or(start, |link| link.start));
    words.before(start, "not, t, without, outside, outside of, nao, sem, fora de, pas, sans, hors").is_some()
}

fn period(Days { first, last }: Days) -> String {
    let [from, to] = [first, last].map(|day| day.map(|day| day.to_string()).unwrap_or_default());
    if first == last { from } else { format!("{from}..{to}") }
}
