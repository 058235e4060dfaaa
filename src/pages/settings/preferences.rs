//! Language, theme, and the day on which a week starts.

use chrono::Weekday;
use leptos::prelude::*;

use super::{account::AccountChange, data::Settings};
use crate::{platform::preferences::Preference, widgets::app_state::AppState};

pub fn section(Settings { account, language, theme, .. }: Settings) -> AnyView {
    let app = AppState::get();
    let preference = move |which: Preference, chosen: Option<String>| {
        choice(which.label(), which.choices(), &chosen.unwrap_or_default(), move |value| which.choose(app, value))
    };
    let days =
        vec![("Mon", text!(settings.monday)), ("Sun", text!(settings.sunday)), ("Sat", text!(settings.saturday))];
    let start_on = move |day: &str| AccountChange::WeekStart(day.parse().unwrap_or(Weekday::Mon)).make(app);
    view! {
        <section class="setting" id="preferences">
            <h2>{text!(settings.preferences)}</h2>
            {preference(Preference::Language, language)}
            {preference(Preference::Theme, theme)}
            {choice(text!(settings.week_start), days, &account.week_start.to_string(), start_on)}
        </section>
    }
    .into_any()
}

fn choice(
    label: String,
    choices: Vec<(&'static str, String)>,
    chosen: &str,
    choose: impl Fn(&'static str) + 'static,
) -> AnyView {
    let options = choices
        .iter()
        .map(|(value, name)| {
            view! {
                <option value=*value selected=chosen == *value>
                    {name.clone()}
                </option>
            }
        })
        .collect_view();
    let pick = move |event| {
        _ = choices.iter().find(|(value, _)| *value == event_target_value(&event)).map(|(value, _)| choose(value))
    };
    view! {
        <label>
            <span>{label}</span>
            <select class="field" on:change=pick>
                {options}
            </select>
        </label>
    }
    .into_any()
}
