//! Collects filters one by one: checks each, adds it to the query, and notes it as a criterion for a receipt.

use domain::{
    Board, Clock, Column, Criterion, Days, DaysIn, ME, Moment, NAMED_PERIODS, NOBODY, NoteLink, Operator, Property,
    PropertyKind, Result, text,
};
use serde_json::json;

use super::{
    names::{self, mistake},
    people,
};
use crate::{
    change::Actor,
    db::Store,
    read::{Comparison, NoteFilter, PropertyTest},
};

pub struct PropertyFilter {
    pub name: String,
    pub op: Operator,
    /// For a date, a period.
    pub value: Option<String>,
}

pub struct Filters<'a> {
    pub store: &'a Store,
    pub actor: &'a Actor,
    pub clock: Clock,
    pub filter: NoteFilter,
    pub criteria: Vec<Criterion>,
}

impl<'a> Filters<'a> {
    pub fn new(store: &'a Store, actor: &'a Actor, clock: Clock) -> Self {
        Self { store, actor, clock, filter: NoteFilter::default(), criteria: Vec::new() }
    }

    pub async fn tags(&mut self, with: &[String], without: &[String]) -> Result<()> {
        for name in names::tags(self.store, self.actor, with).await? {
            self.tag(name);
        }
        for name in names::tags(self.store, self.actor, without).await? {
            self.filter.without_tags.push(name.clone());
            self.criteria.push(Criterion::WithoutTag(name));
        }
        Ok(())
    }

    pub fn tag(&mut self, name: String) {
        if self.filter.tags.iter().all(|other| text::name_key(other) != text::name_key(&name)) {
            self.filter.tags.push(name.clone());
            self.criteria.push(Criterion::Tag(name));
        }
    }

    pub fn contains(&mut self, words: &str) {
        let criterion = Criterion::Contains(text::one_line(words));
        if !words.trim().is_empty() && !self.criteria.contains(&criterion) {
            self.filter.contains = format!("{} {words}", self.filter.contains).trim().to_owned();
            self.criteria.push(criterion);
        }
    }

    /// Filters by assignee: `me`, `none`, or a member.
    pub async fn assignee(&mut self, wanted: Option<&str>) -> Result<()> {
        let (user, shown) = match wanted.map(text::name_key).as_deref() {
            None | Some("") => return Ok(()),
            Some(NOBODY) => (None, NOBODY.to_owned()),
            Some(ME) => (Some(self.actor.user), ME.to_owned()),
            Some(name) => self.member(name).await.map(|person| (Some(person.id), person.name))?,
        };
        if !self.filter.assignees.contains(&user) {
            self.filter.assignees.push(user);
            self.criteria.push(Criterion::Assignee(shown));
        }
        Ok(())
    }

    async fn member(&self, wanted: &str) -> Result<domain::Person> {
        people::find(self.actor, &self.store.members(self.actor).await?, wanted).cloned()
    }

    fn days(&self, period: &str) -> Result<DaysIn> {
        days(self.actor, self.clock, period)
    }

    pub fn board(&mut self, board: &Board) {
        self.filter.columns = Some(board.columns.iter().map(|column| column.id).collect());
        self.criteria.push(Criterion::Board(board.link.clone()));
    }

    /// Filters by finished or pending. If both are asked for, no card passes.
    pub fn finished(&mut self, finished: bool) {
        match self.filter.finished.replace(finished) {
            Some(earlier) if earlier == finished => return,
            Some(_) => self.filter.columns = Some(Vec::new()),
            None => {}
        }
        self.criteria.push(Criterion::Finished(finished));
    }

    pub fn archived(&mut self, archived: bool) {
        if self.filter.archived.replace(archived) != Some(archived) {
            self.criteria.push(Criterion::Archived(archived));
        }
    }

    pub fn under_note(&mut self, note: NoteLink) {
        self.filter.under.push(note.id);
        self.criteria.push(Criterion::Under(note));
    }

    /// By its id or its title.
    pub async fn note(&self, wanted: &str) -> Result<NoteLink> {
        let mut found = self.store.summaries(self.actor, &Vec::from_iter(wanted.parse().ok())).await?;
        if found.is_empty() {
            found = self.store.notes_titled(self.actor, wanted).await?;
        }
        match &found[..] {
            [note] => Ok(note.into()),
            _ => Err(mistake(format!("No one note has the id or title {}.", json!(text::shorten(wanted, 80))))),
        }
    }

    /// Columns of these boards. A card must be in one of `with`, and in one of any that were asked for before.
    pub fn columns(&mut self, boards: &[Board], with: &[String], without: &[String]) -> Result<()> {
        let ids = |columns: Vec<&Column>| columns.iter().map(|column| column.id).collect::<Vec<_>>();
        if !with.is_empty() {
            let mut wanted = ids(names::columns(boards, with)?);
            wanted.retain(|id| self.filter.columns.as_ref().is_none_or(|earlier| earlier.contains(id)));
            self.filter.columns = Some(wanted);
            self.criteria.push(Criterion::Columns(with.to_vec()));
        }
        if !without.is_empty() {
            self.filter.without_columns.extend(ids(names::columns(boards, without)?));
            self.criteria.push(Criterion::WithoutColumns(without.to_vec()));
        }
        Ok(())
    }

    pub fn period(&mut self, moment: Moment, period: &str) -> Result<()> {
        let days = self.days(period)?;
        let interval = self.clock.interval(days.days);
        self.filter.periods.push((moment, interval));
        self.criteria.push(Criterion::Period { moment, period: period.trim().to_lowercase().replace(' ', "_"), days });
        Ok(())
    }

    pub async fn properties(&mut self, wanted: Vec<impl Into<PropertyFilter>>) -> Result<()> {
        if wanted.is_empty() {
            return Ok(());
        }
        let properties = self.store.properties(self.actor).await?;
        for PropertyFilter { name, op, value } in wanted.into_iter().map(Into::into) {
            let property = names::property(&properties, &name)?;
            let value = value.filter(|_| !matches!(op, Operator::IsEmpty | Operator::IsSet)).unwrap_or_default();
            let compared = match property.kind {
                PropertyKind::Person if !value.is_empty() => self.member(&value).await?.id.to_string(),
                PropertyKind::Relation if !value.is_empty() => self.note(&value).await?.id.to_string(),
                _ => value.trim().to_owned(),
            };
            let (comparison, negated) = self.comparison(property, op, &compared)?;
            let days = (property.kind == PropertyKind::Date).then(|| self.days(&value).ok()).flatten();
            self.filter.properties.push(PropertyTest { property: property.id, comparison, negated });
            self.criteria.push(Criterion::Property { name: property.name.clone(), operator: op, value, days });
        }
        Ok(())
    }

    /// Returns the comparison, and whether to negate it.
    fn comparison(&self, property: &Property, op: Operator, value: &str) -> Result<(Comparison, bool)> {
        use Operator::*;
        use PropertyKind::*;
        let name = json!(property.name);
        let bad_value =
            || mistake(format!("{name} is compared with {}, not {}.", property.kind.describe(), json!(value)));
        let number = || value.parse::<f64>().ok().filter(|number| number.is_finite()).ok_or_else(bad_value);
        let comparison = match (property.kind, op) {
            (Relation, IsEmpty | IsSet) => return Ok((Comparison::IsRelated, op == IsEmpty)),
            (_, IsEmpty | IsSet) => return Ok((Comparison::IsSet, op == IsEmpty)),
            _ if value.is_empty() => return Err(mistake(format!("The filter on {name} needs a `value`."))),
            (Text | Url, Is | IsNot) | (Person | Relation, Is | IsNot | Contains) => Comparison::Is(value.to_owned()),
            (Text | Url, Contains) => Comparison::Contains(value.to_owned()),
            (Select | MultiSelect, Is | IsNot | Contains) => Comparison::Is(names::option(property, value)?.clone()),
            (Number, Is | IsNot) => Comparison::Equals(number()?),
            (Number, LessThan) => Comparison::Below(number()?),
            (Number, GreaterThan) => Comparison::Above(number()?),
            (Checkbox, Is | IsNot) => {
                let checked: bool = value.to_lowercase().parse().map_err(|_| bad_value())?;
                // A box that was never touched is unticked.
                return Ok((Comparison::IsChecked, checked == (op == IsNot)));
            }
            (Date, Is | IsNot) => Comparison::Within(self.days(value)?.days),
            (Date, LessThan) => {
                let last = self.days(value)?.days.first.and_then(|first| first.pred_opt()).ok_or_else(bad_value)?;
                Comparison::Within(Days { first: None, last: Some(last) })
            }
            (Date, GreaterThan) => {
                let first = self.days(value)?.days.last.and_then(|last| last.succ_opt()).ok_or_else(bad_value)?;
                Comparison::Within(Days { first: Some(first), last: None })
            }
            (kind, _) => {
                let extra = match kind {
                    Number | Date => "less_than, greater_than, ",
                    Checkbox => "",
                    _ => "contains, ",
                };
                return Err(mistake(format!(
                    "That `op` does not fit {name}. Choose from is, is_not, {extra}is_empty, is_set."
                )));
            }
        };
        Ok((comparison, op == IsNot))
    }
}

pub fn days(actor: &Actor, clock: Clock, period: &str) -> Result<DaysIn> {
    let forms =
        ["last_7_days", "next_30_days", "friday", "in_3_days", "2026-03-10", "2026-03-01..2026-03-10", "2026-03-01.."];
    let days = clock
        .days(period, actor.week_start)
        .ok_or_else(|| names::unknown("period", period, NAMED_PERIODS.into_iter().chain(forms)))?;
    Ok(DaysIn { days, zone: clock.zone.name().to_owned() })
}
