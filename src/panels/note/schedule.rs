//! The rows of an open note for its repeat and its reminder, and for being a template or a daily note.

use domain::{Edit, NoteSummary, ScheduleEdit, due_among};
use leptos::{ev::MouseEvent, prelude::*};

use crate::{
    platform::{names::day_label, repeat_words::repeat_words},
    ui::{Icon, IconButton, Today},
    widgets::{
        app_state::AppState,
        daily_note,
        schedule::{remind_menu, reminder_words, repeat_menu},
        templates, triage,
    },
};

/// A note that has a due date is offered both a repeat and a reminder. Any other has them in its menu.
pub fn rows(app: AppState, note: Memo<NoteSummary>) -> AnyView {
    let today = Today::get();
    let row =
        move |icon: Icon, name: String, words: Signal<Option<String>>, is_offered: Signal<bool>, open: triage::Act| {
            let open = move |event: MouseEvent| {
                app.overlay.at(&event);
                open(app, &[note.get()]);
            };
            let value = move || {
                words.get().map_or_else(|| view! { <small>{text!(fields.none)}</small> }.into_any(), IntoAny::into_any)
            };
            view! {
                <div
                    class="detail"
                    role="group"
                    aria-label=name.clone()
                    hidden=move || words.read().is_none() && !is_offered.get()
                >
                    <span>{icon.draw()} {name.clone()}</span>
                    <button class="value" aria-haspopup="menu" on:click=open>
                        {value}
                    </button>
                </div>
            }
        };
    let of = move |read: fn(&NoteSummary) -> bool| Signal::derive(move || note.try_with(read).unwrap_or_default());
    let repeat = Signal::derive(move || {
        note.try_read()?.schedule.repeat.as_ref().map(|it| repeat_words(&it.rule, it.from_completion))
    });
    let reminder =
        Signal::derive(move || note.try_read()?.schedule.reminder.as_ref().map(|it| reminder_words(it, today)));
    let kind = Memo::new(move |_| note.with(|note| (note.id, note.schedule.template, note.schedule.daily)));
    view! {
        {row(
            Icon::Again,
            text!(repeat.title),
            repeat,
            of(|it| it.card.is_some() && due_among(&it.properties).is_some()),
            repeat_menu,
        )}
        {row(Icon::Bell, text!(remind.title), reminder, of(|it| due_among(&it.properties).is_some()), remind_menu)}
        {move || match kind.get() {
            (id, true, _) => {
                view! {
                    <div class="detail" role="group" aria-label=text!(template.title)>
                        <span>{Icon::Copy.draw()} {text!(template.title)}</span>
                        <span class="labels">
                            <button class="value" on:click=move |_| templates::start_from(app, id)>
                                {text!(template.start)}
                            </button>
                            <IconButton
                                icon=Icon::Close
                                label=text!(template.unmark)
                                on:click=move |_| {
                                    app.edits.make(Edit::Schedule(vec![id], ScheduleEdit::Template(false)))
                                }
                            />
                        </span>
                    </div>
                }
                    .into_any()
            }
            (id, _, Some(day)) if daily_note::id_of(day) == Some(id) => {
                view! {
                    <div class="detail" role="group" aria-label=text!(daily.title)>
                        <span>{Icon::Calendar.draw()} {text!(daily.title)}</span>
                        <span class="labels">
                            <IconButton
                                icon=Icon::Left
                                label=text!(daily.previous)
                                on:click=move |_| daily_note::step(app, day, -1)
                            />
                            {day_label(day, true)}
                            <IconButton
                                icon=Icon::Right
                                label=text!(daily.next)
                                on:click=move |_| daily_note::step(app, day, 1)
                            />
                        </span>
                    </div>
                }
                    .into_any()
            }
            _ => ().into_any(),
        }}
    }
    .into_any()
}
