//! Following links, in either direction, and finding notes to link to.

use std::collections::HashMap;

use domain::{Limited, NoteId, NoteLink, NoteSummary, Result, body, limits, text};
use sqlx::{query, query_as, query_scalar};

use super::summary::{Query, push_visible, select};
use crate::{change::Actor, db::Store};

const MAX_BACKLINKS: i64 = 50;

impl Store {
    /// The notes outside the trash that link to this one, the latest first.
    pub async fn backlinks(&self, actor: &Actor, note: &NoteSummary) -> Result<Vec<NoteLink>> {
        let links = query_as!(
            NoteLink,
            r#"select id as "id!: NoteId", title as "title!" from visible_notes($1, $2, $6)
               where trashed_at is null and id <> $3 and id in (
                   select note_id from note_links where target_id = $3 or (target_id is null and name_key = $4)
               )
               order by updated_at desc limit $5"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            note.id.as_str(),
            text::name_key(&note.title),
            MAX_BACKLINKS,
            actor.is_ai(),
        );
        Ok(links.fetch_all(&self.pool).await?)
    }

    /// The note that `[[name]]` means in the text of `source`.
    pub async fn link_target(&self, actor: &Actor, source: NoteId, name: &str) -> Result<Option<NoteId>> {
        match (self.note_called(actor, source, name).await?, body::before_heading(name)) {
            (None, Some(title)) => self.note_called(actor, source, title).await,
            (found, _) => Ok(found),
        }
    }

    async fn note_called(&self, actor: &Actor, source: NoteId, name: &str) -> Result<Option<NoteId>> {
        let target = query_scalar!(
            r#"with bound as (select (select target_id from note_links where note_id = $3 and name_key = $4) as id)
               select n.id as "id!: NoteId" from visible_notes($1, $2, $5) n, bound
               where n.id = bound.id or n.id = $4 or (title_key = $4 and trashed_at is null)
               order by (n.id = bound.id and trashed_at is null) is true desc, trashed_at is null desc, created_at limit 1"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            source.as_str(),
            text::name_key(name),
            actor.is_ai(),
        );
        Ok(target.fetch_optional(&self.pool).await?)
    }

    /// The note that each of these names means in a comment on `source`, by name key.
    pub async fn link_targets(&self, actor: &Actor, source: NoteId, names: &[&str]) -> Result<HashMap<String, NoteId>> {
        let keys: Vec<_> = names.iter().take(limits::LINKS_PER_NOTE).map(|name| text::name_key(name)).collect();
        let titles: Vec<_> = keys.iter().map(|key| body::before_heading(key).unwrap_or(key).to_owned()).collect();
        let targets = query!(
            r#"select key as "key!", id as "id!: NoteId" from unnest($4::text[], $5::text[]) as links (key, short), lateral (
                   select id from visible_notes($1, $2, $6)
                   where trashed_at is null and (title_key in (key collate "C", short collate "C") or id = short collate "C"
                       or id = (select target_id from former_links where note_id = $3 and name_key = key collate "C"))
                   order by title_key <> key collate "C", created_at limit 1
               ) target"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            source.as_str(),
            &keys,
            &titles,
            actor.is_ai(),
        );
        Ok(targets.fetch_all(&self.pool).await?.into_iter().map(|row| (row.key, row.id)).collect())
    }

    /// The cards that a note's text links to.
    pub async fn linked_cards(&self, actor: &Actor, source: NoteId) -> Result<Vec<NoteId>> {
        let cards = query_scalar!(
            r#"select n.id as "id!: NoteId" from note_links join visible_notes($1, $2, $4) n on n.id = target_id
               where note_id = $3 and column_id is not null and exists (select from visible_notes($1, $2, $4) where id = $3)
               limit $5"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            source.as_str(),
            actor.is_ai(),
            limits::BULK as i64,
        );
        Ok(cards.fetch_all(&self.pool).await?)
    }

    /// The links in a note's text that lead to no note.
    pub async fn missing_links(&self, actor: &Actor, source: NoteId) -> Result<Vec<String>> {
        let names = query_scalar!(
            "select name from visible_notes($1, $2, $4) source join note_links on note_id = source.id
             where source.id = $3 and target_id is null
               and not exists (select from visible_notes($1, $2, $4) where title_key = name_key and trashed_at is null)
               and not exists (select from notes join members using (workspace_id) where id = name_key and user_id = $2 and not $4)
             order by name_key",
            actor.workspace.as_str(),
            actor.user.as_str(),
            source.as_str(),
            actor.is_ai(),
        );
        Ok(names.fetch_all(&self.pool).await?)
    }

    /// Notes whose titles have all these words: the very title, then those that begin so, then the latest.
    pub async fn suggest_notes(&self, actor: &Actor, words: &str, limit: i64) -> Result<Vec<NoteSummary>> {
        Limited::Text.check(words.chars().count(), limits::SEARCH)?;
        let words = text::fold(words.trim());
        let order = |query: &mut Query| {
            query.push(" order by n.folded_title = ").push_bind(words.clone());
            query
                .push(" desc, starts_with(n.folded_title, ")
                .push_bind(words.clone())
                .push(") desc, n.updated_at desc");
        };
        let mut query = select(actor);
        push_visible(query.push(" from (select n.* from"), actor);
        query.push(" where n.trashed_at is null and n.title <> ''");
        for word in words.split_whitespace() {
            query.push(" and strpos(n.folded_title, ").push_bind(word.to_owned()).push(") > 0");
        }
        order(&mut query);
        order(query.push(" limit ").push_bind(limit).push(") n"));
        self.fetch_summaries(query).await
    }
}
