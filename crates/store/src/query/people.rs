//! Finds members by the names that people and models give them.

use domain::{ME, Member, Person, Result, text};
use serde_json::json;

use super::names::{self, mistake};
use crate::change::Actor;

/// Finds a member by `me`, an email address, a unique name, or their [`label`].
pub fn find<'a>(actor: &Actor, members: &'a [Member], wanted: &str) -> Result<&'a Person> {
    let key = text::name_key(wanted.trim().trim_start_matches('@'));
    let people = || members.iter().map(|member| &member.person);
    let is_sure = |person: &&Person| {
        (key == ME && person.id == actor.user)
            || [&person.email, &label(person)].iter().any(|name| text::name_key(name) == key)
    };
    if let Some(person) = people().find(is_sure) {
        return Ok(person);
    }
    match people().filter(|person| text::name_key(&person.name) == key).collect::<Vec<_>>()[..] {
        [person] => Ok(person),
        [] => {
            let labels: Vec<_> = people().map(label).collect();
            Err(names::unknown("member", wanted, [ME].into_iter().chain(labels.iter().map(String::as_str))))
        }
        ref several => {
            let emails: Vec<_> = several.iter().map(|person| &person.email).collect();
            Err(mistake(format!("Several members are named {}. Use one of {}.", json!(wanted), json!(emails))))
        }
    }
}

pub fn label(person: &Person) -> String {
    format!("{} <{}>", person.name, person.email)
}
