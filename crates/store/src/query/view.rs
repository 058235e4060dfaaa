//! The filters of a page, as its URL holds them.

use domain::{Clock, Condition, Criterion, Error, Limited, Problem, Result, ViewFilters, limits};

use super::{
    filters::{Filters, PropertyFilter},
    names,
};
use crate::{change::Actor, db::Store, read::NoteFilter};

impl Store {
    /// Also returns the conditions that name something that is gone, or that make no sense. No note passes those.
    pub async fn view_filter(
        &self,
        actor: &Actor,
        clock: Clock,
        view: &ViewFilters,
    ) -> Result<(NoteFilter, Vec<Condition>)> {
        let mut filters = Filters::new(self, actor, clock);
        let broken = filters.view(view).await?;
        Ok((filters.filter, broken))
    }
}

impl Filters<'_> {
    /// Returns the conditions that could not be resolved.
    pub async fn view(&mut self, view: &ViewFilters) -> Result<Vec<Condition>> {
        Limited::Items.check(view.conditions.len(), limits::SELECTION)?;
        view.tags.iter().for_each(|tag| self.tag(tag.clone()));
        self.contains(&view.search);
        let names_column =
            |condition: &Condition| matches!(condition, Condition::Column(_) | Condition::WithoutColumn(_));
        let boards = if view.conditions.iter().any(names_column) {
            self.store.uncounted_boards(self.actor).await?
        } else {
            Vec::new()
        };

        let (mut columns, mut broken) = (Vec::new(), Vec::new());
        for condition in &view.conditions {
            let outcome = match condition.clone() {
                Condition::WithoutTag(name) => self.tags(&[], &[name]).await,
                Condition::Column(name) => {
                    names::columns(&boards, std::slice::from_ref(&name)).map(|_| columns.push(name))
                }
                Condition::WithoutColumn(name) => self.columns(&boards, &[], &[name]),
                Condition::Archived(archived) => {
                    self.archived(archived);
                    Ok(())
                }
                Condition::Cards(cards) => {
                    self.filter.without_cards |= !cards;
                    self.criteria.extend((!cards).then_some(Criterion::WithoutCards));
                    Ok(())
                }
                Condition::Templates(wanted) => {
                    self.filter.templates = Some(wanted);
                    Ok(())
                }
                Condition::Under(id) => self.note(id.as_str()).await.map(|note| self.under_note(note)),
                Condition::Finished(finished) => {
                    self.finished(finished);
                    Ok(())
                }
                Condition::Property { name, operator, value } => {
                    self.properties(vec![PropertyFilter { name, op: operator, value: Some(value) }]).await
                }
                Condition::Assignee(who) => self.assignee(Some(&who)).await,
                Condition::Period(moment, period) => self.period(moment, &period),
            };
            match outcome {
                Err(Error::Invalid(Problem::Argument(_))) => broken.push(condition.clone()),
                other => other?,
            }
        }
        self.columns(&boards, &columns, &[])?;
        if !broken.is_empty() {
            self.filter.columns = Some(Vec::new());
        }
        Ok(broken)
    }
}
