//! Tells the people whom a note's text newly mentions.

use std::collections::HashMap;

use domain::{Member, NoteId, NoticeKind, Result, UserId, body, mentions};

use super::notices;
use crate::{change::Change, read::all_members};

pub(crate) async fn notify_new(change: &mut Change<'_>, note: NoteId, old: &str, new: &str) -> Result<()> {
    notify_from(change, &[change.actor.user], note, old, new).await
}

/// Each person is told that it was the first of `authors` other than themselves.
pub(crate) async fn notify_from(
    change: &mut Change<'_>,
    authors: &[UserId],
    note: NoteId,
    old: &str,
    new: &str,
) -> Result<()> {
    if !new.contains('@') {
        return Ok(());
    }
    let actor = change.actor;
    let members = all_members(change.db(), actor).await?;
    let before = counts(old, &members);
    let added = counts(new, &members).into_iter().filter(|(user, count)| before.get(user) < Some(count));
    for (user, _) in added {
        if let Some(author) = authors.iter().find(|author| **author != user) {
            notices::send_as(change, *author, &[user], NoticeKind::Mention, note, None).await?;
        }
    }
    Ok(())
}

fn counts(text: &str, members: &[Member]) -> HashMap<UserId, usize> {
    let mut counts = HashMap::new();
    let found = body::outside_code(text).into_iter().flat_map(|prose| mentions(prose, members));
    found.flat_map(|(_, people)| people).for_each(|user| *counts.entry(user).or_default() += 1);
    counts
}
