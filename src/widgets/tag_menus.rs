//! The menus that put tags on notes, and that change a tag itself.

use domain::replica::same_name;
use domain::{NoteId, NoteSummary, TAG_COLORS, Tag};
use leptos::prelude::*;

use super::{app_state::AppState, note_labels::hiding_label, questions::Question};
use crate::{
    sync::edits::Edit,
    ui::{Icon, Item, matching},
};

/// A tag is ticked when all the notes have it. Commas separate new tags.
pub fn tag_picker(app: AppState, notes: &[NoteSummary]) {
    let ids: Vec<NoteId> = notes.iter().map(|note| note.id).collect();
    let shared = notes
        .iter()
        .take(1)
        .flat_map(|first| &first.tags)
        .filter(|tag| notes.iter().all(|note| note.tags.contains(tag)));
    let ticked = ArcRwSignal::new(shared.map(|tag| tag.name.clone()).collect::<Vec<_>>());
    app.overlay.search(text!(tags.find), move |typed| {
        let toggle = |label: String, names: Vec<String>, on: bool| {
            let (ids, ticked) = (ids.clone(), ticked.clone());
            let run = move || {
                ticked.update(
                    |ticked| if on { ticked.extend(names.clone()) } else { ticked.retain(|name| *name != names[0]) },
                );
                app.edits.make(if on {
                    Edit::AddTags(ids.clone(), names.clone())
                } else {
                    Edit::RemoveTag(ids.clone(), names[0].clone())
                });
            };
            Item::new(label, run).stays()
        };
        let (catalog, typed) = (app.catalog.read(), typed.trim_start_matches('#'));
        let known = catalog.tags.iter().map(|(Tag { name, color, .. }, _)| {
            let has = ticked.read().iter().any(|other| same_name(other, name));
            toggle(name.clone(), vec![name.clone()], !has).color(color).checked(has)
        });
        let names: Vec<_> =
            typed.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect();
        let is_new = !names.is_empty() && catalog.tag(typed).is_none();
        let new = is_new.then(|| toggle(text!(common.create, name = typed), names, true).icon(Icon::Plus));
        matching(known, typed).into_iter().chain(new).collect()
    });
}

pub fn tag_menu(app: AppState, tag: &Tag) {
    let step = |label, open: fn(AppState, Tag)| {
        let tag = tag.clone();
        Item::new(label, move || open(app, tag.clone()))
    };
    let items = [
        step(text!(common.rename), rename).icon(Icon::Pencil),
        step(text!(tags.color), colors).icon(Icon::Tag),
        step(text!(tags.merge), merge).icon(Icon::Merge),
        app.item(hiding_label(tag.hidden), Edit::HideTag(tag.name.clone(), !tag.hidden)).icon(Icon::EyeOff),
        app.item(text!(common.delete), Edit::DeleteTag { tag: tag.name.clone(), merge_into: None })
            .icon(Icon::Trash)
            .danger(),
    ];
    app.overlay.menu(tag.name.clone(), items);
}

fn rename(app: AppState, tag: Tag) {
    app.overlay.ask(Question::text(text!(common.name), &tag.name), move |name| {
        app.edits.make(Edit::UpdateTag { tag: tag.name.clone(), name: Some(name), color: None });
    });
}

fn colors(app: AppState, tag: Tag) {
    let names = text!(tags.colors);
    let items = TAG_COLORS.into_iter().zip(names.split(", ")).map(|(color, label)| {
        let edit = Edit::UpdateTag { tag: tag.name.clone(), name: None, color: Some(color.to_owned()) };
        app.item(label, edit).color(color).checked(tag.color == color)
    });
    app.overlay.menu(text!(tags.color), items);
}

fn merge(app: AppState, tag: Tag) {
    let others =
        app.catalog.get_untracked().tags.into_iter().map(|(other, _)| other).filter(|other| other.name != tag.name);
    let items = others.map(|Tag { name, color, .. }| {
        app.item(&name, Edit::DeleteTag { tag: tag.name.clone(), merge_into: Some(name.clone()) }).color(&color)
    });
    app.overlay.menu(text!(tags.merge), items);
}
