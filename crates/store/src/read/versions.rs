//! A note's history.

use domain::{Error, NoteId, Result, Version, limits};
use sqlx::{query, query_as};

use crate::{change::Actor, db::Store};

impl Store {
    /// A note's versions, newest first.
    pub async fn versions(&self, actor: &Actor, id: NoteId) -> Result<Vec<Version>> {
        let versions = query_as!(
            Version,
            r#"select first_version as number, email as "author?", surface not in ('app', 'command') as "by_assistant!", saved_at,
                      array(select email from users where id = any(authors) and id is distinct from v.user_id order by email) as "others!"
               from visible_notes($1, $2, $5) n join note_versions v on note_id = n.id left join users u on u.id = v.user_id
               where n.id = $3 order by first_version desc limit $4"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            id.as_str(),
            limits::VERSIONS_SHOWN as i64,
            actor.is_ai(),
        );
        Ok(versions.fetch_all(&self.pool).await?)
    }

    /// The title and body at a version number. Several numbers may share one stored version.
    pub async fn version_text(&self, actor: &Actor, id: NoteId, number: i64) -> Result<(String, String)> {
        let text = query!(
            "select v.title, v.body from visible_notes($1, $2, $5) n join note_versions v on note_id = n.id
             where n.id = $3 and first_version <= $4 order by first_version desc limit 1",
            actor.workspace.as_str(),
            actor.user.as_str(),
            id.as_str(),
            number,
            actor.is_ai(),
        );
        text.fetch_optional(&self.pool).await?.map(|text| (text.title, text.body)).ok_or(Error::NotFound)
    }
}
