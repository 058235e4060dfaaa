//! The turns of conversations. What a turn says is opaque text here; the assistant gives it meaning.

use domain::{ConversationId, Ending, Error, Failure, Problem, Result, TurnId, text};
use sqlx::{query, query_scalar};

use crate::{
    change::Actor,
    db::{STOP, Store, Topic, on_constraint},
};

const LEASE_SECONDS: f64 = 15.0;
/// A conversation's title is its first question, cut to this many characters.
const LONGEST_TITLE: usize = 80;

#[derive(Clone, Copy)]
pub struct NewTurn<'a> {
    pub id: TurnId,
    pub conversation: ConversationId,
    pub opening: &'a str,
    /// The user's message, which the conversation history shows and searches.
    pub question: &'a str,
    /// The new turn takes the place of this one and of all later ones.
    pub replaces: Option<TurnId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoredTurn {
    pub id: TurnId,
    pub opening: String,
    pub records: Vec<String>,
    /// `None` while the turn runs.
    pub ending: Option<Ending>,
}

/// The right to write to a running turn. It lapses unless it is used or renewed every few seconds.
pub struct Lease {
    store: Store,
    turn: TurnId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TurnState {
    Running,
    StopRequested,
    /// The lease lapsed, and nothing was written.
    Lost,
}

impl Store {
    /// Starts a turn, and its conversation if that is new. `None` means that this turn had been started already.
    pub async fn begin_turn(&self, actor: &Actor, turn: NewTurn<'_>) -> Result<Option<Lease>> {
        let title = text::shorten(&text::one_line(turn.question), LONGEST_TITLE);
        let mut transaction = self.pool.begin().await?;
        query_scalar!(
            "insert into conversations as old (id, workspace_id, user_id, title, folded_title) values ($1, $2, $3, $4, $5)
             on conflict (id) do update set updated_at = now(), title = coalesce(nullif(old.title, ''), $4),
                 folded_title = coalesce(nullif(old.folded_title, ''), $5)
             where old.workspace_id = $2 and old.user_id = $3
             returning id",
            turn.conversation.as_str(),
            actor.workspace.as_str(),
            actor.user.as_str(),
            title,
            text::fold(&title),
        )
        .fetch_optional(&mut *transaction)
        .await?
        .ok_or(Error::NotFound)?;
        query!(
            "with first as (
                 select started_at from turns
                 where id = $2 and conversation_id = $1 and not exists (select from turns where id = $4)
             )
             update turns set replaced = replaced or (started_at >= (select started_at from first)) is true,
                 replaced_by = case when not replaced and started_at >= (select started_at from first) then $4 else replaced_by end,
                 ending = coalesce(ending, case when lease_until <= now() then $3 end)
             where conversation_id = $1 and (ending is null or started_at >= (select started_at from first))",
            turn.conversation.as_str(),
            turn.replaces as _,
            encode(&Ending::Failed(Failure::Interrupted)),
            turn.id.as_str(),
        )
        .execute(&mut *transaction)
        .await?;
        let started = query!(
            "with opened as (
                 update members set conversation_id = $2
                 where workspace_id = $6 and user_id = $7 and conversation_id is distinct from $2
             )
             insert into turns (id, conversation_id, opening, folded_text, lease_until)
             values ($1, $2, $3, $5, now() + make_interval(secs => $4)) on conflict (id) do nothing",
            turn.id.as_str(),
            turn.conversation.as_str(),
            turn.opening,
            LEASE_SECONDS,
            text::fold(turn.question),
            actor.workspace.as_str(),
            actor.user.as_str(),
        )
        .execute(&mut *transaction)
        .await
        .map_err(on_constraint("one_turn_runs_at_a_time", Problem::TurnRunning))?;
        transaction.commit().await?;
        Ok((started.rows_affected() == 1).then(|| Lease { store: self.clone(), turn: turn.id }))
    }

    /// A conversation's turns in order, less those that were replaced.
    pub async fn turns(&self, actor: &Actor, conversation: ConversationId) -> Result<Vec<StoredTurn>> {
        self.read_turns(actor, Some(conversation), None, 0).await
    }

    /// One turn, without its first `known` records.
    pub async fn turn(&self, actor: &Actor, turn: TurnId, known: usize) -> Result<StoredTurn> {
        self.read_turns(actor, None, Some(turn), known).await?.pop().ok_or(Error::NotFound)
    }

    async fn read_turns(
        &self,
        actor: &Actor,
        conversation: Option<ConversationId>,
        turn: Option<TurnId>,
        known: usize,
    ) -> Result<Vec<StoredTurn>> {
        let rows = query!(
            r#"select t.id as "id: TurnId", opening, ending, lease_until <= now() as "lapsed!",
                   array(select record from turn_records where turn_id = t.id and number > $5 order by number) as "records!"
               from turns t join conversations c on c.id = t.conversation_id
                   join members using (workspace_id, user_id)
               where c.workspace_id = $1 and c.user_id = $2 and ((t.conversation_id = $3 and not replaced) or t.id = $4)
               order by started_at"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            conversation as _,
            turn as _,
            known as i32,
        )
        .fetch_all(&self.pool)
        .await?;
        let turns = rows.into_iter().map(|row| {
            let stored = row.ending.and_then(|ending| serde_json::from_str(&ending).ok());
            let ending = stored.or(row.lapsed.then_some(Ending::Failed(Failure::Interrupted)));
            StoredTurn { id: row.id, opening: row.opening, records: row.records, ending }
        });
        Ok(turns.collect())
    }

    /// Whichever process runs the turn sees the request and ends it.
    pub async fn stop_turn(&self, actor: &Actor, turn: TurnId) -> Result<()> {
        query_scalar!(
            "update turns set stop_requested = true from conversations c
             where turns.id = $3 and c.id = conversation_id and c.workspace_id = $1 and c.user_id = $2
             returning turns.id",
            actor.workspace.as_str(),
            actor.user.as_str(),
            turn.as_str(),
        )
        .fetch_optional(&self.pool)
        .await?
        .ok_or(Error::NotFound)?;
        self.notify(Topic::Turn(turn), STOP).await;
        Ok(())
    }

    /// The parts of the last request of a turn that has ended.
    pub async fn prompt(&self, actor: &Actor, turn: TurnId) -> Result<Vec<String>> {
        let parts = query_scalar!(
            r#"select array(
                   select part from unnest(prompt) with ordinality as sent (hash, place) join prompt_parts p using (hash)
                   where p.conversation_id = c.id order by place
               ) as "parts!"
               from turns t join conversations c on c.id = conversation_id
               where t.id = $3 and c.workspace_id = $1 and c.user_id = $2"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            turn.as_str(),
        );
        parts.fetch_optional(&self.pool).await?.ok_or(Error::NotFound)
    }

    /// Answers the question that one step of a running turn has asked. The first answer stands.
    pub async fn decide(&self, actor: &Actor, turn: TurnId, step: usize, approved: bool) -> Result<()> {
        actor.must_be_person()?;
        query_scalar!(
            "insert into turn_decisions as first select t.id, $4, $5 from turns t join conversations c on c.id = conversation_id
             where t.id = $3 and c.workspace_id = $1 and c.user_id = $2 and ending is null
             on conflict (turn_id, step) do update set approved = first.approved returning turn_id",
            actor.workspace.as_str(),
            actor.user.as_str(),
            turn.as_str(),
            step as i32,
            approved,
        )
        .fetch_optional(&self.pool)
        .await?
        .ok_or(Error::NotFound)?;
        self.notify(Topic::Turn(turn), 0).await;
        Ok(())
    }
}

impl Lease {
    pub fn turn(&self) -> TurnId {
        self.turn
    }

    /// `None` until the user has decided.
    pub async fn decision(&self, step: usize) -> Result<Option<bool>> {
        let approved = query_scalar!(
            "select approved from turn_decisions where turn_id = $1 and step = $2",
            self.turn.as_str(),
            step as i32
        );
        Ok(approved.fetch_optional(&self.store.pool).await?)
    }

    pub async fn renew(&self) -> Result<TurnState> {
        self.write(&[], None, false).await
    }

    pub async fn append(&self, records: &[String]) -> Result<TurnState> {
        self.write(records, None, true).await
    }

    /// Appends without waiting for the disk. The next `append` makes this record durable too.
    pub async fn append_soon(&self, record: String) -> Result<TurnState> {
        self.write(&[record], None, false).await
    }

    /// Stores the last prompt, and the answer's text for searching the history.
    pub async fn keep(&self, prompt: &[String], answer: &str) -> Result<()> {
        query!(
            "with parts as (
                 select sha256(convert_to(part, 'UTF8')) as hash, part, place
                 from unnest($2::text[]) with ordinality as sent (part, place)
             ), turn as (
                 update turns set prompt = array(select hash from parts order by place), folded_text = folded_text || ' ' || $3
                 where id = $1 returning conversation_id
             )
             insert into prompt_parts select conversation_id, hash, part from turn, parts on conflict do nothing",
            self.turn.as_str(),
            prompt,
            text::fold(answer),
        )
        .execute(&self.store.pool)
        .await?;
        Ok(())
    }

    /// Puts back the turns that this one replaced, unless they had failed too.
    pub async fn give_back(&self) -> Result<()> {
        query!(
            "update turns set replaced = false, replaced_by = null
             where conversation_id = (select conversation_id from turns where id = $1) and replaced_by = $1
               and not starts_with(ending, '{\"failed\"')",
            self.turn.as_str(),
        )
        .execute(&self.store.pool)
        .await?;
        Ok(())
    }

    /// Adds the last records and ends the turn, together.
    pub async fn end(&self, records: &[String], ending: &Ending) -> Result<TurnState> {
        self.write(records, Some(encode(ending)), true).await
    }

    async fn write(&self, records: &[String], ending: Option<String>, durable: bool) -> Result<TurnState> {
        let news = !records.is_empty() || ending.is_some();
        let stop_requested = query_scalar!(
            "with turn as (
                 update turns set lease_until = now() + make_interval(secs => $2), ending = $4,
                     record_count = record_count + cardinality($3::text[])
                 where id = $1 and ending is null and lease_until > now()
                 returning record_count - cardinality($3::text[]) as earlier, stop_requested
             ), appended as (
                 insert into turn_records (turn_id, number, record)
                 select $1, earlier + ordinal, record from turn, unnest($3::text[]) with ordinality as new (record, ordinal)
             )
             select stop_requested from turn where $5 or set_config('synchronous_commit', 'off', true) = 'off'",
            self.turn.as_str(),
            LEASE_SECONDS,
            records,
            ending,
            durable,
        )
        .fetch_optional(&self.store.pool)
        .await?;
        if news {
            self.store.notify(Topic::Turn(self.turn), 0).await;
        }
        Ok(match stop_requested {
            Some(false) => TurnState::Running,
            Some(true) => TurnState::StopRequested,
            None => TurnState::Lost,
        })
    }
}

fn encode(ending: &Ending) -> String {
    serde_json::json!(ending).to_string()
}
