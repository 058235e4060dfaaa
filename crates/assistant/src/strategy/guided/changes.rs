//! What a clause sets: a column, a date, a person, an option. They are read from its words, never from the model's.

use chrono::NaiveDate;
use domain::{Board, Column, ME};

use super::{
    description::level,
    mentions::{self, Mention, Named, TOWARDS, lead},
    scene::{Scene, columns_like},
};
use crate::language::{
    Cue, Span, Words, cues,
    lengths::{self, Length},
    mood,
};

/// Says that what follows is how the card is now.
const SOURCE: Cue = "from, out of, of, off, assigned to, belong* to, owned by, tagged, de, do, da, du, atribuid* a, atribuid* para, attribue* a, assigne* a";
/// Whom somebody speaks to is not given the card.
const SPEECH: Cue = "talk* to, spoke to, speak* to, said to, sent to, according to, wait* for, parle a, demande a, dit a, falei pra, disse a";
/// Follows the name of whoever is given the card.
const TAKES_OVER: Cue = "s doing, s taking, s handling, is doing, is taking, is handling, takes, will do, will take, fica com, assume, s en occupe, s en charge";

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Column(Destination),
    Due(Option<NaiveDate>),
    /// With whether it goes back in time.
    Shift(Length, bool),
    /// More than one is a name that several people have.
    Assignee(Vec<String>),
    /// With the property's name first.
    Option(String, Option<String>),
    Tag(String, bool),
    Title(String),
    Pinned(bool),
    Trash,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    /// On a board that the message named, or else on the card's own.
    Named(Option<Board>, Option<String>),
    Finished,
    UnderWay,
    Waiting,
    Pending,
}

impl Destination {
    /// For a card of the board `own`. A name that this lacks is looked for on the board in play.
    pub fn column<'a>(&'a self, own: &'a Board, scene: &'a Scene) -> Option<(&'a Board, &'a Column)> {
        let pending = |board: &'a Board| board.columns.iter().filter(|column| !column.finished);
        let like = |cue| columns_like(own, cue).into_iter().next();
        let column = match self {
            Self::Named(board, Some(name)) => {
                let boards = board.iter().chain([own, &scene.board]);
                return boards
                    .flat_map(|board| board.columns.iter().map(move |column| (board, column)))
                    .find(|(_, column)| column.name == *name);
            }
            Self::Named(board, None) => return board.as_ref().and_then(|board| Some((board, pending(board).next()?))),
            Self::Finished => {
                let is_dropped = |column: &&Column| {
                    Words::new(&column.name).has("archiv*, arquiv*, cancel*, annul*, abandon*, won t")
                };
                own.columns.iter().filter(|column| column.finished).min_by_key(is_dropped)
            }
            Self::UnderWay => like(cues::DOING_COLUMN).or_else(|| {
                pending(own).skip(1).find(|column| {
                    ![cues::TO_DO_COLUMN, cues::WAITING].iter().any(|cue| Words::new(&column.name).has(cue))
                })
            }),
            Self::Waiting => like(cues::WAITING),
            Self::Pending => like("to do, todo, a fazer, por fazer, a faire").or_else(|| pending(own).next()),
        };
        column.map(|column| (own, column))
    }
}

/// Takes the words that say what is to be set. `words` has the card's name taken already, and `name` is where that stood.
///
/// Of a description such as "Ana's cards in Review", the words could be values too, so there only one is taken.
pub fn take(words: &mut Words, scene: &Scene, name: Option<&Span>, is_description: bool) -> Vec<Change> {
    let whole = words.clone();
    let mut without_board = words.clone();
    let board = mentions::take_board(&mut without_board, scene).filter(|board| {
        !is_description || whole.mentions(&board.link.title).iter().any(|span| lead(&whole, span, TOWARDS).is_some())
    });
    if board.is_some() {
        *words = without_board;
    }
    let mut found = mentions::find(words, scene, board.unwrap_or(&scene.board));
    if found.is_empty() {
        found = scene
            .boards
            .iter()
            .map(|other| mentions::find(words, scene, other))
            .find(|found| !found.is_empty())
            .unwrap_or_default();
    }
    let length =
        lengths::length(words).filter(|(span, _)| found.iter().all(|mention| !mention.span.contains(&span.start)));
    let clears = whole.has(cues::CLEAR);
    found.retain(|mention| !is_source(&whole, mention));
    // What comes before both the order and the card's name only tells a story.
    let order = mood::order_at(&whole).into_iter().chain(name.map(|name| name.start)).min().unwrap_or_default();
    let begins = (0..=order).rev().find(|at| whole.gap(*at).contains([',', '.', ';'])).unwrap_or_default();
    if found.iter().any(|mention| mention.span.start >= begins) && !(is_description && is_handover(&whole, &found)) {
        found.retain(|mention| mention.span.start >= begins);
    }
    found.sort_by_key(|mention| (is_led(&whole, mention), mention.span.start));

    let mut changes: Vec<Change> = Vec::new();
    if let Some((span, length)) = length
        .filter(|_| !found.iter().any(|mention| matches!(mention.what, Named::Date(_)) && is_led(&whole, mention)))
    {
        changes.push(Change::Shift(length, whole.has(cues::EARLIER) && !whole.has("later, back, plus tard, depois")));
        found.retain(|mention| !matches!(mention.what, Named::Date(_)));
        words.take(span);
    }
    if is_description && is_handover(&whole, &found) && !found.iter().any(|mention| is_led(&whole, mention)) {
        found.retain(|mention| matches!(mention.what, Named::People(_) | Named::Me));
        found.truncate(1);
    }
    for mention in found.into_iter().rev() {
        let change = match &mention.what {
            Named::Column(name) => Change::Column(Destination::Named(board.cloned(), Some(name.clone()))),
            Named::Date(when) => Change::Due(Some(when.day)),
            Named::People(people) => Change::Assignee(people.iter().map(|person| person.value.clone()).collect()),
            Named::Me => Change::Assignee(vec![ME.to_owned()]),
            Named::Option(property, option) => Change::Option(property.clone(), Some(option.clone())),
        };
        let is_first = changes.is_empty();
        let is_new_kind = changes.iter().all(|known| std::mem::discriminant(known) != std::mem::discriminant(&change));
        let stands_alone = is_led(&whole, &mention)
            || matches!(mention.what, Named::Option(..))
            || (matches!(mention.what, Named::People(_)) && whole.at(mention.span.end, TAKES_OVER).is_some())
            || lead(&whole, &mention.span, "in, due, on, by, em, dans, prazo, echeance").is_some();
        let is_aside = mention.what == Named::Me
            && whole.at(mention.span.start, "for me, pra mim, para mim, pour moi").is_some()
            && !whole.has(cues::ASSIGN);
        let is_denied = !is_led(&whole, &mention)
            && lead(&whole, &mention.span, "not, t, no longer, nao, nao esta, nao foi, pas, pas encore, plus")
                .is_some();
        if !is_aside && !is_denied && (is_first || (is_new_kind && stands_alone && !is_description)) {
            changes.push(change);
            words.take(mention.span);
        }
    }
    if changes.is_empty() {
        changes.extend(
            board
                .map(|board| Change::Column(Destination::Named(Some(board.clone()), None)))
                .or_else(|| take_implied(words, scene, clears)),
        );
    }
    changes
}

/// Whether the words say outright what something is to become: "to Friday", "for Kit".
pub fn names_a_value(words: &Words, scene: &Scene) -> bool {
    let is_report = mood::is_report(words) && !mood::is_order(words);
    // In "close the cards in Review", the column only says which.
    let needs_none = mood::order_at(words)
        .is_some_and(|at| words.at(at, cues::FINISH).or_else(|| words.at(at, cues::DELETE)).is_some());
    mentions::find(words, scene, &scene.board).iter().any(|mention| {
        let is_led = is_led(words, mention) && !is_source(words, mention);
        match &mention.what {
            Named::Date(when) => {
                (is_led
                    || when.days.first.is_none()
                    || mood::order_at(words).is_some_and(|at| words.at(at, cues::POSTPONE).is_some()))
                    && when.day >= scene.calendar.today
            }
            _ if needs_none => false,
            Named::People(_) | Named::Me => is_led && !is_report,
            // "On hold" and "en cours" bring their own preposition.
            Named::Column(_) => {
                is_led
                    || lead(words, &mention.span, "back in, back on").is_some()
                    || (words.at(mention.span.start, "in, on, em, en, a faire").is_some() && mood::is_order(words))
            }
            Named::Option(..) => is_led,
        }
    })
}

/// A change that is said without naming its value.
fn take_implied(words: &mut Words, scene: &Scene, clears: bool) -> Option<Change> {
    let priority =
        scene.priority().map(|property| (property, property.options.iter().min_by_key(|option| level(option))));
    let mut take = |cue| words.take_all(cue);
    Some(if take(cues::UNPIN) {
        Change::Pinned(false)
    } else if take(cues::PIN) {
        Change::Pinned(true)
    } else if take(cues::REOPEN) {
        Change::Column(Destination::Pending)
    } else if clears && take(cues::DATE) {
        Change::Due(None)
    } else if take("unassign*, desatribu*, desassign*")
        || (clears && take("assignee, owner, responsavel, responsable, nobody, no one, ninguem, personne"))
    {
        Change::Assignee(Vec::new())
    } else if let Some((property, _)) = priority.filter(|_| clears && take(cues::PRIORITY)) {
        Change::Option(property.name.clone(), None)
    } else if take(cues::TAKE_ON) {
        Change::Assignee(vec![ME.to_owned()])
    } else if let Some((property, top)) = priority.filter(|_| !clears && take(cues::URGENT)) {
        Change::Option(property.name.clone(), top.cloned())
    } else if !clears && take(cues::WAITING) {
        Change::Column(Destination::Waiting)
    } else {
        return None;
    })
}

fn is_source(words: &Words, Mention { span, what }: &Mention) -> bool {
    let is_possessive = matches!(what, Named::People(_))
        && words.get(span.end) == "s"
        && words.at(span.end + 1, "taking, doing, handling, picking, going to, gonna, got").is_none();
    let is_prefixed = (matches!(what, Named::Option(..)) && lead(words, span, "de").is_some())
        || lead(words, span, "deadline of, date of, priority of").is_some();
    is_possessive
        || (lead(words, span, SOURCE).is_some()
            && !is_prefixed
            && words.at(span.start, "de la semaine, da semana").is_none())
        || lead(words, span, SPEECH).is_some()
}

fn is_led(words: &Words, Mention { span, what }: &Mention) -> bool {
    let is_within =
        words.at(span.start, "to me, a moi, a mim, pra mim, para mim, comigo, until, till, til, ate, jusqu").is_some();
    let is_article = lead(words, span, "a").is_some_and(|at| words.written(at) == "a")
        && matches!(what, Named::Column(_) | Named::Date(_));
    is_within || (lead(words, span, TOWARDS).is_some() && !is_article)
}

/// "Give Kit all the late ones."
fn is_handover(words: &Words, found: &[Mention]) -> bool {
    words.has(cues::ASSIGN) && found.iter().any(|mention| matches!(mention.what, Named::People(_) | Named::Me))
}
