//! Comments, the people that they mention, and the inbox.

use std::ops::Range;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{CommentId, Member, NoteLink, Person, Through, UserId, WorkspaceId};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Comment {
    pub id: CommentId,
    /// Unless the account is gone.
    pub author: Option<Person>,
    pub through: Through,
    /// Markdown.
    pub text: String,
    pub created_at: DateTime<Utc>,
    pub edited: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Notice {
    pub id: i64,
    pub kind: NoticeKind,
    pub workspace: (WorkspaceId, String),
    pub note: NoteLink,
    pub author: Option<Person>,
    /// The first words of the comment.
    pub excerpt: String,
    pub created_at: DateTime<Utc>,
    pub is_read: bool,
    /// A reminder that could not be given on time.
    #[serde(default)]
    pub is_late: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::Type), sqlx(type_name = "text", rename_all = "snake_case"))]
pub enum NoticeKind {
    Mention,
    /// On a note that the person is assigned to, or has commented on.
    Comment,
    Assignment,
    Reminder,
}

/// Each `@name` and `@email` of a member, in any case. The longest that fits counts, for all who have it.
pub fn mentions(text: &str, members: &[Member]) -> Vec<(Range<usize>, Vec<UserId>)> {
    let mut found: Vec<(Range<usize>, Vec<UserId>)> = Vec::new();
    for (at, _) in text.match_indices('@') {
        if text[..at].ends_with(char::is_alphanumeric) || found.last().is_some_and(|(last, _)| at < last.end) {
            continue;
        }
        let length = |Person { name, email, .. }: &Person| {
            begins_with(&text[at + 1..], email).max(begins_with(&text[at + 1..], name))
        };
        let Some(longest) = members.iter().filter_map(|member| length(&member.person)).max() else { continue };
        let named = members.iter().filter(|member| length(&member.person) == Some(longest));
        found.push((at..at + 1 + longest, named.map(|member| member.person.id).collect()));
    }
    found
}

/// How many bytes of `text` spell `name`, as whole words.
fn begins_with(text: &str, name: &str) -> Option<usize> {
    let mut rest = text.chars();
    let is_same = name.chars().all(|wanted| rest.next().is_some_and(|c| c.to_lowercase().eq(wanted.to_lowercase())));
    let goes_on = rest.as_str().starts_with(|c: char| c == '@' || (c.is_alphanumeric() && c < '\u{e00}'));
    (is_same && !goes_on).then(|| text.len() - rest.as_str().len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_name_counts_and_an_address_mentions_nobody() {
        let members = [("a", "Night"), ("b", "Night Équipe"), ("c", "desk")].map(|(id, name)| Member {
            person: Person {
                id: id.repeat(10).parse().unwrap(),
                name: name.into(),
                email: format!("{id}@desk.example"),
            },
            role: crate::Role::Editor,
        });
        let text = "@night équipe, @Night. (@c@desk.example) a@desk @Nightly @";
        let found: Vec<_> = mentions(text, &members).into_iter().map(|(range, who)| (&text[range], who)).collect();
        let id = |index: usize| vec![members[index].person.id];
        assert_eq!(found, [("@night équipe", id(1)), ("@Night", id(0)), ("@c@desk.example", id(2))]);
    }
}
