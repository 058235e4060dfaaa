//! Obsidian's additions to Markdown, as the HTML that the site's styles and scripts expect.

use std::collections::HashSet;

use comrak::{
    Arena, Node,
    nodes::{CalloutFold, NodeCallout, NodeValue},
};

const DETAILS_TAGS: [&str; 5] = ["<details>", "<details open>", "</details>", "<summary>", "</summary>"];

pub fn raw<'a>(arena: &'a Arena<'a>, html: String) -> Node<'a> {
    arena.alloc(NodeValue::Raw(html).into())
}

pub fn escaped(text: &str) -> String {
    let mut html = String::new();
    comrak::html::escape(&mut html, text).expect("writing to a string cannot fail");
    html
}

/// Leaves what a node holds in its place.
pub fn dissolve(node: Node) {
    node.children().collect::<Vec<_>>().into_iter().for_each(|child| node.insert_before(child));
    node.detach();
}

fn enclose<'a>(arena: &'a Arena<'a>, node: Node<'a>, before: String, after: &str) {
    node.insert_before(raw(arena, before));
    node.insert_after(raw(arena, after.to_owned()));
    dissolve(node);
}

/// One that folds is a `<details>`, which needs no script.
pub fn callout<'a>(arena: &'a Arena<'a>, node: Node<'a>, callout: &NodeCallout) {
    let (outer, open, inner) = match callout.fold {
        CalloutFold::None => ("div", "", "div"),
        CalloutFold::Expanded => ("details", " open", "summary"),
        CalloutFold::Collapsed => ("details", "", "summary"),
    };
    let (begin, end) = (format!(r#"<{inner} class="callout-title">"#), format!("</{inner}>"));
    match node.first_child().filter(|first| matches!(first.data().value, NodeValue::CalloutTitle)) {
        Some(title) => {
            title.prepend(raw(arena, begin));
            title.append(raw(arena, end));
            dissolve(title);
        }
        None => node.prepend(raw(arena, format!("{begin}{}{end}", escaped(&callout.default_title())))),
    }
    let kind = escaped(&callout.callout_type.to_lowercase());
    enclose(arena, node, format!(r#"<{outer} data-callout="{kind}"{open}>"#), &format!("</{outer}>"));
}

/// Of HTML, only the tags of a folded section count. The rest is text.
pub fn details(html: &str) -> Option<String> {
    let has_tag = DETAILS_TAGS.iter().any(|tag| html.contains(tag));
    has_tag.then(|| DETAILS_TAGS.iter().fold(escaped(html), |html, tag| html.replace(&escaped(tag), tag)))
}

/// Footnotes keep their labels and their places, as in the editor.
pub fn footnote_mark(label: &str) -> String {
    format!(r##"<sup><a href="#fn-{0}">{0}</a></sup>"##, escaped(label))
}

pub fn footnote<'a>(arena: &'a Arena<'a>, node: Node<'a>, label: &str) {
    enclose(arena, node, format!(r#"<div class="footnote" id="fn-{0}"><sup>{0}</sup>"#, escaped(label)), "</div>");
}

/// In a long text, a mark and its footnote may be in different pieces, and the parser then takes the mark for text.
pub fn with_footnote_marks(text: &str, labels: &HashSet<String>) -> Option<String> {
    let mut parts = text.split("[^");
    let first = escaped(parts.next()?);
    let mark = |part: &str| match part.split_once(']').filter(|(label, _)| labels.contains(*label)) {
        Some((label, rest)) => footnote_mark(label) + &escaped(rest),
        None => format!("[^{}", escaped(part)),
    };
    (!labels.is_empty() && text.contains("[^")).then(|| first + &parts.map(mark).collect::<String>())
}

/// `description` may end in a width, as in "Plan|300" or "Plan|300x200".
pub fn sized_picture(address: &str, description: &str) -> Option<String> {
    let (alt, size) = description.rsplit_once('|').unwrap_or(("", description));
    let width: u16 = size.split('x').next()?.parse().ok().filter(|width| *width < 10_000)?;
    Some(format!(r#"<img src="{}" alt="{}" width="{width}">"#, escaped(address), escaped(alt)))
}
