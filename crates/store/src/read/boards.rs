//! Boards, with their columns, totals and cards.

use domain::{Board, BoardLink, BoardRef, Column, ColumnId, Error, NoteId, NoteSummary, Result};
use sqlx::query;

use super::{
    filter::NoteFilter,
    summary::{Query, push_visible, select},
};
use crate::{change::Actor, db::Store};

/// How many cards of each column to read. Totals are exact whatever the limits.
#[derive(Clone, Copy, Debug)]
pub struct CardLimits {
    /// The number of cards from the top of each column.
    pub per_column: usize,
    /// When set, finished columns give only this many, those that arrived last.
    pub latest_finished: Option<usize>,
}

#[derive(Clone, Copy)]
enum Pick {
    Top,
    Latest,
}

impl Store {
    /// Every board outside the trash, the workspace's first, with its columns' totals and no cards.
    pub async fn boards(&self, actor: &Actor) -> Result<Vec<Board>> {
        self.outlines(actor, None, true).await
    }

    /// As [`Store::boards`], for finding one by name. Every total is zero.
    pub async fn uncounted_boards(&self, actor: &Actor) -> Result<Vec<Board>> {
        self.outlines(actor, None, false).await
    }

    pub async fn board(&self, actor: &Actor, id: BoardRef, filter: &NoteFilter, limits: CardLimits) -> Result<Board> {
        let outline = self.outlines(actor, Some(id), true).await?.pop().ok_or(Error::NotFound)?;
        self.with_cards(actor, self.filtered(actor, outline, filter).await?, filter, limits).await
    }

    /// Splits the totals of one of [`Store::boards`] into the cards that pass the filter and those that it hides.
    pub async fn filtered(&self, actor: &Actor, mut board: Board, filter: &NoteFilter) -> Result<Board> {
        if *filter != NoteFilter::default() {
            let columns: Vec<_> = board.columns.iter().map(|column| column.id).collect();
            let mut query = Query::new("select n.column_id, count(*) from");
            push_visible(&mut query, actor);
            filter.push_for_board(query.push(" where n.column_id = any(").push_bind(columns).push(") and"), actor)?;
            let counts: Vec<(ColumnId, i64)> = query.push(" group by 1").build_query_as().fetch_all(&self.pool).await?;
            for column in &mut board.columns {
                let passing = counts.iter().find(|(id, _)| *id == column.id).map_or(0, |(_, count)| *count as usize);
                let all = if filter.archived == Some(true) { column.archived } else { column.total };
                (column.total, column.hidden) = (passing, all.saturating_sub(passing));
            }
        }
        Ok(board)
    }

    /// Adds the cards that pass the filter, in board order.
    pub async fn with_cards(
        &self,
        actor: &Actor,
        mut board: Board,
        filter: &NoteFilter,
        limits: CardLimits,
    ) -> Result<Board> {
        let (latest, top): (Vec<_>, Vec<_>) =
            board.columns.iter().partition(|column| column.finished && limits.latest_finished.is_some());
        let (top, latest) = futures::try_join!(
            self.cards(actor, &top, filter, Pick::Top, limits.per_column),
            self.cards(actor, &latest, filter, Pick::Latest, limits.latest_finished.unwrap_or_default()),
        )?;
        for card in top.into_iter().chain(latest) {
            let home = card.card.as_ref().map(|place| place.column);
            if let Some(column) = board.columns.iter_mut().find(|column| Some(column.id) == home) {
                column.cards.push(card);
            }
        }
        Ok(board)
    }

    /// Of the board's pending cards that pass the filter: how many have an assignee, and how many have the actor as one.
    pub async fn count_assigned(&self, actor: &Actor, board: &Board, filter: &NoteFilter) -> Result<(usize, usize)> {
        let pending: Vec<_> = board.columns.iter().filter(|column| !column.finished).map(|column| column.id).collect();
        let mut query = Query::new("select count(distinct n.id), count(distinct n.id) filter (where ");
        query.push_bind(actor.user).push(" = any(held.choices)) from");
        push_visible(&mut query, actor);
        query.push(" join property_values held on held.note_id = n.id where held.property_id = any(array(");
        query.push("select id from properties where kind = 'person' and workspace_id = ").push_bind(actor.workspace);
        filter.push_for_board(query.push(")) and n.column_id = any(").push_bind(pending).push(") and"), actor)?;
        let (assigned, own): (i64, i64) = query.build_query_as().fetch_one(&self.pool).await?;
        Ok((assigned as usize, own as usize))
    }

    /// Some cards of each column, in board order.
    async fn cards(
        &self,
        actor: &Actor,
        columns: &[&Column],
        filter: &NoteFilter,
        pick: Pick,
        limit: usize,
    ) -> Result<Vec<NoteSummary>> {
        if columns.is_empty() {
            return Ok(Vec::new());
        }
        // Without a sort, the first rows are on their way while the rest are read.
        let (priority, order) = match pick {
            Pick::Top => ("n.position", ""),
            Pick::Latest => ("n.moved_at desc, n.position desc", " order by n.position"),
        };
        let mut query = select(actor);
        // The number of columns and the limit are in the SQL text, which lets PostgreSQL cache a good plan.
        query.push(" from (").push_values(columns, |mut row, column| _ = row.push_bind(column.id));
        push_visible(query.push(") as wanted (id) cross join lateral (select n.* from"), actor);
        filter.push_for_board(query.push(" where n.column_id = wanted.id and"), actor)?;
        query.push(" order by ").push(priority).push(format_args!(" limit {limit}) n{order}"));
        self.fetch_summaries(query).await
    }

    pub(crate) async fn outlines(&self, actor: &Actor, only: Option<BoardRef>, counted: bool) -> Result<Vec<Board>> {
        let rows = query!(
            r#"select c.board_note_id as "owner: NoteId", owner.title as "title?", c.id as "id: ColumnId", c.name, c.finished,
                   c.wip_limit, exists (select from collapsed_columns where column_id = c.id and user_id = $2) as "collapsed!",
                   (select count(*) from visible_notes($1, $2, $5) where (select $6::bool) and column_id = c.id and trashed_at is null) as "total!",
                   (select count(*) from visible_notes($1, $2, $5) where (select $6::bool) and column_id = c.id and trashed_at is null and archived) as "archived!"
               from columns c left join visible_notes($1, $2, $5) owner on owner.id = c.board_note_id and owner.trashed_at is null
               where c.workspace_id = $1 and exists (select from members where workspace_id = $1 and user_id = $2)
                 and (c.board_note_id is null or owner.id is not null)
                 and ((select $3::bool) or c.board_note_id is not distinct from (select $4::text))
               order by owner.title_key nulls first, owner.id, c.position"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            only.is_none(),
            only.and_then(BoardRef::note) as _,
            actor.is_ai(),
            counted,
        )
        .fetch_all(&self.pool)
        .await?;
        let boards = rows.chunk_by(|a, b| a.owner == b.owner).map(|rows| Board {
            link: BoardLink { id: BoardRef::of(rows[0].owner), title: rows[0].title.clone().unwrap_or_default() },
            columns: (rows.iter())
                .map(|row| Column {
                    id: row.id,
                    name: row.name.clone(),
                    finished: row.finished,
                    wip_limit: row.wip_limit.map(|limit| limit as u32),
                    collapsed: row.collapsed,
                    total: (row.total - row.archived) as usize,
                    hidden: 0,
                    archived: row.archived as usize,
                    cards: Vec::new(),
                })
                .collect(),
        });
        Ok(boards.collect())
    }
}
