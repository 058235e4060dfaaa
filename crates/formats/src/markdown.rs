//! Markdown to HTML that is safe to put in a page: no scripts, no raw HTML, and nothing that loads by itself.

use std::sync::LazyLock;

use comrak::{Arena, Node, Options, format_html, nodes::NodeValue, parse_document};
use domain::NoteId;

/// Deeper nesting is flattened. Browsers stop at a few hundred levels, and the sanitiser slows down with depth.
const MAX_DEPTH: usize = 40;

/// `knows` says which notes a `note:ID` link may point to. A link to any other is left as plain text.
pub fn to_html(markdown: &str, knows: impl Fn(NoteId) -> bool) -> String {
    let mut options = Options::default();
    options.extension.table = true;
    options.extension.tasklist = true;
    options.extension.strikethrough = true;
    options.extension.autolink = true;
    options.render.hardbreaks = true;
    options.render.escape = true;

    let arena = Arena::new();
    let root = parse_document(&arena, markdown, &options);
    let mut pending = vec![(root, 0)];
    while let Some((node, depth)) = pending.pop() {
        if depth >= MAX_DEPTH && flatten(&arena, node) {
            continue;
        }
        pending.extend(node.children().map(|child| (child, depth + 1)));
        let mut data = node.data_mut();
        // An image would send a request to wherever a note or a model pointed it.
        if let NodeValue::Link(link) | NodeValue::Image(link) = &data.value {
            let mut link = link.clone();
            if node.first_child().is_none() {
                node.append(arena.alloc(NodeValue::Text(link.url.clone().into()).into()));
            }
            match destination(&link.url, &knows) {
                Some(url) => {
                    link.url = url;
                    data.value = NodeValue::Link(link);
                }
                None => {
                    drop(data);
                    node.children().collect::<Vec<_>>().into_iter().for_each(|child| node.insert_before(child));
                    node.detach();
                }
            }
        }
    }
    let mut html = String::new();
    format_html(root, &options, &mut html).expect("writing to a string cannot fail");
    SANITISER.clean(&html).to_string()
}

/// Replaces what a quote, list or emphasis holds with its bare words. Other nodes cannot nest without these.
fn flatten<'a>(arena: &'a Arena<'a>, node: Node<'a>) -> bool {
    let container = match &node.data().value {
        NodeValue::BlockQuote | NodeValue::List(_) => NodeValue::Paragraph,
        inline @ (NodeValue::Emph(_) | NodeValue::Strong(_) | NodeValue::Strikethrough(_)) => inline.clone(),
        _ => return false,
    };
    let words = node.descendants().filter_map(|inner| match &inner.data().value {
        NodeValue::Text(text) => Some(text.to_string()),
        NodeValue::Code(code) => Some(code.literal.clone()),
        NodeValue::CodeBlock(code) => Some(code.literal.clone()),
        _ => None,
    });
    let text = NodeValue::Text(words.collect::<Vec<_>>().join(" ").into());
    node.children().collect::<Vec<_>>().iter().for_each(|child| child.detach());
    node.data_mut().value = container;
    node.append(arena.alloc(text.into()));
    true
}

fn destination(url: &str, knows: impl Fn(NoteId) -> bool) -> Option<String> {
    if let Some(id) = url.strip_prefix("note:") {
        return id.parse().ok().filter(|id| knows(*id)).map(|id| format!("?note={id}"));
    }
    ["https://", "http://", "mailto:"]
        .iter()
        .any(|scheme| url.to_lowercase().starts_with(scheme))
        .then(|| url.to_owned())
}

static SANITISER: LazyLock<ammonia::Builder<'static>> = LazyLock::new(|| {
    let mut sanitiser = ammonia::Builder::default();
    sanitiser
        .rm_tags(["img", "map", "area"])
        .add_tags(["input"])
        .add_tag_attributes("input", ["checked"])
        .set_tag_attribute_value("input", "type", "checkbox")
        .set_tag_attribute_value("input", "disabled", "");
    sanitiser
});

/// Makes text mean only itself inside a line of Markdown.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in domain::text::one_line(text).chars() {
        if "\\`*_[]<>".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_runs_or_loads() {
        let html = to_html("<script>x</script>\n\n![chart](https://example.com/a.png) [go](javascript:x)", |_| true);
        assert!(html.contains("&lt;script&gt;") && !html.contains("<img") && !html.contains("javascript"), "{html}");
        assert!(
            html.contains(r#"<a href="https://example.com/a.png" rel="noopener noreferrer">chart</a> go"#),
            "{html}"
        );
    }

    #[test]
    fn only_known_notes_become_links() {
        let html = to_html("[Real](note:aaaaaaaaaa) [Invented](note:bbbbbbbbbb)", |id| id.as_str() == "aaaaaaaaaa");
        assert_eq!(html, "<p><a href=\"?note=aaaaaaaaaa\" rel=\"noopener noreferrer\">Real</a> Invented</p>\n");
    }

    #[test]
    fn checklists_keep_their_ticks() {
        let html = to_html("- [x] one\n- [ ] two", |_| true);
        assert_eq!((html.matches("<input").count(), html.matches("checked").count()), (2, 1));
    }

    #[test]
    fn absurd_nesting_keeps_its_words() {
        let html = to_html(&format!("{} deep", ">".repeat(5_000)), |_| true);
        assert!(html.contains("deep") && html.matches("<blockquote>").count() <= MAX_DEPTH);
    }
}
