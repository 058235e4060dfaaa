//! Firing reminders, and snoozing them.

use chrono::{DateTime, Utc};
use domain::{Error, NoteId, Result, UserId};
use sqlx::{query, query_scalar};

use crate::{
    change::Actor,
    db::{Store, Topic},
};

const AT_ONCE: i64 = 500;

impl Store {
    /// Turns reminders that are due into notices and deliveries, in one statement, so that each fires once whenever a process
    /// dies. The assignees hear, or else whoever set it. Returns whether more may be due.
    pub async fn fire_reminders(&self, now: DateTime<Utc>) -> Result<bool> {
        let fired = query!(
            r#"with fired as (
                   update reminders set has_fired = true where ctid = any(array(
                       select ctid from reminders where not has_fired and due_at <= $1 order by due_at limit $2 for update skip locked
                   ))
                   returning note_id, user_id, due_at < $1 - interval '1 minute' as is_late
               ), told as (
                   insert into notices (workspace_id, user_id, kind, note_id, is_late)
                   select n.workspace_id, m.user_id, 'reminder', n.id, bool_or(is_late) from fired join notes n on n.id = note_id
                   left join columns c on c.id = n.column_id
                                      join members m on m.workspace_id = n.workspace_id and m.user_id = any(coalesce(
                       case when fired.user_id is not null then array[fired.user_id] end,
                       (select array_agg(person collate "C") from property_values join properties p on p.id = property_id, unnest(choices) person
                        where note_id = n.id and kind = 'person'),
                       array[(schedule->'reminder'->>'by') collate "C"]
                   ))
                   where trashed_at is null and not archived and finished is not true and not exists (
                       select from notes where id in (n.id, board_note_id) and (schedule->>'template')::boolean
                   )
group by 1, 2, 4
                   on conflict (note_id, user_id, comment_id) do update
                   set id = default, kind = 'reminder', author_id = null, created_at = now(), is_read = false, is_late = excluded.is_late
                   returning user_id, note_id, is_late
               )
               select (select count(*) from fired) as "fired!", array(
                   select distinct user_id from told, queue_deliveries(user_id, note_id, jsonb_build_object('notice', jsonb_build_object(
                       'kind', 'Reminder', 'is_late', is_late,
                       'note', (select jsonb_build_object('id', id, 'title', left(title, 200)) from notes where id = note_id)
                   )))
               ) as "people!: Vec<UserId>""#,
            now,
            AT_ONCE,
        );
        let fired = fired.fetch_one(&self.pool).await?;
        for person in fired.people {
            self.notify(Topic::Person(person), 0).await;
        }
        Ok(fired.fired == AT_ONCE)
    }

    /// Reminds the actor alone of a note once more, and marks its notice as read.
    pub async fn snooze(&self, actor: &Actor, note: NoteId, until: DateTime<Utc>) -> Result<()> {
        actor.must_be_person()?;
        let snoozed = query_scalar!(
            "with told as (update notices set is_read = true where user_id = $1 and note_id = $2 and kind = 'reminder' returning note_id)
             insert into reminders (note_id, user_id, due_at) select note_id, $1, $3 from told
             on conflict (note_id, user_id) do update set due_at = $3, has_fired = false returning note_id",
            actor.user.as_str(),
            note.as_str(),
            until,
        );
        snoozed.fetch_optional(&self.pool).await?.ok_or(Error::NotFound)?;
        self.notify(Topic::Person(actor.user), 0).await;
        Ok(())
    }
}
