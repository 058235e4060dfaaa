//! Saving and deleting named views.

use domain::{Error, Limited, Result, SavedView, View, ViewId, limits, text};

use crate::{change::Change, read::all_views, rows::views};

impl Change<'_> {
    /// Creates the view with this id, or replaces it. One without a name replaces its board's own.
    pub async fn save_view(&mut self, view: SavedView) -> Result<()> {
        Limited::Text.check(view.query.len(), limits::PROPERTY_TEXT)?;
        let query = View::from_query(&view.query).query();
        let view = match view.board.filter(|_| view.name.is_empty()) {
            Some(board) => {
                let (actor, is_own) = (self.actor, |it: &SavedView| it.name.is_empty() && it.board == Some(board));
                let own = all_views(self.db(), actor).await?.into_iter().find(|(other, _)| is_own(other));
                SavedView { id: own.map_or(view.id, |(own, _)| own.id), query, ..view }
            }
            None => SavedView { name: text::checked_name(&view.name)?, query, ..view },
        };
        let before = views::find(self, view.id).await?;
        views::put(self, view.id, before.as_ref(), Some(&view)).await?;
        Ok(())
    }

    pub async fn delete_view(&mut self, id: ViewId) -> Result<()> {
        let before = views::find(self, id).await?.ok_or(Error::NotFound)?;
        views::put(self, id, Some(&before), None).await?;
        Ok(())
    }
}
