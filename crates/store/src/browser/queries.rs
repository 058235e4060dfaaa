//! Which cards a board shows under its filters.

use domain::{
    BoardRef, Clock, ColumnId, Error, NoteId, Result, ViewFilters,
    replica::{Answer, ColumnRest},
};

use crate::{
    change::Actor,
    db::Store,
    read::summary::{Query, push_visible},
};

impl Store {
    /// Names at most `most` cards of each column, from the top.
    pub async fn answer_board(
        &self,
        actor: &Actor,
        clock: Clock,
        id: BoardRef,
        filters: &ViewFilters,
        most: usize,
    ) -> Result<Answer> {
        let change = self.latest_change(actor).await?;
        let (filter, broken) = self.view_filter(actor, clock, filters).await?;
        let board = self.outlines(actor, Some(id), true).await?.pop().ok_or(Error::NotFound)?;
        let board = self.filtered(actor, board, &filter).await?;
        let mut query = Query::new("select n.id, n.column_id, n.position from (");
        query.push_values(&board.columns, |mut row, column| _ = row.push_bind(column.id));
        push_visible(query.push(") as wanted (id) cross join lateral (select n.* from"), actor);
        filter.push_for_board(query.push(" where n.column_id = wanted.id and"), actor)?;
        query.push(format_args!(" order by n.position limit {most}) n"));
        let cards: Vec<(NoteId, ColumnId, String)> = query.build_query_as().fetch_all(&self.pool).await?;
        let rests = board.columns.iter().filter_map(|column| {
            let named = || cards.iter().filter(|card| card.1 == column.id).map(|card| &card.2);
            let after = named().max().filter(|_| named().count() == most && column.total > most)?.clone();
            Some(ColumnRest { column: column.id, after, cards: column.total - most })
        });
        let tags = if filters.is_empty() { Vec::new() } else { self.board_tags(actor, &board).await? };
        let ids = cards.iter().map(|card| card.0).collect();
        Ok(Answer { change, ids, rests: rests.collect(), tags, broken, ..Answer::default() })
    }
}
