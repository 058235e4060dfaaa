//! Controls that know nothing of notes or boards.

mod copyable;
mod dates;
mod each;
mod empty;
mod fields;
mod icon;
mod icon_button;
mod menu;
mod overlay;
mod picker;
mod toast_list;
mod viewport;

pub use self::{
    copyable::copyable,
    dates::Today,
    each::Each,
    empty::{Empty, Missing},
    fields::{escaped, problem_line},
    icon::{Icon, Logo},
    icon_button::IconButton,
    menu::{Item, MenuButton, matching},
    overlay::{Overlay, OverlayHost, SheetHeader},
    picker::{Choice, Picker},
    toast_list::ToastList,
    viewport::Viewport,
};
