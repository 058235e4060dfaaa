//! The rows between a note's title and its body: its column, tags, properties and own board.

use domain::{BoardRef, NoteId, Property, PropertyId, PropertyKind, PropertyValue, RequestKey, Slot, Tag};
use leptos::{ev::KeyboardEvent, prelude::*, server_fn::codec::Json, task::spawn_local};
use web_sys::HtmlInputElement;

use super::PanelData;
use crate::{
    address::Address,
    board::move_cards,
    browser,
    fault::Fault,
    live::Live,
    ui::{Icon, IconButton, board_name},
};

#[component]
pub fn Details(data: RwSignal<PanelData>, trashed: Memo<bool>) -> impl IntoView {
    let id = data.read_untracked().note.summary.id;
    view! {
        <fieldset class="details" disabled=trashed>
            <label class="detail"><span>{text!(details.column)}</span> <ColumnPicker data id /></label>
            <div class="detail"><span>{text!(details.tags)}</span> <Tags data id /></div>
            <For each=move || data.read().properties.clone() key=|property| property.id children=move |property| property_row(data, id, property) />
            <div class="detail"><span>{text!(details.own_board)}</span> <OwnBoard data id /></div>
        </fieldset>
    }
}

#[component]
fn ColumnPicker(data: RwSignal<PanelData>, id: NoteId) -> impl IntoView {
    let live = Live::get();
    let pick = move |event| {
        let slot = event_target_value(&event).parse().ok().map(|column| Slot { column, before: None });
        live.send(move |key| move_cards(key, vec![id], slot));
    };
    let select = NodeRef::<leptos::html::Select>::new();
    let current = move || data.read().note.summary.card.as_ref().map(|card| card.column);
    // After a refused move too, when nothing in the data has changed.
    Effect::new(move || {
        live.revision.track();
        let value = current().map(|column| column.to_string()).unwrap_or_default();
        _ = select.get().filter(|_| live.quiet_mark().is_some()).map(|select| select.set_value(&value));
    });
    let groups = move || {
        let boards = data.read().boards.clone().into_iter().map(|board| {
            let options = board.columns.into_iter().map(|column| {
                view! { <option value=column.id.to_string() selected=current() == Some(column.id)>{column.name}</option> }
            });
            view! { <optgroup label=board_name(&board.link)>{options.collect_view()}</optgroup> }
        });
        boards.collect_view()
    };
    view! { <select class="field" node_ref=select on:change=pick><option value="">{text!(details.no_board)}</option> {groups}</select> }
}

#[component]
fn Tags(data: RwSignal<PanelData>, id: NoteId) -> impl IntoView {
    let live = Live::get();
    let add = move |input: HtmlInputElement| {
        let names: Vec<_> =
            input.value().split(',').map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect();
        input.set_value("");
        if !names.is_empty() {
            live.send(move |key| tag_note(key, id, names.clone(), Vec::new()));
        }
    };
    let enter = move |event: KeyboardEvent| {
        if browser::pressed(&event, "Enter") {
            add(event_target(&event));
        } else if browser::pressed(&event, "Escape") && !event_target_value(&event).is_empty() {
            event.prevent_default();
            event_target::<HtmlInputElement>(&event).set_value("");
        }
    };
    let tag = move |Tag { name, color }: Tag| {
        let (shown, label) = (name.clone(), text!(common.remove, name = &name));
        let remove = move |_| {
            let name = name.clone();
            live.send(move |key| tag_note(key, id, Vec::new(), vec![name.clone()]));
        };
        view! { <span class="tag" data-color=color>{shown} <IconButton icon=Icon::Close label on:click=remove /></span> }
    };
    let known =
        move || data.read().tag_names.iter().map(|name| view! { <option value=name.clone()></option> }).collect_view();
    view! {
        <span class="labels">
            <For each=move || data.read().note.summary.tags.clone() key=Tag::clone children=tag />
            <input
                class="field"
                list="tag-names"
                aria-label=text!(details.add_tag)
                placeholder=text!(details.add_tag)
                on:keydown=enter
                on:blur=move |event| add(event_target(&event))
            />
            <datalist id="tag-names">{known}</datalist>
        </span>
    }
}

fn property_row(
    data: RwSignal<PanelData>,
    note: NoteId,
    Property { id, name, kind, options }: Property,
) -> impl IntoView {
    let (live, label) = (Live::get(), name.clone());
    let value = Memo::new(move |_| {
        data.read().note.summary.properties.iter().find(|named| named.name == name).map(|named| named.value.clone())
    });
    let change = move |event| {
        let input: HtmlInputElement = event_target(&event);
        // A date input reports each digit of the year as it is typed.
        if input.check_validity() {
            let value = typed_value(kind, &input);
            live.send(move |key| set_property(key, note, id, value.clone()));
        }
    };
    let input_type = match kind {
        PropertyKind::Number => "number",
        PropertyKind::Date => "date",
        PropertyKind::Checkbox => "checkbox",
        _ => "text",
    };
    let is_date = kind == PropertyKind::Date;
    view! {
        <label class="detail">
            <span>{label}</span>
            <input
                class:field=kind != PropertyKind::Checkbox
                type=input_type
                step="any"
                min=is_date.then_some("1000-01-01")
                max=is_date.then_some("9999-12-31")
                placeholder=options.join(", ")
                prop:value=move || value.get().map(|value| value.to_string()).unwrap_or_default()
                prop:checked=move || value.get() == Some(PropertyValue::Checked(true))
                on:change=change
            />
        </label>
    }
}

fn typed_value(kind: PropertyKind, input: &HtmlInputElement) -> Option<PropertyValue> {
    let typed = input.value();
    match kind {
        PropertyKind::Checkbox => Some(PropertyValue::Checked(input.checked())),
        PropertyKind::Number => typed.parse().ok().map(PropertyValue::Number),
        PropertyKind::Date => typed.parse().ok().map(PropertyValue::Date),
        PropertyKind::MultiSelect => Some(PropertyValue::Choices(
            typed.split(',').map(str::trim).filter(|choice| !choice.is_empty()).map(str::to_owned).collect(),
        )),
        PropertyKind::Text | PropertyKind::Url | PropertyKind::Select => Some(PropertyValue::Text(typed)),
    }
}

#[component]
fn OwnBoard(data: RwSignal<PanelData>, id: NoteId) -> impl IntoView {
    let (live, address) = (Live::get(), Address::get());
    let has_board = Memo::new(move |_| data.read().note.summary.has_board);
    let open = move |_| {
        let created = (!has_board.get()).then(|| live.write(move |key| create_board(key, id)));
        spawn_local(async move {
            if futures::future::OptionFuture::from(created).await != Some(None) {
                address.go(BoardRef::Note(id).path());
            }
        });
    };
    let label = move || {
        if has_board.get() {
            (Icon::Board.draw(), text!(details.open_board))
        } else {
            (Icon::Plus.draw(), text!(details.add_board))
        }
    };
    view! { <button class="button quiet" on:click=open>{label}</button> }
}

#[server(input = Json)]
async fn tag_note(key: RequestKey, id: NoteId, added: Vec<String>, removed: Vec<String>) -> Result<(), Fault> {
    let (store, actor) = crate::server::signed_in()?;
    store.tag_notes(&actor.with_key(key), &[id], &added, &removed).await?;
    Ok(())
}

#[server(input = Json)]
async fn set_property(
    key: RequestKey,
    note: NoteId,
    property: PropertyId,
    value: Option<PropertyValue>,
) -> Result<(), Fault> {
    let (store, actor) = crate::server::signed_in()?;
    store.set_property(&actor.with_key(key), note, property, value).await?;
    Ok(())
}

#[server(input = Json)]
async fn create_board(key: RequestKey, id: NoteId) -> Result<(), Fault> {
    let (store, actor) = crate::server::signed_in()?;
    store.create_board(&actor.with_key(key), id).await?;
    Ok(())
}
