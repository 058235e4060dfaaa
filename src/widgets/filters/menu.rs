//! The menus that add a filter: what to test, then how, then against what.

use domain::{BoardRef, Condition, ME, Moment, NOBODY, Operator, Property, PropertyKind};
use leptos::prelude::*;

use super::labels::{moment_name, operator_name, period_name};
use crate::{
    ui::{Icon, Item},
    widgets::{
        app_state::AppState, assignees::member_item, note_suggestions::pick_note, property_menus::kind_icon,
        questions::Question,
    },
};

const PAST: [&str; 8] =
    ["today", "yesterday", "this_week", "last_week", "this_month", "last_month", "last_7_days", "last_30_days"];
const AROUND: [&str; 10] = [
    "today",
    "tomorrow",
    "yesterday",
    "this_week",
    "next_week",
    "last_week",
    "this_month",
    "next_month",
    "next_7_days",
    "next_30_days",
];

/// `board` is the one on screen, whose columns are the only ones worth offering.
pub fn filter_menu(app: AppState, board: Option<BoardRef>) {
    let mut items = vec![
        Item::new(text!(filter.with_tag), move || tags(app, true)).icon(Icon::Tag),
        Item::new(text!(filter.without_tag), move || tags(app, false)).icon(Icon::Tag),
        Item::new(text!(filter.in_column), move || columns(app, board, Condition::Column)).icon(Icon::Board),
        Item::new(text!(filter.not_in_column), move || columns(app, board, Condition::WithoutColumn)).icon(Icon::Board),
        adding(app, text!(filter.pending), Condition::Finished(false)).icon(Icon::Select),
        adding(app, text!(filter.finished), Condition::Finished(true)).icon(Icon::Check),
        adding(app, text!(archive.state), Condition::Archived(true)).icon(Icon::Archive),
    ];
    items.extend(
        board.is_none().then(|| adding(app, text!(archive.without), Condition::Archived(false)).icon(Icon::Archive)),
    );
    items
        .extend(board.is_none().then(|| adding(app, text!(template.all), Condition::Templates(true)).icon(Icon::Copy)));
    items.extend(board.is_none().then(|| Item::new(text!(tree.under_note), move || under(app)).icon(Icon::Folder)));
    if app.catalog.read_untracked().has_people() {
        items.insert(0, adding(app, text!(filter.mine), Condition::Assignee(ME.into())).icon(Icon::Person));
        items.insert(
            1,
            Item::new(text!(filter.assigned_to), move || people(app, Condition::Assignee)).icon(Icon::People),
        );
    }
    items.extend([Moment::Created, Moment::Updated, Moment::Moved].map(|moment| {
        let pick = move || periods(app, &PAST, true, move |period| Condition::Period(moment, period));
        Item::new(moment_name(moment), pick).icon(Icon::History)
    }));
    items.extend(app.catalog.get_untracked().properties.into_iter().map(|property| {
        let icon = kind_icon(property.kind);
        Item::new(property.name.clone(), move || operators(app, &property)).icon(icon)
    }));
    app.overlay.menu(text!(filter.add), items);
}

fn tags(app: AppState, with: bool) {
    let items = app.catalog.get_untracked().tags.into_iter().map(|(tag, _)| {
        let name = tag.name.clone();
        match with {
            true => Item::new(tag.name, move || app.url_state.change_view(|view| view.filters.tags.push(name.clone()))),
            false => adding(app, tag.name, Condition::WithoutTag(name)),
        }
        .color(&tag.color)
    });
    app.overlay.menu(text!(details.tags), items);
}

fn under(app: AppState) {
    pick_note(app, text!(tree.under_note), move |found, _| {
        found.into_iter().map(|note| adding(app, note.title, Condition::Under(note.id))).collect()
    });
}

fn people(app: AppState, condition: impl Fn(String) -> Condition) {
    let members = app.catalog.get_untracked().members.into_iter().map(|member| {
        let condition = condition(member.person.email.clone());
        member_item(&member.person, move || add(app, condition.clone()))
    });
    app.overlay.menu(text!(team.members), members.chain([adding(app, text!(team.nobody), condition(NOBODY.into()))]));
}

fn columns(app: AppState, board: Option<BoardRef>, condition: fn(String) -> Condition) {
    let mut names = Vec::new();
    let boards =
        app.catalog.get_untracked().boards.into_iter().filter(|other| board.is_none_or(|id| other.link.id == id));
    for column in boards.flat_map(|board| board.columns) {
        names.extend(Some(column.name).filter(|name| !names.contains(name)));
    }
    app.overlay.menu(text!(details.column), names.into_iter().map(|name| adding(app, name.clone(), condition(name))));
}

fn operators(app: AppState, property: &Property) {
    use Operator::*;
    use PropertyKind::*;
    let fitting: &[Operator] = match property.kind {
        Checkbox => return values(app, property, Is),
        Text | Url => &[Contains, Is, IsNot],
        Select | MultiSelect | Person | Relation => &[Is, IsNot],
        Number | Date => &[Is, IsNot, LessThan, GreaterThan],
    };
    let items = fitting.iter().chain(&[IsSet, IsEmpty]).map(|&operator| {
        let property = property.clone();
        Item::new(operator_name(operator, property.kind == Date), move || values(app, &property, operator))
    });
    app.overlay.menu(property.name.clone(), items);
}

fn values(app: AppState, property: &Property, operator: Operator) {
    let (label, name) = (property.name.clone(), property.name.clone());
    let condition = move |value: String| Condition::Property { name: name.clone(), operator, value };
    match property.kind {
        _ if !operator.takes_value() => add(app, condition(String::new())),
        PropertyKind::Date => periods(app, &AROUND, matches!(operator, Operator::Is | Operator::IsNot), condition),
        PropertyKind::Person => people(app, condition),
        PropertyKind::Relation => pick_note(app, label, move |found, _| {
            found.into_iter().map(|note| adding(app, note.title, condition(note.id.to_string()))).collect()
        }),
        PropertyKind::Checkbox => {
            let answers = [(text!(common.yes), "true"), (text!(common.no), "false")];
            app.overlay.menu(label, answers.map(|(answer, value)| adding(app, answer, condition(value.to_owned()))));
        }
        PropertyKind::Select | PropertyKind::MultiSelect => {
            app.overlay.menu(
                label,
                property.options.iter().map(|option| {
                    adding(app, option.clone(), condition(option.clone())).color(property.color_of(option))
                }),
            );
        }
        kind => {
            let kind = if kind == PropertyKind::Number { "decimal" } else { "text" };
            let label = format!("{label} {}", operator_name(operator, false));
            app.overlay.ask(Question { kind, ..Question::text(label, "") }, move |value| add(app, condition(value)));
        }
    }
}

fn periods(
    app: AppState,
    named: &[&str],
    ranges: bool,
    condition: impl Fn(String) -> Condition + Clone + Send + Sync + 'static,
) {
    let day = |label| Question { kind: "date", ..Question::text(label, "") };
    let mut items: Vec<_> =
        named.iter().map(|period| adding(app, period_name(period), condition((*period).to_owned()))).collect();
    let (one, two) = (condition.clone(), condition);
    items.push(Item::new(text!(filter.a_day), move || {
        let condition = one.clone();
        app.overlay.ask(day(text!(kind.date)), move |day| add(app, condition(day)));
    }));
    items.extend(ranges.then(|| {
        Item::new(text!(filter.a_range), move || {
            let condition = two.clone();
            app.overlay.ask(day(text!(filter.from)), move |first| {
                let condition = condition.clone();
                app.overlay.ask(Question { optional: true, ..day(text!(filter.until)) }, move |last| {
                    let (first, last) =
                        if !last.is_empty() && last < first { (&last, &first) } else { (&first, &last) };
                    add(app, condition(format!("{first}..{last}")));
                });
            });
        })
    }));
    app.overlay.menu(text!(filter.period), items);
}

fn adding(app: AppState, label: String, condition: Condition) -> Item {
    Item::new(label, move || add(app, condition.clone()))
}

/// Adds a condition, in place of any that it would contradict or repeat.
fn add(app: AppState, new: Condition) {
    app.url_state.change_view(|view| {
        view.filters.conditions.retain(|old| match (old, &new) {
            (Condition::Finished(_), Condition::Finished(_))
            | (Condition::Archived(_), Condition::Archived(_))
            | (Condition::Under(_), Condition::Under(_))
            | (Condition::Assignee(_), Condition::Assignee(_)) => false,
            (Condition::Period(old, _), Condition::Period(new, _)) => old != new,
            _ => *old != new,
        });
        view.filters.conditions.push(new);
    });
}
