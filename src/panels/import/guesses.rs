//! Lets a person correct what an import has guessed: the encoding, the header, and who is who.

use domain::{ImportChoices, MappedPerson, Remark};
use leptos::prelude::*;

use crate::widgets::app_state::AppState;

/// In the order of the text `import.alphabets`.
const ENCODINGS: &str = "windows-1252 windows-1250 windows-1257 windows-1254 windows-1251 IBM866 windows-1253 \
    windows-1255 windows-1256 windows-874 windows-1258 GBK Big5 Shift_JIS EUC-KR";

pub fn draw(remarks: &[Remark], choices: RwSignal<ImportChoices>, changed: impl Fn() + Copy + 'static) -> AnyView {
    let is_guessed =
        remarks.iter().any(|it| matches!(it, Remark::EncodingGuessed { .. } | Remark::NamesGuessed { .. }));
    let has_header = remarks.iter().find_map(|remark| match remark {
        Remark::HeaderGuessed { .. } => Some(true),
        Remark::NoHeader { .. } => Some(false),
        _ => None,
    });
    let alphabets = text!(import.alphabets);
    let encodings = ENCODINGS.split(' ').zip(alphabets.split(", "));
    let options =
        encodings.map(|(name, alphabet)| view! { <option value=name>{format!("{alphabet} ({name})")}</option> });
    // Either may give the columns other names.
    let choose_encoding = move |event| {
        let encoding = Some(event_target_value(&event)).filter(|name| !name.is_empty());
        choices.update(|choices| (choices.encoding, choices.roles) = (encoding, Vec::new()));
        changed();
    };
    let choose_header = move |event| {
        choices
            .update(|choices| (choices.has_header, choices.roles) = (Some(event_target_checked(&event)), Vec::new()));
        changed();
    };
    view! {
        <ul class="mapping" hidden=!is_guessed>
            <li>
                <span>{text!(import.encoding)} <small>{text!(import.encoding_hint)}</small></span>
                <select class="field" aria-label=text!(import.encoding) on:change=choose_encoding>
                    <option value="">{text!(import.guess)}</option>
                    {options.collect_view()}
                </select>
            </li>
        </ul>
        <label class="tick" hidden=has_header.is_none()>
            <input type="checkbox" prop:checked=has_header == Some(true) on:change=choose_header />
            {text!(import.has_header)}
        </label>
    }
    .into_any()
}

pub fn people(
    app: AppState,
    people: Vec<MappedPerson>,
    choices: RwSignal<ImportChoices>,
    changed: impl Fn() + Copy + 'static,
) -> AnyView {
    let (members, is_empty) = (app.catalog.read_untracked().members.clone(), people.is_empty());
    let rows = people.into_iter().map(|MappedPerson { key, name, member }| {
        let options = members.iter().map(|it| &it.person).map(|person| {
            let is_chosen = member.as_ref() == Some(&person.email);
            view! {
                <option value=person.email.clone() prop:selected=is_chosen>
                    {format!("{} ({})", person.name, person.email)}
                </option>
            }
        });
        let address = (key != name).then(|| key.clone());
        let choose = move |event| {
            choices.write().people.push((key.clone(), event_target_value(&event)));
            changed();
        };
        view! {
            <li>
                <span>{name.clone()} <small>{address}</small></span>
                <select class="field" aria-label=name on:change=choose>
                    <option value="">{text!(import.name_only)}</option>
                    {options.collect_view()}
                </select>
            </li>
        }
    });
    view! {
        <h3 hidden=is_empty>{text!(import.people)}</h3>
        <ul class="mapping" aria-label=text!(import.people) hidden=is_empty>
            {rows.collect_view()}
        </ul>
    }
    .into_any()
}
