//! A person's inbox: mentions, comments, assignments and reminders, from all their workspaces.

use domain::{NoteId, NoteLink, Notice, NoticeKind, Person, Result, UserId, WorkspaceId, body, limits};
use sqlx::query;

use crate::{
    change::Actor,
    db::{Store, Topic},
};

impl Store {
    /// The notices, latest first. Those whose note is in the trash, or whose comment was deleted, are left out.
    pub async fn inbox(&self, actor: &Actor, only_unread: bool) -> Result<Vec<Notice>> {
        actor.must_be_person()?;
        let rows = query!(
            r#"select i.id, kind as "kind: NoticeKind", w.id as "workspace: WorkspaceId", w.name as workspace_name,
                   n.id as "note: NoteId", title, left(text, 1000) as text, i.created_at, is_read, is_late,
                   u.id as "author?: UserId", u.name as "name?", u.email as "email?"
               from notices i join workspaces w on w.id = i.workspace_id join notes n on n.id = i.note_id
                   left join comments c on c.id = comment_id left join users u on u.id = author_id
               where i.user_id = $1 and trashed_at is null and deleted is not true and not ($2 and is_read)
               order by i.id desc limit $3"#,
            actor.user.as_str(),
            only_unread,
            limits::NOTICES_SHOWN as i64,
        );
        let notices = rows.fetch_all(&self.pool).await?.into_iter().map(|row| Notice {
            id: row.id,
            kind: row.kind,
            workspace: (row.workspace, row.workspace_name),
            note: NoteLink { id: row.note, title: row.title },
            author: row.author.map(|id| Person {
                id,
                name: row.name.unwrap_or_default(),
                email: row.email.unwrap_or_default(),
            }),
            excerpt: body::excerpt(&row.text.unwrap_or_default()),
            created_at: row.created_at,
            is_read: row.is_read,
            is_late: row.is_late,
        });
        Ok(notices.collect())
    }

    /// Marks the notices about one note as read, or all of them.
    pub async fn mark_read(&self, actor: &Actor, note: Option<NoteId>) -> Result<()> {
        actor.must_be_person()?;
        let marked = query!(
            "update notices set is_read = true where user_id = $1 and not is_read and note_id = coalesce($2, note_id)",
            actor.user.as_str(),
            note as _,
        );
        if marked.execute(&self.pool).await?.rows_affected() > 0 {
            self.notify(Topic::Person(actor.user), 0).await;
        }
        Ok(())
    }
}
