//! The icons, drawn inline.

use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Again,
    Alert,
    Archive,
    Bell,
    Board,
    Bookmark,
    Braces,
    Calendar,
    Check,
    Checkbox,
    Chevron,
    Clip,
    Close,
    Comment,
    Compose,
    Copy,
    Down,
    Expand,
    Export,
    Eye,
    EyeOff,
    Filter,
    Flag,
    Folder,
    History,
    Import,
    Inbox,
    Keyboard,
    Lanes,
    Left,
    Link,
    List,
    Menu,
    Merge,
    More,
    Near,
    Note,
    Number,
    Offline,
    Pencil,
    People,
    Person,
    Pin,
    Plus,
    Relation,
    Restore,
    Right,
    Search,
    Select,
    Send,
    Settings,
    Share,
    Shield,
    Shrink,
    Sort,
    Star,
    Stop,
    Sun,
    Switch,
    Table,
    Tag,
    Text,
    Trash,
    Up,
}

impl Icon {
    pub fn draw(self) -> AnyView {
        view! {
            <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
                <path d=self.path() />
            </svg>
        }
        .into_any()
    }

    fn path(self) -> &'static str {
        match self {
            Self::Again => "M13.3 9.3A5.5 5.5 0 1 1 12.4 4.7l1.1 1.5M13.6 2.7v3.5h-3.5",
            Self::Alert => "M8 2.2 14.3 13.3H1.7ZM8 6.5v3M8 11.4v.1",
            Self::Archive => "M2 3h12v3H2ZM3 6v7.5h10V6M6.5 8.7h3",
            Self::Board => "M2 2.5h3.2v11H2ZM6.4 2.5h3.2v7H6.4ZM10.8 2.5H14v9h-3.2Z",
            Self::Bookmark => "M4 2.5h8v11l-4-3-4 3Z",
            Self::Braces => "M6 2.5C3 2.5 5.5 8 2.5 8c3 0 .5 5.5 3.5 5.5M10 2.5c3 0 .5 5.5 3.5 5.5-3 0-.5 5.5-3.5 5.5",
            Self::Calendar => "M2.5 3.5h11v10h-11ZM2.5 6.5h11M5.5 2v2.5M10.5 2v2.5",
            Self::Check => "m3 8.5 3.2 3.2L13 4.7",
            Self::Checkbox => "M2.5 2.5h11v11h-11ZM5.3 8.2l2 2 3.5-4",
            Self::Chevron => "m6 3.8 4.2 4.2L6 12.2",
            Self::Clip => {
                "m12.8 7.6-4.7 4.7a3 3 0 0 1-4.3-4.2l5-5a2 2 0 0 1 2.9 2.8L6.8 10.8a1 1 0 0 1-1.4-1.4l4.4-4.4"
            }
            Self::Close => "m4 4 8 8M12 4l-8 8",
            Self::Comment => "M2.5 3h11v8h-6l-3 2.5V11h-2Z",
            Self::Compose => "M7.5 3H2.5v10.5H13V8.5M12.2 1.9l1.9 1.9-5.6 5.6-2.5.6.6-2.5Z",
            Self::Copy => "M5.5 5.5h8v8h-8ZM10.5 3.5v-1h-8v8h1",
            Self::Down => "M8 3v10M4 9l4 4 4-4",
            Self::Expand => "M9.5 2.5h4v4M13.5 2.5 9.3 6.7M6.5 13.5h-4v-4M2.5 13.5l4.2-4.2",
            Self::Export => "M8 2v8M4.8 7 8 10.2 11.2 7M2.5 10.5v3h11v-3",
            Self::Eye => {
                "M1.3 8C3 5 5.2 3.5 8 3.5S13 5 14.7 8C13 11 10.8 12.5 8 12.5S3 11 1.3 8ZM11.4 8a1.9 1.9 0 1 1-3.8 0 1.9 1.9 0 0 1 3.8 0Z"
            }
            Self::EyeOff => {
                "M4.2 4.7C3.1 5.4 2.2 6.5 1.3 8 3 11 5.2 12.5 8 12.5c1.2 0 2.3-.3 3.3-.9M6.7 3.6 8 3.5c2.8 0 5 1.5 6.7 4.5-.4.7-.9 1.4-1.4 1.9M2.3 2.3l11.4 11.4"
            }
            Self::Filter => "M2.5 4h11M4.5 8h7M6.5 12h3",
            Self::Flag => "M3.5 14V2.5h9l-2 3 2 3h-9",
            Self::Folder => "M2 3.5h4l1.5 1.7H14V13H2Z",
            Self::History => "M2.6 6.2A5.7 5.7 0 1 1 2.6 9.8M2.3 3v3.3h3.3M8 5v3.2l2.2 1.4",
            Self::Import => "M1.8 8h8.4M7.2 4.8 10.4 8l-3.2 3.2M9.5 2.5h4v11h-4",
            Self::Inbox => "M2 9l2-6h8l2 6v4H2ZM2 9h3.5l1 1.8h3l1-1.8H14",
            Self::Keyboard => "M1.5 4h13v8.5h-13ZM4.3 6.8h.1M6.8 6.8h.1M9.2 6.8h.1M11.7 6.8h.1M5.5 10h5",
            Self::Lanes => "M2 2.5h12v4.3H2ZM2 9.2h12v4.3H2Z",
            Self::Left => "M13 8H3M7 4 3 8l4 4",
            Self::Link => "M6.5 3.5h-4v10h10v-4M9.5 2.5h4v4M13.5 2.5l-6 6",
            Self::List => "M6 4h7.5M6 8h7.5M6 12h7.5M2.7 4H3M2.7 8H3M2.7 12H3",
            Self::Menu => "M2.5 4h11M2.5 8h11M2.5 12h11",
            Self::Merge => "M3.5 2.5C3.5 7 8 6 8 10v3.5M12.5 2.5C12.5 7 8 6 8 10M5.7 11.3 8 13.6l2.3-2.3",
            Self::More => "M3 8h.6M7.7 8h.6M12.4 8h.6",
            Self::Near => "M2.5 6.2c2-2.4 3.5-1.2 5.5-.2s3.5 2.2 5.5-.2M2.5 10.4c2-2.4 3.5-1.2 5.5-.2s3.5 2.2 5.5-.2",
            Self::Note => "M3.5 2h6l3 3v9h-9ZM6 8h4M6 11h4",
            Self::Number => "M6.5 2.5l-1.5 11M11 2.5l-1.5 11M3 6h10.5M2.5 10H13",
            Self::Offline => {
                "M2 2l12 12M4.2 5.9A3.3 3.3 0 0 0 4.7 12.5H10M6.6 3.7a4 4 0 0 1 5.3 3.1 2.9 2.9 0 0 1 2 4.4"
            }
            Self::Pencil => "m11 2.5 2.5 2.5-8 8-3.2.7.7-3.2Z",
            Self::People => {
                "M8.3 5.3a2.3 2.3 0 1 1-4.6 0 2.3 2.3 0 0 1 4.6 0ZM1.7 13.3c.4-4.6 8.2-4.6 8.6 0M10.5 3.1a2.3 2.3 0 0 1 0 4.4M12 10.1c1.3.5 2.1 1.6 2.3 3.2"
            }
            Self::Person => "M10.6 5a2.6 2.6 0 1 1-5.2 0 2.6 2.6 0 0 1 5.2 0ZM3 13.7c.5-5.2 9.5-5.2 10 0",
            Self::Pin => "M5.5 2h5M6.3 2v4.3L4 9.5h8L9.7 6.3V2M8 9.5V14",
            Self::Plus => "M8 3v10M3 8h10",
            Self::Relation => "M4 12 12 4M6 4h6v6",
            Self::Restore => "M5.5 3 2.5 6l3 3M2.8 6h7a3.6 3.6 0 0 1 0 7.2H6",
            Self::Right => "M3 8h10M9 4l4 4-4 4",
            Self::Search => "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0ZM10.3 10.3l3.4 3.4",
            Self::Select => "M13.5 8a5.5 5.5 0 1 1-11 0 5.5 5.5 0 0 1 11 0ZM8.6 8a.6.6 0 1 1-1.2 0 .6.6 0 0 1 1.2 0Z",
            Self::Send => "M8 13V3.2M3.8 7.3 8 3l4.2 4.3",
            Self::Settings => {
                "M2 5h7M12 5h2M2 11h2M7 11h7M12 5a1.5 1.5 0 1 1-3 0 1.5 1.5 0 0 1 3 0ZM7 11a1.5 1.5 0 1 1-3 0 1.5 1.5 0 0 1 3 0Z"
            }
            Self::Share => "M8 10V2M5.2 4.7 8 1.9l2.8 2.8M5 7H3v6.5h10V7h-2",
            Self::Shield => "M8 1.8 13.2 3.7V8c0 3-2 5-5.2 6.2C4.8 13 2.8 11 2.8 8V3.7Z",
            Self::Shrink => "M13.2 6.5H9.5V2.8M9.5 6.5l4.2-4.2M2.8 9.5h3.7v3.7M6.5 9.5l-4.2 4.2",
            Self::Sort => "M5 13V3M2.5 5.5 5 3l2.5 2.5M11 3v10M8.5 10.5 11 13l2.5-2.5",
            Self::Star => "m8 2 1.8 3.9 4.2.5-3.1 2.9.8 4.2L8 11.4l-3.7 2.1.8-4.2L2 6.4l4.2-.5Z",
            Self::Bell => "M4 11V7a4 4 0 0 1 8 0v4l1.2 1.4H2.8ZM6.6 14.2h2.8",
            Self::Sun => {
                "M10.6 8a2.6 2.6 0 1 1-5.2 0 2.6 2.6 0 0 1 5.2 0ZM8 1.6v1.2M8 13.2v1.2M1.6 8h1.2M13.2 8h1.2M3.5 3.5l.8.8M11.7 11.7l.8.8M3.5 12.5l.8-.8M11.7 4.3l.8-.8"
            }
            Self::Stop => "M4.5 4.5h7v7h-7Z",
            Self::Switch => "m5 6 3-3 3 3M5 10l3 3 3-3",
            Self::Table => "M2 3h12v10H2ZM2 6.5h12M2 9.8h12M6 3v10",
            Self::Tag => "M2.5 2.5h5l6.2 6.2-5 5L2.5 7.5ZM5.4 5.4h.1",
            Self::Text => "M3.5 4.5V3h9v1.5M8 3v10M6 13h4",
            Self::Trash => "M2.5 4.3h11M6 4V2.3h4V4M4 4.5l.6 9.2h6.8l.6-9.2M6.7 7v4M9.3 7v4",
            Self::Up => "M8 13V3M4 7l4-4 4 4",
        }
    }
}

#[component]
pub fn Logo() -> impl IntoView {
    view! { <span class="logo">{Icon::Eye.draw()}</span> }
}
