//! The sheet that lists the keys.

use leptos::prelude::*;

use crate::{
    platform::keyboard,
    ui::{Overlay, SheetHeader},
};

pub fn open_sheet(overlay: Overlay) {
    lazily!(sheet(overlay: Overlay));
}

fn sheet(overlay: Overlay) {
    overlay.centred().open("shortcuts", text!(shortcuts.title), || {
        let everywhere = [
            (text!(commands.title), "Mod K"),
            (text!(filter.search), "/"),
            (text!(note.new), "N"),
            (text!(quick.title), "Q"),
            (text!(daily.title), "W"),
            (text!(commands.ask), "A"),
            (text!(common.undo), "Mod Z"),
            (text!(activity.redo), "Mod Shift Z"),
            (text!(note.next), "J"),
            (text!(note.previous), "K"),
            (text!(common.close), "Esc"),
            (text!(shortcuts.title), "?"),
        ];
        let on_a_board = [
            (text!(board.add_card), "C"),
            (text!(shortcuts.walk), "← ↑ ↓ →"),
            (text!(shortcuts.carry), "Shift ← ↑ ↓ →"),
            (text!(common.open), "Enter"),
            (text!(board.select_one), "X"),
            (text!(board.move_to), "M"),
            (text!(details.tags), "T"),
            (text!(team.assign), "I"),
            (text!(triage.due), "D"),
            (text!(triage.priority), "P"),
            (text!(repeat.menu), "R"),
            (text!(remind.menu), "B"),
            (text!(today.key_finish), "X"),
            (text!(today.key_put_off), "T"),
            (text!(archive.put), "E"),
            (text!(nav.menu), "."),
            (text!(trash.put), "Delete"),
        ];
        let in_a_table = [
            (text!(table.edit), "Enter"),
            (text!(table.extend), "Shift ← ↑ ↓ →"),
            (text!(table.open), "Space"),
            (text!(table.tick), "Shift Space"),
            (text!(table.copy), "Mod C"),
            (text!(table.paste), "Mod V"),
            (text!(table.fill), "Mod D"),
            (text!(triage.clear), "Delete"),
        ];
        let writing = [
            (text!(shortcuts.insert), "/"),
            (text!(shortcuts.link), "[["),
            (text!(shortcuts.bold), "Mod B"),
            (text!(shortcuts.italic), "Mod I"),
            (text!(shortcuts.code), "Mod E"),
            (text!(shortcuts.tick), "Mod Enter"),
            (text!(shortcuts.cards), "Mod Shift Enter"),
            (text!(shortcuts.outline), "Mod Shift L"),
            (text!(shortcuts.fold), "Mod ."),
            (text!(shortcuts.find), "Mod F"),
        ];
        view! {
            <div>
                <SheetHeader title=text!(shortcuts.title) />
                <div class="key-groups" tabindex="0" data-first>
                    {group(text!(shortcuts.everywhere), &everywhere)}
                    {group(text!(shortcuts.board), &on_a_board)}
                    {group(text!(table.keys), &in_a_table)}
                    {group(text!(shortcuts.writing), &writing)}
                </div>
            </div>
        }
        .into_any()
    });
}

fn group(title: String, keys: &[(String, &str)]) -> AnyView {
    let rows = keys.iter().map(|(action, keys)| {
        let keys = keys.split(' ').map(|key| view! { <kbd>{key.replace("Mod", keyboard::command_key())}</kbd> });
        view! {
            <div>
                <dt>{action.clone()}</dt>
                <dd>{keys.collect_view()}</dd>
            </div>
        }
    });
    view! {
        <section>
            <h3>{title}</h3>
            <dl>{rows.collect_view()}</dl>
        </section>
    }
    .into_any()
}
