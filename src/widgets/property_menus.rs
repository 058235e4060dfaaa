//! The menus that define a property and change it.

use domain::{
    FOLDER_PROPERTY, Property, PropertyEdit, PropertyId, PropertyKind, PropertyValue, TAG_COLORS, replica::same_name,
};
use leptos::prelude::*;

use super::{app_state::AppState, conversion::preview, questions::Question};
use crate::{
    platform::browser,
    sync::edits::Edit,
    ui::{Icon, Item},
};

/// Asks for a type, then for a name, which `named` gets too.
pub fn new_property(app: AppState, name: &str, named: impl Fn(String) + Copy + Send + Sync + 'static) {
    let items = PropertyKind::ALL.map(|kind| {
        let name = name.to_owned();
        let ask = move || {
            app.overlay.ask(Question::text(text!(properties.name), &name), move |name| {
                let id = PropertyId::from_random(browser::random);
                app.edits.make(Edit::AddProperty(Property::new(id, &name, kind, Vec::new())));
                named(name);
            });
        };
        Item::new(kind_name(kind), ask).icon(kind_icon(kind))
    });
    app.overlay.menu(text!(properties.new), items);
}

pub fn property_menu(app: AppState, property: &Property) {
    app.overlay.menu(property.name.clone(), property_items(app, property));
}

pub fn property_items(app: AppState, property: &Property) -> Vec<Item> {
    let step = |label, act: fn(AppState, &Property)| {
        let property = property.clone();
        Item::new(label, move || act(app, &property))
    };
    let rename = |app, Property { id, name, .. }: &Property| {
        ask(app, *id, text!(properties.name), name, |name| PropertyEdit { name: Some(name), ..Default::default() })
    };
    let holds_paths =
        same_name(&property.name, FOLDER_PROPERTY) && property.kind.holds(&PropertyValue::Text(String::new()));
    let items = [
        Some(step(text!(common.rename), rename).icon(Icon::Pencil)),
        property.kind.has_options().then(|| step(text!(properties.options), options_menu).icon(Icon::List)),
        (property.kind == PropertyKind::Date).then(|| {
            let edit = PropertyEdit { due: Some(!property.is_due_date()), ..Default::default() };
            app.item(text!(properties.is_due), Edit::UpdateProperty(property.id, edit))
                .icon(Icon::Sun)
                .checked(property.is_due_date())
        }),
        holds_paths.then(|| app.item(text!(tree.from_folders), Edit::FoldersToTree(property.id)).icon(Icon::Folder)),
        Some(step(text!(convert.kind), kind_menu).icon(Icon::Again)),
        (app.catalog.read_untracked().properties.len() > 1)
            .then(|| step(text!(tags.merge), merge_menu).icon(Icon::Merge)),
        Some(app.item(text!(properties.delete), Edit::DeleteProperty(property.id)).icon(Icon::Trash).danger()),
    ];
    items.into_iter().flatten().collect()
}

fn kind_menu(app: AppState, property: &Property) {
    let kinds = PropertyKind::ALL.into_iter().filter(|kind| *kind != property.kind).map(|kind| {
        let (id, title) = (property.id, text!(convert.to_kind, name = &property.name, kind = kind_name(kind)));
        Item::new(kind_name(kind), move || preview(app, title.clone(), id, kind, None)).icon(kind_icon(kind))
    });
    app.overlay.menu(text!(convert.kind), kinds);
}

fn merge_menu(app: AppState, property: &Property) {
    let others = app.catalog.get_untracked().properties.into_iter().filter(|other| other.id != property.id);
    let others = others.map(|Property { id: target, name, kind, .. }| {
        let (id, title) = (property.id, text!(convert.to_other, name = &property.name, target = &name));
        Item::new(name, move || preview(app, title.clone(), id, kind, Some(target))).icon(kind_icon(kind))
    });
    app.overlay.menu(text!(tags.merge), others);
}

fn options_menu(app: AppState, property: &Property) {
    let id = property.id;
    let add = move || {
        ask(app, id, text!(common.name), "", |name| PropertyEdit { add_options: vec![name], ..Default::default() })
    };
    let items = property.options.iter().enumerate().map(|(index, option)| {
        let own = property.clone();
        Item::new(option, move || option_menu(app, &own, index)).color(property.color_of(option))
    });
    app.overlay
        .menu(text!(properties.options), items.chain([Item::new(text!(properties.add_option), add).icon(Icon::Plus)]));
}

fn option_menu(app: AppState, property: &Property, index: usize) {
    let (id, option) = (property.id, &property.options[index]);
    let update = |label, edit| app.item(label, Edit::UpdateProperty(id, edit));
    let old = option.clone();
    let rename = Item::new(text!(common.rename), move || {
        let from = old.clone();
        ask(app, id, text!(common.name), &old, move |new| PropertyEdit {
            rename_options: vec![(from.clone(), new)],
            ..Default::default()
        });
    });
    let names = text!(tags.colors);
    let colors = TAG_COLORS.into_iter().zip(names.split(", ")).map(|(color, name)| {
        let edit = PropertyEdit { colors: vec![(option.clone(), color.to_owned())], ..Default::default() };
        update(name.to_owned(), edit).color(color).checked(color == property.color_of(option))
    });
    let colors: Vec<_> = colors.collect();
    let recolor = Item::new(text!(tags.color), move || app.overlay.menu(text!(tags.color), colors.clone()));
    // The list opens again, for the next step.
    let shift = |label, to: usize| {
        let mut after = property.clone();
        after.options.swap(index, to);
        Item::new(label, move || {
            app.edits
                .make(Edit::UpdateProperty(id, PropertyEdit { order: after.options.clone(), ..Default::default() }));
            options_menu(app, &after);
        })
    };
    let remove =
        update(text!(common.delete), PropertyEdit { remove_options: vec![option.clone()], ..Default::default() });
    let items = [
        Some(rename.icon(Icon::Pencil)),
        Some(recolor.color(property.color_of(option))),
        index.checked_sub(1).map(|to| shift(text!(fields.up), to).icon(Icon::Up)),
        (index + 1 < property.options.len()).then(|| shift(text!(fields.down), index + 1).icon(Icon::Down)),
        Some(remove.icon(Icon::Trash).danger()),
    ];
    app.overlay.menu(option.clone(), items.into_iter().flatten());
}

fn ask(
    app: AppState,
    id: PropertyId,
    label: String,
    value: &str,
    edit: impl Fn(String) -> PropertyEdit + Send + Sync + 'static,
) {
    app.overlay.ask(Question::text(label, value), move |answer| app.edits.make(Edit::UpdateProperty(id, edit(answer))));
}

pub fn kind_name(kind: PropertyKind) -> String {
    match kind {
        PropertyKind::Text => text!(kind.text),
        PropertyKind::Number => text!(kind.number),
        PropertyKind::Date => text!(kind.date),
        PropertyKind::Checkbox => text!(kind.checkbox),
        PropertyKind::Select => text!(kind.select),
        PropertyKind::MultiSelect => text!(kind.multi_select),
        PropertyKind::Url => text!(kind.url),
        PropertyKind::Person => text!(kind.person),
        PropertyKind::Relation => text!(kind.relation),
    }
}

pub fn kind_icon(kind: PropertyKind) -> Icon {
    match kind {
        PropertyKind::Text => Icon::Text,
        PropertyKind::Number => Icon::Number,
        PropertyKind::Date => Icon::Calendar,
        PropertyKind::Checkbox => Icon::Checkbox,
        PropertyKind::Select => Icon::Select,
        PropertyKind::MultiSelect => Icon::List,
        PropertyKind::Url => Icon::Link,
        PropertyKind::Person => Icon::Person,
        PropertyKind::Relation => Icon::Relation,
    }
}
