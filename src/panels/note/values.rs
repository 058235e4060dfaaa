//! A field for each type of property.

use domain::{Person, Property, PropertyEdit, PropertyKind, PropertyValue, parse_number};
use leptos::{ev, html::Input, prelude::*};
use web_sys::HtmlInputElement;

use crate::{
    platform::{
        browser, keyboard,
        language::{self, Locale},
    },
    sync::{catalog::same_name, drafts::NoteData, edits::Edit},
    ui::{Icon, Item, matching},
    widgets::{
        app_state::AppState,
        assignees::member_item,
        people::avatar,
        property_menus::{kind_icon, property_menu},
    },
};

#[derive(Clone, Copy)]
struct Field {
    property: Memo<Property>,
    value: Memo<Option<PropertyValue>>,
    set: Callback<Option<PropertyValue>>,
}

/// `first` is the definition as it was when the row appeared.
#[component]
pub fn PropertyRow(data: RwSignal<NoteData>, first: Property) -> impl IntoView {
    let app = AppState::get();
    let (note, id, kind) = (data.read_untracked().summary.id, first.id, first.kind);
    let property =
        Memo::new(move |_| data.read().properties.iter().find(|other| other.id == id).unwrap_or(&first).clone());
    let value = Memo::new(move |_| {
        let data = data.read();
        data.summary.properties.iter().find(|named| named.name == property.read().name).map(|named| named.value.clone())
    });
    let field =
        Field { property, value, set: Callback::new(move |value| app.edits.make(Edit::SetValue(note, id, value))) };
    let name = move || property.read().name.clone();
    let menu = move |event: ev::MouseEvent| {
        app.overlay.at(&event);
        property_menu(app, &property.read());
    };
    view! {
        <div class="detail">
            <button aria-haspopup="menu" aria-label=move || text!(common.options, name = name()) on:click=menu>
                {kind_icon(kind).draw()}
                <span>{name}</span>
            </button>
            {match kind {
                PropertyKind::Person => people(app, field),
                _ if kind.has_options() => choices(app, field),
                _ => input(field, kind),
            }}
        </div>
    }
}

fn input(Field { property, value, set }: Field, kind: PropertyKind) -> AnyView {
    let field = NodeRef::<Input>::new();
    let written = move || value.get().map(|value| value.to_string()).unwrap_or_default();
    let show = move |input: HtmlInputElement| {
        input.set_checked(value.get() == Some(PropertyValue::Checked(true)));
        input.set_value(&written());
    };
    // A change from elsewhere waits until the field is left, unless it is a box, in which nothing is ever half typed.
    Effect::new(move || {
        value.track();
        _ = field.get().filter(|input| kind == PropertyKind::Checkbox || !browser::has_focus(input)).map(show);
    });
    let typed = StoredValue::new(false);
    let commit = move || {
        let Some(Some(input)) = field.try_get_untracked() else { return };
        let new = typed_value(kind, &input);
        // A date input reports each digit of the year as it is typed.
        if input.check_validity()
            && typed.try_update_value(std::mem::take) == Some(true)
            && new != value.get_untracked()
        {
            set.run(new);
        }
    };
    let key = move |event: ev::KeyboardEvent| {
        let leaving = keyboard::pressed(&event, "Escape") && typed.get_value();
        if leaving {
            event.prevent_default();
        }
        if leaving || keyboard::pressed(&event, "Enter") {
            commit();
        }
    };
    let is_typed = matches!(kind, PropertyKind::Text | PropertyKind::Url | PropertyKind::Number);
    let link = move || {
        let url_state = Some(written())
            .filter(|url_state| kind == PropertyKind::Url && url_state.to_lowercase().starts_with("http"))?;
        Some(view! {
            <a
                class="icon-button"
                href=url_state
                target="_blank"
                rel="noopener noreferrer"
                aria-label=text!(common.open)
            >
                {Icon::Link.draw()}
            </a>
        })
    };
    let is_date = kind == PropertyKind::Date;
    view! {
        <span class="typed">
            <input
                class:value=kind != PropertyKind::Checkbox
                class:unset=move || value.read().is_none()
                type=match kind {
                    PropertyKind::Date => "date",
                    PropertyKind::Checkbox => "checkbox",
                    _ => "text",
                }
                node_ref=field
                min=is_date.then_some("1000-01-01")
                max=is_date.then_some("9999-12-31")
                aria-label=move || property.read().name.clone()
                placeholder=text!(properties.empty)
                value=untrack(written)
                on:input=move |_| {
                    typed.set_value(true);
                    if !is_typed {
                        commit()
                    }
                }
                on:keydown=key
                on:blur=move |_| {
                    commit();
                    _ = field.try_get_untracked().flatten().map(show);
                }
            />
            {link}
        </span>
    }
    .into_any()
}

fn typed_value(kind: PropertyKind, input: &HtmlInputElement) -> Option<PropertyValue> {
    let typed = input.value().trim().to_owned();
    match kind {
        PropertyKind::Checkbox => Some(PropertyValue::Checked(input.checked())),
        _ if typed.is_empty() => None,
        // What is no number goes to the server as it is, to be refused in words.
        PropertyKind::Number => {
            let number = parse_number(&typed, language::current() == Locale::en);
            Some(number.map_or(PropertyValue::Text(typed), PropertyValue::Number))
        }
        PropertyKind::Date => typed.parse().ok().map(PropertyValue::Date),
        PropertyKind::Url if !typed.contains(':') => Some(PropertyValue::Text(format!("https://{typed}"))),
        _ => Some(PropertyValue::Text(typed)),
    }
}

fn choices(app: AppState, field: Field) -> AnyView {
    let labels = move || {
        chosen(field).into_iter().map(|option| view! { <span class="tag">{option}</span> }.into_any()).collect()
    };
    opener(app, field, labels, (text!(properties.find_option), options))
}

fn people(app: AppState, field: Field) -> AnyView {
    let label = |person: &Person| {
        view! {
            <span class="person">
                <span aria-hidden="true">{avatar(person)}</span>
                {person.name.clone()}
            </span>
        }
        .into_any()
    };
    opener(app, field, move || assigned(field).iter().map(label).collect(), (text!(team.find), members))
}

fn members(app: AppState, field: Field, typed: &str) -> Vec<Item> {
    let items = app.catalog.get().members.into_iter().map(|member| {
        let (own, mut after): (Vec<_>, Vec<_>) =
            assigned(field).into_iter().partition(|other| other.id == member.person.id);
        after.extend(own.is_empty().then(|| member.person.clone()));
        let value = (!after.is_empty()).then_some(PropertyValue::People(after));
        member_item(&member.person, move || _ = field.set.try_run(value.clone())).checked(!own.is_empty()).stays()
    });
    matching(items, typed)
}

fn assigned(field: Field) -> Vec<Person> {
    if let Some(Some(PropertyValue::People(people))) = field.value.try_get() { people } else { Vec::new() }
}

type Items = fn(AppState, Field, &str) -> Vec<Item>;

/// A button that shows what is chosen, and opens a list to search.
fn opener(
    app: AppState,
    field: Field,
    labels: impl Fn() -> Vec<AnyView> + Send + 'static,
    (prompt, items): (String, Items),
) -> AnyView {
    let shown = move || match labels() {
        none if none.is_empty() => view! { <small>{text!(properties.empty)}</small> }.into_any(),
        some => some.into_any(),
    };
    let open = move |event: ev::MouseEvent| {
        app.overlay.at(&event).search(prompt.clone(), move |typed| items(app, field, typed))
    };
    view! {
        <button class="value labels" aria-haspopup="listbox" on:click=open>
            <span class="unseen">{move || field.property.read().name.clone()}</span>
            {shown}
        </button>
    }
    .into_any()
}

/// The menu of a select's options. Choosing a selected option deselects it.
fn options(app: AppState, field: Field, typed: &str) -> Vec<Item> {
    let Some(Property { id, kind, options, .. }) = field.property.try_get() else { return Vec::new() };
    let (several, chosen) = (kind == PropertyKind::MultiSelect, chosen(field));
    let item = |label: String, option: &str, is_new: bool| {
        let mut after: Vec<_> = chosen.iter().filter(|other| several && *other != option).cloned().collect();
        after.extend(chosen.iter().all(|other| other != option).then(|| option.to_owned()));
        let value = if several && !after.is_empty() {
            Some(PropertyValue::Choices(after))
        } else {
            after.pop().map(PropertyValue::Text)
        };
        let addition = is_new.then(|| {
            Edit::UpdateProperty(id, PropertyEdit { add_options: vec![option.to_owned()], ..Default::default() })
        });
        let item = Item::new(label, move || {
            _ = addition.clone().map(|edit| app.edits.make(edit));
            field.set.try_run(value.clone());
        });
        if several { item.stays() } else { item }
    };
    let known = options.iter().map(|option| item(option.clone(), option, false).checked(chosen.contains(option)));
    let is_new = !typed.is_empty() && !options.iter().any(|option| same_name(option, typed));
    let new = is_new.then(|| item(text!(common.create, name = typed), typed, true).icon(Icon::Plus));
    matching(known, typed).into_iter().chain(new).collect()
}

fn chosen(field: Field) -> Vec<String> {
    match field.value.get() {
        Some(PropertyValue::Choices(choices)) => choices,
        other => other.iter().map(ToString::to_string).collect(),
    }
}
