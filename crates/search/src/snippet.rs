//! The stretch of a text that best shows why it was found.

use std::collections::HashSet;

use domain::text;

use crate::words;

const CHARS: usize = 200;
const LEAD_CHARS: usize = 40;
const MOST_MATCHES: usize = 500;

/// Where most of the query's words stand close together, or else the beginning.
pub fn best(body: &str, query: &str) -> String {
    let wanted: HashSet<_> = words::of(query).map(|(_, word)| word).collect();
    let matches: Vec<_> = words::of(body).filter(|(_, word)| wanted.contains(word)).take(MOST_MATCHES).collect();
    let variety = |first: &usize| {
        let near = matches[*first..]
            .iter()
            .take_while(|(range, _)| range.start < matches[*first].0.start + CHARS - LEAD_CHARS);
        // Long words say more than short ones.
        near.map(|(_, word)| word).collect::<HashSet<_>>().into_iter().map(String::len).sum::<usize>()
    };
    let first = (0..matches.len()).rev().max_by_key(variety).map(|first| matches[first].0.start);
    let at = first.or_else(|| body.find(query.trim())).unwrap_or_default();
    let start = match body[..at].char_indices().nth_back(LEAD_CHARS) {
        Some((lead, _)) => body[lead..at].find(char::is_whitespace).map_or(lead, |space| lead + space),
        None => 0,
    };
    let shown = text::one_line(&text::shorten(&body[start..], CHARS));
    if start > 0 { format!("…{shown}") } else { shown }
}
