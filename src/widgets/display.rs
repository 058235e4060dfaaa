//! How a view shows its notes: its layout, its lanes or groups, and its fields.

use domain::{
    BoardRef, CalendarSpan, Condition, Edit, FOLDER_PROPERTY, Field, PropertyId, SavedView, View, ViewId,
    replica::Catalog,
};
use leptos::{ev::MouseEvent, prelude::*};

use super::{
    app_state::AppState,
    note_labels::FaceFields,
    property_menus::{kind_icon, new_property},
};
use crate::{
    platform::{browser, names::field_name, session},
    ui::{Icon, Item, matching},
};

/// Tells the faces below the calling component which fields to show. `board` is `None` for the list.
pub fn provide_fields(app: AppState, board: Option<BoardRef>) {
    provide_context(FaceFields(Memo::new(move |_| {
        let catalog = app.catalog.read();
        (app.url_state.view.get().on_board(board, &catalog).fields, catalog.properties.clone())
    })));
}

#[component]
pub fn DisplayButton(board: Option<BoardRef>) -> impl IntoView {
    let app = AppState::get();
    let open = move |event: MouseEvent| {
        app.overlay.at(&event);
        lazily!(menu(app: AppState, board: Option<BoardRef>));
    };
    view! {
        <button class="button quiet shrinks" aria-haspopup="menu" on:click=open>
            {Icon::Settings.draw()}
            <span>{text!(fields.display)}</span>
        </button>
    }
}

fn menu(app: AppState, board: Option<BoardRef>) {
    let view = app.url_state.view.get_untracked();
    let layout = |label, icon, wanted: (bool, Option<CalendarSpan>)| {
        let choose = move || app.url_state.change_view(|view| view.lay_out(wanted));
        Item::new(label, choose)
            .icon(icon)
            .checked((view.table, view.calendar.is_some()) == (wanted.0, wanted.1.is_some()))
    };
    let mut items = Vec::new();
    if board.is_some() {
        items.extend([
            layout(text!(nav.board), Icon::Board, (false, None)),
            layout(text!(table.layout), Icon::Table, (true, None)),
        ]);
    }
    items.push(layout(text!(calendar.title), Icon::Calendar, (false, Some(CalendarSpan::Month))));
    if view.calendar.is_some() {
        items.push(Item::new(text!(calendar.by), move || date_menu(app)).icon(Icon::Calendar));
    } else if board.is_some() || view.table {
        let group = Item::new(if view.table { text!(fields.group) } else { text!(fields.lanes) }, move || {
            group_menu(app, board)
        });
        items.push(group.icon(Icon::Lanes).hint(view.group.as_ref().map(field_name).unwrap_or_default()));
    }
    items.push(Item::new(text!(fields.choose), move || fields_menu(app, board)).icon(Icon::Eye));
    if session::may_write() {
        let keep = move |template| change_fields(app, board, &|view| view.template = template);
        items.push(
            Item::new(text!(template.usual), move || super::templates::default_menu(app, board, keep)).icon(Icon::Copy),
        );
    }
    if board.is_none() {
        let has_cards = !view.filters.for_list().conditions.contains(&Condition::Cards(false));
        let toggle = move || app.url_state.change_view(|view| view.filters.show_cards(!has_cards));
        items.push(Item::new(text!(tree.show_cards), toggle).icon(Icon::Board).checked(has_cards));
    }
    app.overlay.menu(text!(fields.display), items);
}

fn date_menu(app: AppState) {
    let (catalog, field) =
        (app.catalog.get_untracked(), app.url_state.view.read_untracked().group.as_ref().map(Field::parameter));
    let dates = catalog.properties.iter().filter(|it| it.kind == domain::PropertyKind::Date).map(|it| {
        let group = Some(Field::Property(it.name.clone()));
        Item::new(&it.name, move || app.url_state.change_view(|view| view.group.clone_from(&group)))
            .checked(catalog.calendar_property(field.as_deref()) == Some(it))
    });
    app.overlay.menu(text!(calendar.by), dates);
}

fn group_menu(app: AppState, board: Option<BoardRef>) {
    let (view, catalog) = (app.url_state.view.get_untracked(), app.catalog.read_untracked());
    let item = |label, group: Option<Field>| {
        let is_current = view.group == group;
        Item::new(label, move || app.url_state.change_view(|view| view.group.clone_from(&group))).checked(is_current)
    };
    let used = usual_fields(&catalog, &used_properties(app), board, &view);
    let mut fields: Vec<_> = all_fields(&catalog).into_iter().filter(|it| it.can_group(&catalog)).collect();
    fields.retain(|field| view.table || *field != Field::Column);
    fields.sort_by_key(|field| !used.contains(field));
    let fields = fields
        .into_iter()
        .map(|field| item(field_name(&field), Some(field.clone())).icon(field_icon(&catalog, &field)));
    app.overlay.menu(text!(fields.group), [item(text!(fields.none), None)].into_iter().chain(fields));
}

pub fn fields_menu(app: AppState, board: Option<BoardRef>) {
    let is_table = app.url_state.view.read_untracked().table;
    let unshown = if is_table {
        [Field::Text, Field::Cover, Field::Title]
    } else {
        [Field::Column, Field::Created, Field::Updated]
    };
    // The order stays while it is open.
    let (mut offered, first) = (all_fields(&app.catalog.read_untracked()), untrack(|| current_fields(app, board)));
    offered.retain(|field| !unshown.contains(field));
    offered.sort_by_key(|field| first.iter().position(|it| it == field).unwrap_or(usize::MAX));
    app.overlay.search(text!(fields.find), move |typed| {
        let (shown, catalog) = (current_fields(app, board), app.catalog.read());
        let items = offered.iter().cloned().map(|field| {
            let (name, icon, has) = (field_name(&field), field_icon(&catalog, &field), shown.contains(&field));
            Item::new(name, move || show_field(app, board, &field, !has)).icon(icon).checked(has).stays()
        });
        let (name, reset) = (typed.to_owned(), move || change_fields(app, board, &|view| view.fields.clear()));
        let add = move || new_property(app, &name, move |name| show_field(app, board, &Field::Property(name), true));
        let add = session::may_write().then(|| Item::new(text!(properties.new), add).icon(Icon::Plus));
        let reset = typed.is_empty().then(|| Item::new(text!(fields.reset), reset).icon(Icon::Restore));
        matching(items, typed).into_iter().chain(add).chain(reset).collect()
    });
}

pub fn show_field(app: AppState, board: Option<BoardRef>, field: &Field, is_shown: bool) {
    let mut fields = untrack(|| current_fields(app, board));
    fields.retain(|other| other != field);
    fields.extend(is_shown.then(|| field.clone()));
    change_fields(app, board, &|view| view.fields.clone_from(&fields));
}

/// Those that were chosen, or else the usual ones.
pub fn current_fields(app: AppState, board: Option<BoardRef>) -> Vec<Field> {
    let catalog = app.catalog.read();
    let view = app.url_state.view.get().on_board(board, &catalog);
    if view.fields.is_empty() { usual_fields(&catalog, &used_properties(app), board, &view) } else { view.fields }
}

/// What shows until fields are chosen: the properties that the notes have.
pub fn usual_fields(catalog: &Catalog, used: &[PropertyId], board: Option<BoardRef>, view: &View) -> Vec<Field> {
    let properties = catalog.properties.iter().filter(|it| used.contains(&it.id) && it.name != FOLDER_PROPERTY);
    let lacks_cards = view.filters.under().is_some()
        || (board.is_none() && view.filters.for_list().conditions.contains(&Condition::Cards(false)));
    let first = [Field::Title, Field::Text, Field::Column, Field::Tags].into_iter();
    let first = first.filter(|field| !(lacks_cards && *field == Field::Column));
    first.chain(properties.map(|it| Field::Property(it.name.clone()))).chain([Field::Updated]).collect()
}

/// A board keeps its own fields, and a saved view does too. Otherwise they are in the address.
pub fn change_fields(app: AppState, board: Option<BoardRef>, change: &dyn Fn(&mut View)) {
    let (catalog, on_screen) = (app.catalog.get_untracked(), app.url_state.view.get_untracked());
    let saved = catalog.named_views().find(|view| view.url() == untrack(|| app.url_state.of_view()));
    let has_own =
        saved.is_some() || !on_screen.fields.is_empty() || !on_screen.widths.is_empty() || on_screen.template.is_some();
    let mut view = on_screen.on_board(board, &catalog);
    change(&mut view);
    if let Some(board) = board.filter(|_| session::may_write() && !has_own) {
        let id = catalog.own_view(board).map_or_else(|| ViewId::from_random(browser::random), |own| own.id);
        let query =
            View { fields: view.fields, widths: view.widths, template: view.template, ..View::default() }.query();
        return app.edits.make(Edit::SaveView(SavedView { id, name: String::new(), board: Some(board), query }));
    }
    if let Some(saved) = saved.filter(|_| session::may_write()) {
        app.edits.make(Edit::SaveView(SavedView { query: app.url_state.query_of(&view), ..saved.clone() }));
    }
    app.url_state.replace(untrack(|| app.url_state.with_view(|old| *old = view)));
}

/// Of the notes on the page. A table knows those of the rows that it has yet to fetch.
fn used_properties(app: AppState) -> Vec<PropertyId> {
    if app.url_state.view.read_untracked().table {
        return app.screen.properties.get_value();
    }
    let (notes, shown) =
        (app.screen.notes.get_untracked().and_then(|it| it.try_get_untracked()), app.rows.shown.read_untracked());
    let values = notes.iter().flatten().filter_map(|id| shown.notes.get(id)).flat_map(|row| &row.values);
    let is_shown = |id: &PropertyId| shown.catalog.property(*id).is_some_and(|it| it.name != FOLDER_PROPERTY);
    std::collections::BTreeSet::from_iter(values.map(|(id, _)| *id)).into_iter().filter(is_shown).collect()
}

fn all_fields(catalog: &Catalog) -> Vec<Field> {
    let properties = catalog.properties.iter().map(|property| Field::Property(property.name.clone()));
    let built_in = [Field::Column, Field::Tags, Field::Text, Field::Cover, Field::Created, Field::Updated];
    built_in.into_iter().chain(properties).collect()
}

pub fn field_icon(catalog: &Catalog, field: &Field) -> Icon {
    match field {
        Field::Title | Field::Text => Icon::Text,
        Field::Column => Icon::Board,
        Field::Tags => Icon::Tag,
        Field::Cover => Icon::Clip,
        Field::Created | Field::Updated => Icon::History,
        Field::Property(_) => catalog.property_of(field).map_or(Icon::Text, |property| kind_icon(property.kind)),
    }
}
