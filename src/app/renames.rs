//! The address names tags, columns and properties. When anybody renames one, the open view follows.

use crate::sync::replica::Rows;
use domain::replica::same_name;
use domain::{Lower, replica::Catalog};
use std::collections::BTreeSet;

use domain::View;
use leptos::prelude::*;

use crate::platform::url_state::UrlState;

pub fn keep_view_in_step(url_state: UrlState) {
    let change = move |rename: &dyn Fn(&mut View)| {
        let mut view = url_state.view.get_untracked();
        rename(&mut view);
        if view != *url_state.view.read_untracked() {
            url_state.replace(untrack(|| url_state.with_view(|old| *old = view)));
        }
    };
    let catalog = Rows::get().catalog;
    Effect::watch(
        move || catalog.get(),
        move |now, before, _| {
            _ = before.map(|before| change(&|view| follow(view, before, now, &url_state.path.get_untracked())))
        },
        true,
    );
}

fn follow(view: &mut View, before: &Catalog, now: &Catalog, path: &str) {
    if has_clash(before) || has_clash(now) {
        return;
    }
    for old in &before.properties {
        let Some(new) = now.properties.iter().find(|new| new.id == old.id && *new != old) else { continue };
        let pairs = old.options.iter().cloned().zip(new.options.iter().cloned());
        let renamed = pairs.filter(|(name, instead)| !new.options.contains(name) && !old.options.contains(instead));
        view.rename_property(&old.name, &new.name, &renamed.collect::<Vec<_>>(), same_name);
        // A change of type has left some values in a property of the old one.
        let is_keeper = |it: &&domain::Property| it.kind == old.kind && before.property(it.id).is_none();
        if let Some(keeper) = now.properties.iter().find(is_keeper).filter(|_| new.kind != old.kind) {
            view.show_beside(&new.name, &keeper.name, same_name);
        }
    }
    let is_used = |name: &str| now.boards.iter().flat_map(|board| &board.columns).any(|column| column.name == name);
    for (board, old) in before.boards.iter().flat_map(|board| board.columns.iter().map(|column| (&board.link, column)))
    {
        if let Some((_, new)) = now.column(old.id).filter(|(_, new)| new.name != old.name)
            && (board.id.path() == path || !is_used(&old.name))
        {
            view.rename_column(&old.name, &new.name, same_name);
        }
    }
    // A tag has no id here, so a renamed one is known by its colour and the number of its notes.
    for (old, count) in before.tags.iter().filter(|(old, _)| view.names_tag(&old.name, same_name)).collect::<Vec<_>>() {
        let mut alike = now.tags.iter().filter(|(new, notes)| (&new.color, notes) == (&old.color, count));
        if let (None, Some((new, _))) = (now.tag(&old.name), alike.find(|(new, _)| before.tag(&new.name).is_none())) {
            view.rename_tag(&old.name, &new.name, same_name);
        }
    }
}

/// A rename to a name in use shows for a moment, until the server has refused it.
fn has_clash(catalog: &Catalog) -> bool {
    fn repeats<'a>(mut names: impl Iterator<Item = &'a String>) -> bool {
        let mut seen = BTreeSet::new();
        names.any(|name| !seen.insert(name.lower()))
    }
    repeats(catalog.properties.iter().map(|property| &property.name))
        || catalog.boards.iter().any(|board| repeats(board.columns.iter().map(|column| &column.name)))
}
