//! The menus that define a property and change it.

use crate::platform::browser;
use domain::{Property, PropertyEdit, PropertyId, PropertyKind};

use super::{app_state::AppState, questions::Question};
use crate::{
    sync::edits::Edit,
    ui::{Icon, Item},
};

/// Asks for a type, then for a name, which `named` gets too.
pub fn new_property(app: AppState, name: &str, named: impl Fn(String) + Copy + Send + Sync + 'static) {
    let items = PropertyKind::ALL.map(|kind| {
        let name = name.to_owned();
        let ask = move || {
            app.overlay.ask(Question::text(text!(properties.name), &name), move |name| {
                app.edits.make(Edit::AddProperty(Property {
                    id: PropertyId::from_random(browser::random),
                    name: name.clone(),
                    kind,
                    options: Vec::new(),
                }));
                named(name);
            });
        };
        Item::new(kind_name(kind), ask).icon(kind_icon(kind))
    });
    app.overlay.menu(text!(properties.new), items);
}

pub fn property_menu(app: AppState, property: &Property) {
    let Property { id, name, options, .. } = property.clone();
    let rename = move || {
        ask(app, id, text!(properties.name), &name, |name| PropertyEdit { name: Some(name), ..Default::default() })
    };
    let mut items = vec![Item::new(text!(common.rename), rename).icon(Icon::Pencil)];
    if property.kind.has_options() {
        items.push(Item::new(text!(properties.options), move || options_menu(app, id, &options)).icon(Icon::List));
    }
    items.push(app.item(text!(properties.delete), Edit::DeleteProperty(id)).icon(Icon::Trash).danger());
    app.overlay.menu(property.name.clone(), items);
}

fn options_menu(app: AppState, id: PropertyId, options: &[String]) {
    let add = move || {
        ask(app, id, text!(common.name), "", |name| PropertyEdit { add_options: vec![name], ..Default::default() })
    };
    let items =
        options.iter().cloned().map(|option| Item::new(option.clone(), move || option_menu(app, id, option.clone())));
    app.overlay
        .menu(text!(properties.options), items.chain([Item::new(text!(properties.add_option), add).icon(Icon::Plus)]));
}

fn option_menu(app: AppState, id: PropertyId, option: String) {
    let (label, removal) =
        (option.clone(), PropertyEdit { remove_options: vec![option.clone()], ..Default::default() });
    let rename = move || {
        let old = option.clone();
        ask(app, id, text!(common.name), &option, move |new| PropertyEdit {
            rename_options: vec![(old.clone(), new)],
            ..Default::default()
        });
    };
    let remove = app.item(text!(common.delete), Edit::UpdateProperty(id, removal));
    app.overlay
        .menu(label, [Item::new(text!(common.rename), rename).icon(Icon::Pencil), remove.icon(Icon::Trash).danger()]);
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
    }
}
