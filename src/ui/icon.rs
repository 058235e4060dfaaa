use leptos::prelude::*;

#[derive(Clone, Copy)]
pub enum Icon {
    Alert,
    Board,
    Calendar,
    Check,
    Chevron,
    Close,
    Compose,
    Eye,
    Import,
    Menu,
    More,
    Note,
    Plus,
    Restore,
    Search,
    Send,
    Settings,
    Stop,
    Trash,
}

impl Icon {
    pub fn draw(self) -> AnyView {
        view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=self.path() /></svg> }.into_any()
    }

    fn path(self) -> &'static str {
        match self {
            Self::Alert => "M8 2.2 14.3 13.3H1.7ZM8 6.5v3M8 11.4v.1",
            Self::Board => "M2 2.5h3.2v11H2ZM6.4 2.5h3.2v7H6.4ZM10.8 2.5H14v9h-3.2Z",
            Self::Calendar => "M2.5 3.5h11v10h-11ZM2.5 6.5h11M5.5 2v2.5M10.5 2v2.5",
            Self::Check => "m3 8.5 3.2 3.2L13 4.7",
            Self::Chevron => "m6 3.8 4.2 4.2L6 12.2",
            Self::Close => "m4 4 8 8M12 4l-8 8",
            Self::Compose => "M7.5 3H2.5v10.5H13V8.5M12.2 1.9l1.9 1.9-5.6 5.6-2.5.6.6-2.5Z",
            Self::Eye => {
                "M1.3 8C3 5 5.2 3.5 8 3.5S13 5 14.7 8C13 11 10.8 12.5 8 12.5S3 11 1.3 8ZM11.4 8a1.9 1.9 0 1 1-3.8 0 1.9 1.9 0 0 1 3.8 0Z"
            }
            Self::Import => "M8 2v8M4.8 7 8 10.2 11.2 7M2.5 10.5v3h11v-3",
            Self::Menu => "M2.5 4h11M2.5 8h11M2.5 12h11",
            Self::More => "M3 8h.6M7.7 8h.6M12.4 8h.6",
            Self::Note => "M3.5 2h6l3 3v9h-9ZM6 8h4M6 11h4",
            Self::Plus => "M8 3v10M3 8h10",
            Self::Restore => "M5.5 3 2.5 6l3 3M2.8 6h7a3.6 3.6 0 0 1 0 7.2H6",
            Self::Search => "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0ZM10.3 10.3l3.4 3.4",
            Self::Send => "M8 13V3.2M3.8 7.3 8 3l4.2 4.3",
            Self::Settings => {
                "M2 5h7M12 5h2M2 11h2M7 11h7M12 5a1.5 1.5 0 1 1-3 0 1.5 1.5 0 0 1 3 0ZM7 11a1.5 1.5 0 1 1-3 0 1.5 1.5 0 0 1 3 0Z"
            }
            Self::Stop => "M4.5 4.5h7v7h-7Z",
            Self::Trash => "M2.5 4.3h11M6 4V2.3h4V4M4 4.5l.6 9.2h6.8l.6-9.2M6.7 7v4M9.3 7v4",
        }
    }
}

#[component]
pub fn Logo() -> impl IntoView {
    view! { <span class="logo">{Icon::Eye.draw()}</span> }
}
