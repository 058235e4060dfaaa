//! A person's conversations: the one that is open, and the history of the others.

use domain::{ConversationId, ConversationLink, Error, Limited, Result, limits, text};
use sqlx::{query, query_as, query_scalar};

use crate::{change::Actor, db::Store};

impl Store {
    /// The conversation that the actor has open. `None` is a new one, in which nothing has been sent.
    pub async fn open_conversation(&self, actor: &Actor) -> Result<Option<ConversationId>> {
        let open = query_scalar!(
            r#"select conversation_id as "id: ConversationId" from members where workspace_id = $1 and user_id = $2"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
        );
        Ok(open.fetch_optional(&self.pool).await?.flatten())
    }

    pub async fn switch_conversation(&self, actor: &Actor, to: Option<ConversationId>) -> Result<()> {
        let switched = query!(
            "update members set conversation_id = $3 where workspace_id = $1 and user_id = $2
               and ($3::text is null or exists (select from conversations where id = $3 and workspace_id = $1 and user_id = $2))",
            actor.workspace.as_str(),
            actor.user.as_str(),
            to as _,
        );
        if switched.execute(&self.pool).await?.rows_affected() == 0 { Err(Error::NotFound) } else { Ok(()) }
    }

    /// The conversations that have all these words in their title, a question or an answer, latest first.
    pub async fn conversations(&self, actor: &Actor, words: &str) -> Result<Vec<ConversationLink>> {
        Limited::Text.check(words.chars().count(), limits::SEARCH)?;
        let words: Vec<_> = text::fold(words).split_whitespace().map(str::to_owned).collect();
        let found = query_as!(
            ConversationLink,
            r#"select id as "id: ConversationId", title, updated_at from conversations c
               where workspace_id = $1 and user_id = $2 and not exists (
                   select from unnest($3::text[]) as word where strpos(folded_title, word) = 0 and not exists (
                       select from turns where conversation_id = c.id and not replaced and strpos(folded_text, word) > 0
                   )
               )
               order by updated_at desc limit $4"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            &words,
            limits::CONVERSATIONS_SHOWN as i64,
        );
        Ok(found.fetch_all(&self.pool).await?)
    }

    pub async fn rename_conversation(&self, actor: &Actor, id: ConversationId, title: &str) -> Result<()> {
        let title = text::checked_name(title)?;
        let renamed = query!(
            "update conversations set title = $4, folded_title = $5 where id = $3 and workspace_id = $1 and user_id = $2",
            actor.workspace.as_str(),
            actor.user.as_str(),
            id.as_str(),
            title,
            text::fold(&title),
        );
        if renamed.execute(&self.pool).await?.rows_affected() == 0 { Err(Error::NotFound) } else { Ok(()) }
    }

    /// Deletes a conversation for good, with its prompts. A running turn ends, and what its turns changed stays.
    pub async fn delete_conversation(&self, actor: &Actor, id: ConversationId) -> Result<()> {
        query!(
            "delete from conversations where id = $3 and workspace_id = $1 and user_id = $2",
            actor.workspace.as_str(),
            actor.user.as_str(),
            id.as_str(),
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }
}
