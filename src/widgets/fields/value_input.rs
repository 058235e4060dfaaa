//! The field of a property whose value is typed or ticked. What is typed is saved however the field is left.

use domain::{Lower, NoteId, Property, PropertyKind, PropertyValue};
use leptos::{ev, html::Input, prelude::*, task::spawn_local};
use web_sys::HtmlInputElement;

use crate::{
    platform::{browser, error::not_a_number, keyboard, language, names::value_text, toasts::Toasts},
    sync::typed_values::{TypedValue, TypedValues},
    ui::Icon,
};

/// What Escape does with what has been typed.
#[derive(Clone, Copy, PartialEq)]
pub enum Escape {
    Saves,
    Discards,
}

/// An Enter that it refuses has its default prevented. `first_key` was pressed before the field was there, and is about to
/// have its effect in it.
pub fn value_input(
    note: NoteId,
    property: Memo<Property>,
    value: Memo<Option<PropertyValue>>,
    escape: Escape,
    first_key: Option<char>,
) -> AnyView {
    let (values, toasts, field) = (TypedValues::get(), Toasts::get(), NodeRef::<Input>::new());
    let (id, kind) = property.with_untracked(|property| (property.id, property.kind));
    // The field would drop a line break, and join the words around it.
    let text =
        |value: PropertyValue| value.day().map_or_else(|| value_text(&value).replace('\n', " "), |day| day.to_string());
    let written = move || value.try_get().flatten().map(text).unwrap_or_default();
    let show = move |input: HtmlInputElement| {
        input.set_checked(value.try_get() == Some(Some(PropertyValue::Checked(true))));
        input.set_value(&written());
    };
    // What has been typed since the last commit, unless that is the stored value again.
    let typed = StoredValue::new(None::<TypedValue>);
    // A change from elsewhere waits for the typing to end.
    Effect::new(move || {
        value.track();
        _ = field.get().filter(|_| typed.read_value().is_none()).map(show);
    });
    // The digits that were typed into a date field, since the last correction.
    let digits = StoredValue::new(String::from_iter(first_key.filter(char::is_ascii_digit)));
    let take_in = move |input: &HtmlInputElement| {
        let base = value.get_untracked();
        let time = base.as_ref().and_then(PropertyValue::time);
        let with_time = |new: PropertyValue| new.day().map_or(new, |day| PropertyValue::dated(day, time));
        let new = TypedValue {
            note,
            property: id,
            base,
            value: read(kind, input, &digits.read_value()).map(|new| new.map(with_time)),
        };
        let is_change = new.value.as_ref() != Ok(&new.base);
        if is_change {
            values.hold(&new)
        } else {
            values.discard(&new)
        }
        typed.set_value(is_change.then_some(new));
    };
    // Not at once: the panel may be closing, and must not be told of a change while it is disposed of.
    let commit = move || {
        digits.try_update_value(String::clear);
        _ = typed.try_update_value(Option::take).flatten().map(|typed| spawn_local(values.send(typed)));
    };
    on_cleanup(commit);

    // A date field reports every date that the typing passes through, and no impossible one. A picked date is final.
    let by_keys = StoredValue::new(first_key.is_some());
    let key_down = move |event: ev::KeyboardEvent| {
        by_keys.set_value(event.key() != " " && !event.alt_key());
        match event.key().as_str() {
            digit if digit.len() == 1 && digit.as_bytes()[0].is_ascii_digit() => digits.write_value().push_str(digit),
            key if key.starts_with("Arrow") || ["Backspace", "Delete", " "].contains(&key) => {
                digits.write_value().clear()
            }
            _ => {}
        }
        let reading = typed.with_value(|typed| typed.as_ref().map(|typed| typed.value.clone()));
        match reading {
            // It stays in the field, to be corrected.
            Some(Err(reason)) if keyboard::pressed(&event, "Enter") => {
                event.prevent_default();
                toasts.error(reason);
            }
            Some(_) if escape == Escape::Discards && keyboard::pressed(&event, "Escape") => {
                _ = typed.write_value().take().map(|typed| values.discard(&typed));
            }
            _ if keyboard::pressed(&event, "Enter") => commit(),
            Some(_) if keyboard::pressed(&event, "Escape") => {
                event.prevent_default();
                commit();
                show(event_target(&event));
            }
            _ => {}
        }
    };
    let key_up = move |event: ev::KeyboardEvent| {
        let input = event_target::<HtmlInputElement>(&event);
        // Nor does it report a key that leaves its value as it was.
        let is_unreported =
            is_bad(&input) || event.key().len() == 1 || typed.try_with_value(Option::is_some) == Some(true);
        if by_keys.try_update_value(std::mem::take) == Some(true)
            && kind == PropertyKind::Date
            && event.key() != "Enter"
            && is_unreported
        {
            take_in(&input);
        }
    };
    let input = move |event| {
        take_in(&event_target(&event));
        if kind == PropertyKind::Checkbox || (kind == PropertyKind::Date && !by_keys.get_value()) {
            commit();
        }
    };
    let link = move || {
        let url = Some(written()).filter(|url| kind == PropertyKind::Url && url.lower().starts_with("http"))?;
        Some(view! {
            <a class="icon-button" href=url target="_blank" rel="noopener noreferrer" aria-label=text!(common.open)>
                {Icon::Link.draw()}
            </a>
        })
    };
    let is_date = kind == PropertyKind::Date;
    view! {
        <span class="typed">
            <input
                class:value=kind != PropertyKind::Checkbox
                class:unset=move || value.read().is_none()
                type=match kind {
                    PropertyKind::Date => "date",
                    PropertyKind::Checkbox => "checkbox",
                    _ => "text",
                }
                node_ref=field
                min=is_date.then_some("1000-01-01")
                max=is_date.then_some("9999-12-31")
                aria-label=move || property.read().name.clone()
                placeholder=text!(properties.empty)
                value=untrack(written)
                on:input=input
                on:keydown=key_down
                on:keyup=key_up
                on:pointerdown=move |_| digits.write_value().clear()
                on:blur=move |event| {
                    if !browser::has_focus(&event_target(&event)) {
                        by_keys.try_set_value(false);
                        commit();
                        _ = field.try_get_untracked().flatten().map(show);
                    }
                }
            />
            {link}
        </span>
    }
    .into_any()
}

fn is_bad(input: &HtmlInputElement) -> bool {
    !input.check_validity()
}

fn read(kind: PropertyKind, input: &HtmlInputElement, digits: &str) -> Result<Option<PropertyValue>, String> {
    let (typed, numerals) = (input.value().trim().to_owned(), language::numerals());
    Ok(match kind {
        PropertyKind::Checkbox => Some(PropertyValue::Checked(input.checked())),
        PropertyKind::Date if is_bad(input) || !is_as_typed(digits, &typed) => return Err(text!(properties.bad_date)),
        _ if typed.is_empty() => None,
        PropertyKind::Number => Some(PropertyValue::Number(numerals.read(&typed).ok_or_else(|| not_a_number(&typed))?)),
        PropertyKind::Date => typed.parse().ok().map(PropertyValue::Date),
        PropertyKind::Url if !typed.contains(':') => Some(PropertyValue::Text(format!("https://{typed}"))),
        _ => Some(PropertyValue::Text(typed)),
    })
}

/// A date field bends digits that do not fit: it makes 5 February of 25/03. So those that were typed must be the date's own
/// parts, in some order. Zeros do not count, as they may be left out.
fn is_as_typed(digits: &str, date: &str) -> bool {
    fn spells(digits: &str, parts: &[&str]) -> bool {
        let goes_on_with = |(at, part): (usize, &&str)| {
            digits.strip_prefix(part).is_some_and(|rest| spells(rest, &[&parts[..at], &parts[at + 1..]].concat()))
        };
        digits.is_empty() || parts.iter().enumerate().any(goes_on_with)
    }
    spells(&digits.replace('0', ""), &date.replace('0', "").split('-').collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::is_as_typed;

    #[test]
    fn a_date_that_the_field_bent_is_not_the_one_that_was_typed() {
        for (digits, date) in [("03252027", "2027-03-25"), ("2532027", "2027-03-25"), ("9", "2027-09-25"), ("", "")] {
            assert!(is_as_typed(digits, date), "{digits}");
        }
        for (digits, date) in [("25032027", "2027-02-05"), ("13012027", "2027-12-01"), ("35", "2027-01-31")] {
            assert!(!is_as_typed(digits, date), "{digits}");
        }
    }
}
