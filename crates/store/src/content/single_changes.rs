//! Each operation as a change of its own, which is what most callers want.

use domain::{
    BoardRef, ColumnEdit, ColumnId, CommentId, Conversion, Converted, FileId, NoteId, Property, PropertyEdit,
    PropertyId, PropertyKind, PropertyValue, Result, SavedView, Slot, UserId, ViewId,
};

use super::notes::NoteEdit;
use crate::{
    change::{Actor, Written, begin},
    db::Store,
    rows::new_notes::NewNote,
};

/// Gives `Store` a method for each operation, which begins a change, runs the operation and commits. The operation's
/// name is stored as the change's action, unless `as` gives another.
macro_rules! single_changes {
    ($($name:ident($($argument:ident: $type:ty),*) -> $value:ty $(as $action:ident)?;)*) => {
        impl Store {
            $(
                #[doc = concat!("[`Change::", stringify!($name), "`](crate::Change::", stringify!($name), "), on its own.")]
                pub async fn $name(&self, actor: &Actor, $($argument: $type),*) -> Result<Written<$value>> {
                    let mut change = begin!(self, actor, [$(stringify!($action),)? stringify!($name)][0]);
                    let value = change.$name($($argument),*).await?;
                    change.commit(value).await
                }
            )*
        }
    };
}

single_changes! {
    archive_cards(ids: &[NoteId], archived: bool) -> usize;
    archive_column(id: ColumnId) -> usize;
    assign(notes: &[NoteId], member: (UserId, bool), property: &str) -> ();
    create_board(id: NoteId, names: &[String]) -> ();
    create_board_with(id: NoteId, named: &[(ColumnId, String)]) -> () as create_board;
    delete_board(id: NoteId) -> ();
    move_cards(ids: &[NoteId], to: Option<Slot>) -> ();
    create_column(id: ColumnId, board: BoardRef, settings: ColumnEdit) -> ();
    update_column(id: ColumnId, edit: ColumnEdit) -> ();
    delete_column(id: ColumnId, move_to: Option<ColumnId>) -> ();
    add_comment(note: NoteId, text: &str) -> CommentId;
    add_comment_as(id: CommentId, note: NoteId, text: &str) -> CommentId as add_comment;
    edit_comment(id: CommentId, text: &str) -> ();
    delete_comment(id: CommentId) -> ();
    duplicate_note(id: NoteId, title: &str, with_board: bool) -> NoteId;
    remove_attachment(note: NoteId, file: FileId) -> ();
    hide_notes(ids: &[NoteId], hidden: bool) -> ();
    hide_tag(tag: &str, hidden: bool) -> ();
    create_note(note: NewNote) -> NoteId;
    create_notes(notes: Vec<NewNote>) -> Vec<NoteId>;
    update_notes(ids: &[NoteId], edit: &NoteEdit) -> ();
    schedule_notes(ids: &[NoteId], edit: &domain::ScheduleEdit) -> ();
    open_daily_note(day: chrono::NaiveDate) -> NoteId;
    pin_notes(ids: &[NoteId], pinned: bool) -> ();
    create_property(name: &str, kind: PropertyKind, options: &[String]) -> PropertyId;
    create_property_as(wanted: &Property) -> PropertyId as create_property;
    update_property(id: PropertyId, edit: PropertyEdit) -> ();
    convert_property(conversion: Conversion) -> Converted as update_property;
    folders_to_tree(id: PropertyId) -> usize;
    nest_notes(ids: &[NoteId], parent: Option<NoteId>) -> ();
    delete_property(id: PropertyId) -> ();
    set_property(note: NoteId, property: PropertyId, value: Option<PropertyValue>) -> ();
    set_field(ids: &[NoteId], wanted: &Property, value: Option<PropertyValue>) -> () as set_property;
    set_choice(note: NoteId, property: PropertyId, choice: &str, chosen: bool) -> ();
    tag_notes(ids: &[NoteId], added: &[String], removed: &[String]) -> ();
    update_tag(tag: &str, name: Option<&str>, color: Option<&str>) -> ();
    delete_tag(tag: &str, merge_into: Option<&str>) -> ();
    restore_version(id: NoteId, number: i64) -> ();
    trash_notes(ids: &[NoteId]) -> usize;
    restore_notes(ids: &[NoteId]) -> ();
    delete_notes(ids: &[NoteId]) -> ();
    empty_trash() -> usize;
    discard_blank(id: NoteId) -> usize;
    save_view(view: SavedView) -> ();
    delete_view(id: ViewId) -> ();
}
