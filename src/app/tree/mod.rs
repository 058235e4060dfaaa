//! The tree in the sidebar. It draws only the lines that are near the screen, and fetches only their rows.

mod drag;
mod keys;
mod state;

use domain::{BoardRef, Condition, NoteId, View, replica::NoteRow};
use leptos::{ev, html::Div, prelude::*};

use self::state::{Line, Tree};
use crate::{
    platform::{browser, names::note_title},
    ui::{Each, Icon, IconButton, Viewport},
    widgets::new_note::{open_blank, titled},
};

/// What a line shows of its note.
#[derive(Clone, PartialEq, Hash)]
struct Face {
    title: String,
    has_board: bool,
    /// It has no text, and so is there for what is under it.
    is_blank: bool,
}

pub fn tree() -> AnyView {
    let (tree, viewport, list) = (Tree::new(), Viewport::default(), NodeRef::<Div>::new());
    let (app, count) = (tree.app, Memo::new(move |_| tree.lines.read().len()));
    let near = Memo::new(move |_| viewport.lines(count.get()));
    let drawn = Memo::new(move |_| {
        let lines = tree.lines.read();
        Vec::from_iter(near.get().filter_map(|at| Some((at, *lines.get(at)?))))
    });
    app.rows.hold(Memo::new(move |_| drawn.read().iter().filter_map(|(_, line)| line.note()).collect()));
    let faces = Memo::new(move |_| {
        let shown = app.rows.shown.read();
        let face = |row: &NoteRow| Face {
            title: row.title.clone(),
            has_board: row.has_board,
            is_blank: row.excerpt.is_empty(),
        };
        Vec::from_iter(
            drawn
                .get()
                .into_iter()
                .map(|(_, line)| (line.note().and_then(|id| shown.notes.get(&id)).map(|row| face(row)), line)),
        )
    });

    let look = move || _ = list.try_get_untracked().flatten().map(|list| viewport.follow(&list, count.get_untracked()));
    Effect::new(move || {
        count.track();
        request_animation_frame(look);
    });
    browser::listen(ev::resize, move |_| look());
    Effect::new(move || {
        if let Some(scroller) = list.get().and_then(|list| list.closest(".sidebar-places").ok()?) {
            let listener = leptos::tachys::html::event::on(ev::scroll, move |_| look()).attach(&scroller);
            StoredValue::new_local(listener);
        }
    });

    let drag = drag::Drag::new(tree);
    let height = move || format!("--lines: {}; --above: {}", count.get(), near.read().start);
    let active = move || {
        let cursor = tree.cursor.get();
        drawn.read().iter().find(|(_, line)| Some(line.key()) == cursor).map(|(_, line)| line.key())
    };
    view! {
        <div
            class="sidebar-notes"
            hidden=move || count.get() == 0
            on:dragover=move |event| drag.over(&event)
            on:dragleave=move |_| drag.target.set(None)
            on:drop=move |event| drag.release(&event)
        >
            <div class="tree-heading" class:target=move || drag.target.get() == Some(None)>
                <h2>{text!(tree.title)}</h2>
                <span class="writes">
                    <IconButton
                        icon=Icon::Plus
                        label=text!(tree.add_top)
                        on:click=move |_| open_blank(app, titled(String::new()))
                    />
                </span>
            </div>
            <div
                class="tree"
                role="tree"
                tabindex="0"
                aria-label=text!(tree.title)
                aria-activedescendant=active
                style=height
                node_ref=list
                on:focus=move |_| tree.start_cursor()
                on:keydown=move |event| keys::press(tree, &event)
            >
                <Each
                    each=move || faces.get()
                    key=Clone::clone
                    children=move |(face, line)| draw(tree, drag.target, face, line)
                />
            </div>
        </div>
    }
    .into_any()
}

fn draw(tree: Tree, target: RwSignal<Option<Option<NoteId>>>, face: Option<Face>, line: Line) -> AnyView {
    let (key, style, url_state) = (line.key(), format!("--depth: {}", line.depth), tree.app.url_state);
    let is_active = {
        let key = key.clone();
        move || tree.cursor.read().as_ref() == Some(&key)
    };
    let Some(id) = line.note() else {
        return view! {
            <div
                class="nav-link rest"
                role="treeitem"
                id=key
                aria-selected="false"
                style=style
                class:active=is_active
                on:click=move |_| tree.show_whole(line.parent)
            >
                <span>{text!(fields.more, count = line.rest)}</span>
            </div>
        }
        .attr("aria-level", line.depth + 1)
        .into_any();
    };
    let Some(Face { title, has_board, is_blank }) = face else {
        return view! { <div class="nav-link" aria-hidden="true"></div> }.into_any();
    };
    let is_folder = is_blank && line.is_open.is_some();
    let mut under = View::default();
    under.filters.conditions.push(Condition::Under(id));
    let (icon, href) = match has_board {
        true => (Icon::Board, BoardRef::Note(id).path()),
        false if is_folder => (Icon::Folder, format!("/notes?{}", under.query())),
        false => (Icon::Note, format!("/notes?note={id}&full=1")),
    };
    let is_current = move || url_state.note.get().or(url_state.view.read().filters.under()) == Some(id);
    let only = |event: &ev::MouseEvent| {
        event.prevent_default();
        event.stop_propagation();
    };
    let fold = move |event| {
        if let Some(is_open) = line.is_open {
            only(&event);
            tree.set_open(id, !is_open);
        }
    };
    let menu = move |event| {
        only(&event);
        tree.menu(id);
    };
    // The keys do what the two small controls do, so they are no stops of their own.
    view! {
        <a
            class="nav-link"
            role="treeitem"
            tabindex="-1"
            id=key
            href=href
            title=note_title(&title)
            style=style
            data-branch=id.to_string()
            aria-expanded=line.is_open.map(|is_open| is_open.to_string())
            aria-selected=move || is_current().to_string()
            class:active=is_active
            class:target=move || target.get() == Some(Some(id))
            on:pointerdown=move |_| tree.cursor.set(Some(Line::key_of(id)))
            on:click=move |_| _ = is_folder.then(|| tree.set_open(id, true))
        >
            <i class="fold" aria-hidden="true" on:click=fold>
                {line.is_open.map(|_| Icon::Chevron.draw())}
            </i>
            {icon.draw()}
            <span>{note_title(&title)}</span>
            <i class="options" aria-hidden="true" on:click=menu>
                {Icon::More.draw()}
            </i>
        </a>
    }
    .attr("aria-level", line.depth + 1)
    .into_any()
}
