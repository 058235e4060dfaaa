//! What a public link shows: one board or one note, to read.

use domain::{Board, Column, NoteId, NoteSummary};
use leptos::{prelude::*, server_fn::codec::Json};
use leptos_meta::Title;
use serde::{Deserialize, Serialize};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{error::AppError, names::note_title, scripts, streamed, url_state},
    ui::{Empty, Icon, Logo, Today},
    widgets::{loading::loaded_once, note_labels::NoteFace},
};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Shown {
    Board(Board),
    Note { summary: Box<NoteSummary>, is_card: bool },
}

#[component]
pub fn PublicLinkPage() -> impl IntoView {
    Today::provide();
    Effect::new(scripts::finish_prose);
    let code = StoredValue::new(url_state::code());
    let content = move |shown: Result<Shown, AppError>| match shown {
        Ok(Shown::Board(board)) => {
            let columns = board.columns.into_iter().map(|shown| column(shown, &code.read_value())).collect_view();
            view! {
                {header(note_title(&board.link.title), None)}
                <div class="board" tabindex="0">
                    {columns}
                </div>
            }
            .into_any()
        }
        Ok(Shown::Note { summary, is_card }) => view! {
            {header(note_title(&summary.title), is_card.then(|| format!("/shared/{}", code.read_value())))}
            <div class="page">
                <article>
                    <NoteFace note=NoteSummary {
                        excerpt: String::new(),
                        ..*summary
                    } />
                    <div class="prose" inner_html=streamed::MARKER></div>
                </article>
            </div>
        }
        .into_any(),
        Err(error) => view! {
            <Title text=error.message() />
            <Empty icon=Icon::Alert title=error.message()>
                ""
            </Empty>
        }
        .into_any(),
    };
    view! {
        <main class="shared">
            {loaded_once(read_shared(code.get_value(), url_state::parameter("card").parse().ok()), content)}
        </main>
    }
}

fn header(title: String, back: Option<String>) -> AnyView {
    let back = back.map(|url| {
        view! {
            <a class="icon-button" href=url rel="external" aria-label=text!(error.go_home)>
                {Icon::Left.draw()}
            </a>
        }
    });
    view! {
        <Title text=title.clone() />
        <header class="page-header">
            <Logo />
            {back}
            <h1>{title}</h1>
            <span class="badge">{text!(access.read)}</span>
        </header>
    }
    .into_any()
}

fn column(Column { name, finished, total, cards, .. }: Column, code: &str) -> AnyView {
    let beyond = total.saturating_sub(cards.len());
    let card = |card: NoteSummary| {
        let (url, title) = (format!("/shared/{code}?card={}", card.id), note_title(&card.title));
        view! {
            <li class="card">
                <a href=url rel="external">
                    <span class="card-title">{title}</span>
                    <NoteFace note=card />
                </a>
            </li>
        }
    };
    view! {
        <section class="column" aria-label=name.clone()>
            <header>
                <h2 class="status" class:finished=finished>
                    {name.clone()}
                </h2>
                <small>{total}</small>
            </header>
            <ul>{cards.into_iter().map(card).collect_view()}</ul>
            {(beyond > 0).then(|| view! { <p class="list-end">{text!(share.more, number = beyond)}</p> })}
        </section>
    }
    .into_any()
}

#[server(endpoint = "public/read_shared", input = Json)]
async fn read_shared(code: String, card: Option<NoteId>) -> Result<Shown, AppError> {
    let store = request::store();
    let guest = store.guest(&code, &request::visitor()?).await?;
    let id = match (guest.what, card) {
        (domain::Shared::Note(id), _) | (_, Some(id)) => id,
        (domain::Shared::Board(_), None) => {
            return Ok(Shown::Board(guest.board().await?.ok_or(domain::Error::NotFound)?));
        }
    };
    let domain::Note { summary, body, .. } = guest.note(id).await?;
    let embeds = api::embeds::Embedding::new(api::embeds::Reader::Guest(&guest, &code), id).all_in(id, &body).await?;
    streamed::provide(formats::markdown::guest_html(body, format!("/shared/{code}/{id}"), embeds));
    let is_card = guest.what != domain::Shared::Note(id);
    Ok(Shown::Note { summary: summary.into(), is_card })
}
