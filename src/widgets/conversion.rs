//! The sheet that shows what a change of type, or a merge, will do to a property's values.

use domain::{Conversion, Converted, Edit, PropertyId, PropertyKind};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

use super::{app_state::AppState, loading::spinner};
use crate::platform::{error::AppError, language, names::note_title};

pub fn preview(app: AppState, title: String, property: PropertyId, kind: PropertyKind, merge_into: Option<PropertyId>) {
    let conversion = Conversion { property, kind, merge_into, numerals: language::numerals() };
    app.overlay.sheet(title, move || {
        let found = RwSignal::new(None);
        spawn_local(async move {
            app.live.settle().await;
            found.try_set(Some(preview_conversion(conversion).await));
        });
        let draw = move || match found.get() {
            None => spinner(),
            Some(Err(error)) => view! {
                <p class="problem" role="alert">
                    {error.message()}
                </p>
            }
            .into_any(),
            Some(Ok(outcome)) => outcome_view(app, conversion, outcome),
        };
        view! { <div>{draw}</div> }.into_any()
    });
}

fn outcome_view(
    app: AppState,
    conversion: Conversion,
    Converted { converted, left, examples, kept_in }: Converted,
) -> AnyView {
    let convert = move |_| {
        app.overlay.close();
        app.edits.make(Edit::ConvertProperty(conversion));
    };
    let more = (left > examples.len()).then(|| view! { <li>{text!(effect.more)}</li> });
    let examples = examples.into_iter().map(|(note, value)| {
        view! {
            <li>
                <b>{note_title(&note.title)}</b>
                <span>{value}</span>
            </li>
        }
    });
    view! {
        <p role="status">
            {text!(convert.converts, count = converted)} " "
            {(left > 0).then(|| text!(convert.stays, count = left, name = kept_in))}
        </p>
        <ul class="misfits" tabindex="0" hidden=left == 0>
            {examples.collect_view()}
            {more}
        </ul>
        <footer>
            <button class="button" on:click=move |_| app.overlay.close()>
                {text!(common.cancel)}
            </button>
            <button class="button primary" on:click=convert>
                {text!(convert.go)}
            </button>
        </footer>
    }
    .into_any()
}

#[server(input = Json)]
async fn preview_conversion(conversion: Conversion) -> Result<Converted, AppError> {
    let (store, actor) = crate::platform::request::signed_in()?;
    Ok(store.preview_conversion(&actor, conversion).await?)
}
