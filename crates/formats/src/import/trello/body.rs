//! Writes what a Trello card holds beside its description as Markdown.

use domain::Tz;

use super::{
    day_in,
    export::{Action, Attachment, Checklist},
    filled,
};
use crate::markdown::escape;

pub fn checklist(checklist: &Checklist) -> String {
    let mut items: Vec<_> = checklist.check_items.iter().flatten().collect();
    items.sort_by(|a, b| a.pos.total_cmp(&b.pos));
    let lines = items.into_iter().map(|item| {
        let tick = if item.state.as_deref() == Some("complete") { 'x' } else { ' ' };
        // Trello renders Markdown in items too, so they are not escaped.
        format!("- [{tick}] {}", domain::text::one_line(item.name.as_deref().unwrap_or_default()))
    });
    let heading = escape(filled(&checklist.name).unwrap_or("Checklist"));
    format!("## {heading}\n\n{}", lines.collect::<Vec<_>>().join("\n"))
}

pub fn attachments(attachments: &[Attachment]) -> Option<String> {
    let lines = attachments.iter().filter_map(|attachment| {
        let name = escape(filled(&attachment.name).or(filled(&attachment.url))?);
        let Some(url) = filled(&attachment.url) else { return Some(format!("- {name}")) };
        let url = domain::text::one_line(url).replace(' ', "%20").replace('(', "%28").replace(')', "%29");
        Some(format!("- [{name}]({url})"))
    });
    section("Attachments", lines.collect(), "\n")
}

/// Oldest first.
pub fn comments(mut comments: Vec<&Action>, zone: Tz) -> Option<String> {
    comments.sort_by_key(|comment| &comment.date);
    let blocks = comments.into_iter().map(|comment| {
        let author = comment.member_creator.as_ref().and_then(|member| filled(&member.full_name));
        let day =
            filled(&comment.date).map(|date| day_in(date, zone).map_or_else(|| escape(date), |day| day.to_string()));
        let byline: Vec<_> = author.map(|name| format!("**{}**", escape(name))).into_iter().chain(day).collect();
        let text = comment.data.as_ref().and_then(|data| filled(&data.text)).unwrap_or_default();
        let quoted: Vec<_> = text.lines().map(|line| format!("> {line}").trim_end().to_owned()).collect();
        format!("{}\n\n{}", byline.join(", "), quoted.join("\n")).trim().to_owned()
    });
    section("Comments", blocks.collect(), "\n\n")
}

fn section(heading: &str, parts: Vec<String>, separator: &str) -> Option<String> {
    (!parts.is_empty()).then(|| format!("## {heading}\n\n{}", parts.join(separator)))
}
