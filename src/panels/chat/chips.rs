//! The chips that show what the assistant is told, and the sentences behind them.

use crate::sync::replica::Rows;
use domain::{Chip, Field, ViewContext};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

use super::{conversation::Conversation, mentions::mention_name};
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{browser, error::AppError, names::field_name},
    sync::live::Live,
    ui::{Each, Icon, IconButton, Today},
    widgets::filters::condition_label,
};

#[component]
pub fn ContextRow(conversation: Conversation) -> impl IntoView {
    let Conversation { context, removed, mentions, .. } = conversation;
    let (live, today) = (Live::get(), Today::get());
    let (revealed, sentences, asked) = (RwSignal::new(false), RwSignal::new(Vec::new()), StoredValue::new(0));
    Effect::new(move || {
        if !revealed.get() {
            return sentences.set(Vec::new());
        }
        let (context, _, _) = (context.get(), live.revision.get(), today.day());
        asked.update_value(|asked| *asked += 1);
        let ticket = asked.get_value();
        spawn_local(async move {
            let found = conversation.sentences(context).await.unwrap_or_else(|error| vec![error.message()]);
            if asked.try_get_value() == Some(ticket) {
                sentences.set(found);
            }
        });
    });
    let withheld = withheld(context);
    let toggle = move |_| revealed.update(|revealed| *revealed = !*revealed);
    let chip = move |chip: Chip| {
        let (name, shown, marked) = (plain_label(&chip), chip.clone(), chip.clone());
        let remove = move |_| {
            match &chip {
                Chip::Mention(mention) => mentions.write().retain(|other| other != mention),
                other => removed.write().push(other.clone()),
            }
            browser::focus(".context-row button");
        };
        view! {
            <li class="chip" class:withheld=move || withheld.read().contains(&marked)>
                <button title=text!(context.reveal) on:click=toggle>
                    {move || label(&shown, &withheld.read())}
                </button>
                <IconButton icon=Icon::Close label=text!(common.remove, name) on:click=remove />
            </li>
        }
    };
    view! {
        <Show when=move || revealed.get()>
            <Sentences sentences label=text!(context.next) />
        </Show>
        <div class="context-row">
            <IconButton
                icon=Icon::Eye
                label=text!(context.reveal)
                attr:aria-expanded=move || revealed.get().to_string()
                on:click=toggle
            />
            <ul class="chips" aria-label=text!(context.title)>
                <Each each=move || context.read().chips() key=Chip::clone children=chip />
            </ul>
            <Show when=move || !removed.read().is_empty()>
                <IconButton icon=Icon::Restore label=text!(context.restore) on:click=move |_| removed.set(Vec::new()) />
            </Show>
        </div>
    }
}

#[component]
pub fn Sentences(#[prop(into)] sentences: Signal<Vec<String>>, label: String) -> impl IntoView {
    view! {
        <figure class="sentences" aria-label=label.clone()>
            <figcaption>{label.clone()}</figcaption>
            {move || sentences.get().into_iter().map(|sentence| view! { <p lang="en">{sentence}</p> }).collect_view()}
        </figure>
    }
}

/// The chips that stand for something hidden from AI.
fn withheld(context: Memo<ViewContext>) -> RwSignal<Vec<Chip>> {
    let (live, catalog, withheld, asked) =
        (Live::get(), Rows::get().catalog, RwSignal::new(Vec::new()), StoredValue::new(0));
    let hides_anything = Memo::new(move |_| catalog.read().hides_anything);
    Effect::new(move || {
        asked.update_value(|asked| *asked += 1);
        if !hides_anything.get() {
            return withheld.set(Vec::new());
        }
        let (context, _, ticket) = (context.get(), live.revision.get(), asked.get_value());
        spawn_local(async move {
            if let Ok(found) = withheld_chips(context).await
                && asked.try_get_value() == Some(ticket)
            {
                withheld.set(found);
            }
        });
    });
    withheld
}

pub fn label(chip: &Chip, withheld: &[Chip]) -> String {
    match chip {
        _ if !withheld.contains(chip) => plain_label(chip),
        Chip::Selected(_) => text!(hidden.chip_some, name = plain_label(chip)),
        _ => text!(hidden.chip, name = plain_label(chip)),
    }
}

fn plain_label(chip: &Chip) -> String {
    match chip {
        Chip::ListView => text!(context.list),
        Chip::BoardView => text!(context.board),
        Chip::Trash => text!(nav.trash),
        Chip::ThisNote => text!(context.note),
        Chip::Table => text!(table.layout),
        Chip::Calendar => text!(calendar.title),
        Chip::Today => text!(date.today),
        Chip::Group(field) => text!(fields.grouped, name = field_name(&Field::parse(field))),
        Chip::Search(words) => text!(context.search, words),
        Chip::Tag(name) => text!(context.tag, name),
        Chip::Filter(condition) => condition_label(condition),
        Chip::Selected(number) => text!(context.selected, number),
        Chip::Passage(words) => text!(context.passage, words),
        Chip::Mention(mention) => format!("@{}", mention_name(mention)),
    }
}

#[server(input = Json)]
async fn withheld_chips(context: ViewContext) -> Result<Vec<Chip>, AppError> {
    let (_, actor) = request::signed_in()?;
    Ok(request::assistant().withheld(&actor, &context).await?)
}
