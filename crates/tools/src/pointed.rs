//! What a message points at, beyond the screen itself: selected text, and notes and boards named with `@`.

use domain::{Board, Error, Mention, Note, Result, ViewFilters, limits, text};
use store::{Actor, Store};

use crate::screen::{Screen, ScreenBoard, board_name, board_name_with_id, columns, json_string, quote, text_of};

/// Of each note, in characters.
const MENTIONED_TEXT: usize = 2_000;

/// `None` unless the note really holds that text. The editor has every line end as one line feed.
pub fn passage(note: &Note, passage: &str) -> Option<String> {
    let is_there = !passage.is_empty() && note.body.replace("\r\n", "\n").replace('\r', "\n").contains(passage);
    let how = if passage.chars().count() > limits::PASSAGE {
        "a long passage of it, which begins"
    } else {
        "this passage of it"
    };
    is_there.then(|| format!("The user has selected {how}: {}", json_string(&text::shorten(passage, limits::PASSAGE))))
}

/// Drops from the screen's context whatever `actor` may not see.
pub async fn add_mentions(
    store: &Store,
    actor: &Actor,
    boards: &[Board],
    mentions: &[Mention],
    screen: &mut Screen,
) -> Result<()> {
    let only_board = mentions.iter().filter(|mention| matches!(mention, Mention::Board(_))).count() == 1;
    for mention in mentions {
        match mention {
            Mention::Note(link) => match store.note(actor, link.id).await {
                Ok(note) => {
                    let (title, text) = (quote(&note.summary.title), text_of(&note, MENTIONED_TEXT));
                    let sentence = format!("The message points at the note {title} (id {}). {text}", link.id);
                    screen.say_with_outline(sentence, "The message points at a note.");
                    screen.quoted.push((&note.summary).into());
                }
                Err(Error::NotFound) => continue,
                Err(error) => return Err(error),
            },
            Mention::Board(link) => {
                let Some(board) = boards.iter().find(|board| board.link.id == link.id) else { continue };
                let mut rest = columns(board);
                if only_board && screen.board.as_ref().is_none_or(|showing| showing.board != link.id) {
                    rest.push_str(" For this message it counts as the board on screen.");
                    screen.board = Some(ScreenBoard { board: link.id, filters: ViewFilters::default() });
                }
                let sentence = |name: String| format!("The message points at {name}. {rest}");
                screen.say_with_outline(sentence(board_name_with_id(&board.link)), sentence(board_name(&board.link)));
            }
        }
        screen.context.mentions.push(mention.clone());
    }
    Ok(())
}
