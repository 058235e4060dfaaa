//! The rows between a note's title and its body: its column, tags, properties and own board.

use std::{cmp::Reverse, collections::BTreeMap};

use domain::{
    BoardRef, FOLDER_PROPERTY, Field, Hidden, NoteId, NoteSummary, Property, PropertyId, Tag,
    replica::{NoteRow, Workspace, same_name},
};
use leptos::{ev::MouseEvent, prelude::*};

use super::{note_data::NoteData, values::PropertyRow};
use crate::{
    platform::session,
    sync::edits::Edit,
    ui::{Each, Icon, IconButton, Item, matching},
    widgets::{
        app_state::AppState,
        note_labels::place_label,
        note_menu::{move_menu, open_own_board},
        property_menus::{kind_icon, new_property},
        tag_menus::tag_picker,
    },
};

/// In a workspace with no more properties than this, a note shows all but those of another table or board.
const FEW: usize = 5;
const MOST_USUAL: usize = 6;

#[component]
pub fn Details(data: Memo<NoteData>, note: Memo<NoteSummary>) -> impl IntoView {
    let app = AppState::get();
    let id = note.read_untracked().id;
    let card = Memo::new(move |_| note.read().card.clone());
    let has_board = Memo::new(move |_| note.read().has_board);
    let hidden = Memo::new(move |_| note.read().hidden);
    let archived = Memo::new(move |_| note.read().archived);
    let beside = move |event: MouseEvent| {
        app.overlay.at(&event);
        [note.get()]
    };
    let tag = move |Tag { name, color, .. }: Tag| {
        let (shown, label) = (name.clone(), text!(common.remove, name = &name));
        let remove = move |_| app.edits.make(Edit::RemoveTag(vec![id], name.clone()));
        view! {
            <span class="tag" data-color=color>
                {shown}
                <IconButton icon=Icon::Close label on:click=remove />
            </span>
        }
    };

    // A row that has appeared stays while the note is open, so that clearing a value does not take its field away.
    let asked_for = RwSignal::new(Vec::<String>::new());
    let first = Memo::new(move |before: Option<&(Vec<Field>, Uses)>| {
        let board = card.read().as_ref().map(|card| card.board.id);
        let chosen = app.url_state.view.get().on_board(board, &app.catalog.read()).fields;
        // Worked out once, or rows would come and go as the other notes arrive.
        (chosen, before.map_or_else(|| uses(&app.rows.shown.read_untracked(), id), |(_, uses)| uses.clone()))
    });
    let shown = Memo::new(move |before: Option<&Vec<Property>>| {
        let (data, (chosen, uses), catalog) = (data.read(), &*first.read(), app.catalog.read());
        let mut shown: Vec<_> = chosen.iter().filter_map(|field| catalog.property_of(field)).cloned().collect();
        let wanted = |property: &&Property| {
            // The tree says the same.
            let is_folder = property.name == FOLDER_PROPERTY;
            let is_redundant = is_folder && data.summary.parent.is_some();
            let is_foreign = uses.only_elsewhere.contains(&property.id) && !property.is_due_date();
            let is_among_few = data.properties.len() <= FEW && !is_folder && !is_foreign;
            let is_usual = chosen.is_empty() && (is_among_few || uses.usual.contains(&property.id));
            ((is_usual || data.summary.properties.iter().any(|named| named.name == property.name)) && !is_redundant)
                || asked_for.read().iter().any(|name| same_name(name, &property.name))
                || before.is_some_and(|before| before.iter().any(|other| other.id == property.id))
        };
        let others: Vec<_> = data.properties.iter().filter(wanted).filter(|it| !shown.contains(it)).cloned().collect();
        shown.extend(others);
        shown
    });
    let add_property = move |event: MouseEvent| {
        let reveal = move |name| _ = asked_for.try_update(|asked_for| asked_for.push(name));
        let others = data.get().properties.into_iter().filter(|property| !shown.read().contains(property));
        let items: Vec<_> = others
            .map(|other| Item::new(other.name.clone(), move || reveal(other.name.clone())).icon(kind_icon(other.kind)))
            .collect();
        app.overlay.at(&event);
        if items.is_empty() {
            return new_property(app, "", reveal);
        }
        app.overlay.search(text!(properties.add), move |words| {
            let (mut found, name) = (matching(items.clone(), words), words.to_owned());
            if !data.read_untracked().properties.iter().any(|property| same_name(&property.name, words)) {
                let label = if name.is_empty() { text!(properties.new) } else { text!(common.create, name = &name) };
                found.push(Item::new(label, move || new_property(app, &name, reveal)).icon(Icon::Plus));
            }
            found
        });
    };
    view! {
        <fieldset class="details" disabled=move || note.read().trashed || !session::may_write()>
            <div class="detail" role="group" aria-label=text!(details.column)>
                <span>{Icon::Board.draw()} {text!(details.column)}</span>
                <button class="value" aria-haspopup="menu" on:click=move |event| move_menu(app, &beside(event), || {})>
                    {move || {
                        card.read()
                            .as_ref()
                            .map_or_else(|| view! { <small>{text!(details.no_board)}</small> }.into_any(), place_label)
                    }}
                </button>
            </div>
            <div class="detail" role="group" aria-label=text!(details.tags)>
                <span>{Icon::Tag.draw()} {text!(details.tags)}</span>
                <span class="labels">
                    <Each each=move || note.read().tags.clone() key=Tag::clone children=tag />
                    <button
                        class="value writes"
                        aria-haspopup="listbox"
                        on:click=move |event| tag_picker(app, &beside(event))
                    >
                        <small>{text!(details.add_tag)}</small>
                    </button>
                </span>
            </div>
            <Each
                each=move || shown.get()
                key=|property| (property.id, property.kind)
                children=move |first| view! { <PropertyRow data first /> }
            />
            {super::schedule::rows(app, note)}
            {move || archived.get().then(|| archived_row(app, id))}
            {move || hidden.get().map(|why| hidden_row(app, id, why))}
            <div class="detail-actions writes">
                <button class="button quiet" aria-haspopup="menu" on:click=add_property>
                    {Icon::Plus.draw()}
                    {text!(properties.add)}
                </button>
                <button class="button quiet" on:click=move |_| open_own_board(app, &note.read())>
                    {Icon::Board.draw()}
                    {move || if has_board.get() { text!(details.open_board) } else { text!(details.add_board) }}
                </button>
            </div>
        </fieldset>
    }
}

#[derive(Clone, PartialEq)]
struct Uses {
    /// The properties that the other cards of its board, or the other notes under its parent, use most.
    usual: Vec<PropertyId>,
    /// Those that are used only under another note, or on another note's board.
    only_elsewhere: Vec<PropertyId>,
}

fn uses(workspace: &Workspace, id: NoteId) -> Uses {
    let home = |row: &NoteRow| (row.parent, row.column().and_then(|it| Some(workspace.catalog.column(it)?.0.id)));
    let own = workspace.notes.get(&id).map(|row| home(row)).filter(|own| *own != (None, None));
    // For each property: how many notes beside this one use it, and whether any outside a table or board does.
    let mut counts = BTreeMap::<_, (usize, bool)>::new();
    for row in workspace.notes.values().filter(|row| !row.values.is_empty() && !row.trashed) {
        let home = home(row);
        for (property, _) in &row.values {
            let (beside, is_general) = counts.entry(*property).or_default();
            *beside += usize::from(Some(home) == own);
            *is_general |= matches!(home, (None, None | Some(BoardRef::Workspace)));
        }
    }
    let (mut used, others): (Vec<_>, Vec<_>) = counts.into_iter().partition(|(_, (beside, _))| *beside > 0);
    used.sort_by_key(|(_, (beside, _))| Reverse(*beside));
    Uses {
        usual: used.into_iter().take(MOST_USUAL).map(|(property, _)| property).collect(),
        only_elsewhere: others.into_iter().filter(|(_, (_, is_general))| !is_general).map(|(id, _)| id).collect(),
    }
}

fn archived_row(app: AppState, id: NoteId) -> AnyView {
    view! {
        <div class="detail" role="group" aria-label=text!(archive.state)>
            <span>{Icon::Archive.draw()} {text!(archive.state)}</span>
            <button class="value" on:click=move |_| app.edits.make(Edit::Archive(vec![id], false))>
                {text!(archive.restore)}
            </button>
        </div>
    }
    .into_any()
}

fn hidden_row(app: AppState, id: NoteId, why: Hidden) -> AnyView {
    let value = match why {
        Hidden::Itself => view! {
            <button class="value" on:click=move |_| app.edits.make(Edit::Hide(vec![id], false))>
                {text!(hidden.show)}
            </button>
        }
        .into_any(),
        Hidden::Along => view! { <small class="value">{text!(hidden.along)}</small> }.into_any(),
    };
    view! {
        <div class="detail" role="group" aria-label=text!(hidden.badge)>
            <span>{Icon::EyeOff.draw()} {text!(hidden.badge)}</span>
            {value}
        </div>
    }
    .into_any()
}
