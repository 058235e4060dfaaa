//! The page on which tags and properties are looked after.

use domain::{Property, Tag, View, ViewFilters};
use leptos::{ev::MouseEvent, prelude::*};

use crate::{
    ui::{Each, Icon, MenuButton},
    widgets::{
        app_state::AppState,
        note_labels::tag_label,
        page_header::PageHeader,
        property_menus::{self, kind_icon, new_property, property_menu},
        tag_menus,
    },
};

#[component]
pub fn OrganisePage() -> impl IntoView {
    view! {
        <PageHeader title=text!(nav.organise) />
        <div class="page">{sections()}</div>
    }
}

fn sections() -> AnyView {
    let app = AppState::get();
    let data = app.catalog;
    let add = move |event: MouseEvent| {
        app.overlay.at(&event);
        new_property(app, "", |_| {});
    };
    view! {
        <section class="setting">
            <h2>{text!(details.tags)}</h2>
            <small>{text!(tags.hint)}</small>
            <ul class="definitions">
                <Each
                    each=move || data.read().tags.clone()
                    key=Clone::clone
                    children=move |(tag, count)| tag_row(app, tag, count)
                />
            </ul>
        </section>
        <section class="setting">
            <h2>{text!(properties.title)}</h2>
            <small>{text!(properties.hint)}</small>
            <ul class="definitions">
                <Each
                    each=move || data.read().properties.clone()
                    key=Clone::clone
                    children=move |property| property_row(app, property)
                />
            </ul>
            <button class="button writes" on:click=add>
                {Icon::Plus.draw()}
                {text!(properties.new)}
            </button>
        </section>
    }
    .into_any()
}

fn tag_row(app: AppState, tag: Tag, count: usize) -> impl IntoView {
    let view =
        View { filters: ViewFilters { tags: vec![tag.name.clone()], ..Default::default() }, ..Default::default() };
    view! {
        <li>
            <a href=format!(
                "/notes?{}",
                view.query(),
            )>{tag_label(tag.clone())} <small>{text!(note.total, count)}</small></a>
            <MenuButton label=text!(common.options, name = &tag.name) open=move || tag_menus::tag_menu(app, &tag) />
        </li>
    }
}

fn property_row(app: AppState, property: Property) -> impl IntoView {
    let options = Some(property.options.join(", ")).filter(|options| !options.is_empty());
    let about: Vec<_> = [property_menus::kind_name(property.kind)]
        .into_iter()
        .chain(options)
        .chain(property.is_due_date().then(|| text!(properties.is_due)))
        .collect();
    view! {
        <li>
            <span>
                {kind_icon(property.kind).draw()} <span>{property.name.clone()}</span>
                <small>{about.join(" · ")}</small>
            </span>
            <MenuButton label=text!(common.options, name = &property.name) open=move || property_menu(app, &property) />
        </li>
    }
}
