//! Markdown to HTML that is safe to put in a page: no scripts, no raw HTML, and nothing that loads by itself.

mod embeds;
mod pieces;
mod rich;

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    sync::LazyLock,
};

use comrak::{
    Arena, Node, Options, format_html,
    nodes::{NodeLink, NodeValue},
    parse_document,
};
use domain::{FileId, Member, NoteId, text};

pub use self::embeds::Embeds;
use self::{
    embeds::Drawing,
    pieces::Pieces,
    rich::{dissolve, raw},
};

/// Deeper nesting is flattened. Browsers stop at a few hundred levels, and the sanitiser slows down with depth.
const MAX_DEPTH: usize = 40;

/// `knows` says which notes a `note:ID` link may point to. A link to any other is left as plain text.
pub fn to_html(markdown: &str, knows: impl Fn(NoteId) -> bool) -> String {
    render(markdown, &Audience::new(&knows))
}

/// With its mentions in bold. `targets` has the note of each `[[link]]`, by name key.
pub fn comment_html(markdown: &str, members: &[Member], targets: &HashMap<String, NoteId>) -> String {
    render(markdown, &Audience { members, targets: Some(targets), ..Audience::new(&|_| true) })
}

/// For somebody outside. Links to notes are plain text, and the note's own files are under the path `files`.
///
/// Rendering takes up to 200 times a text's size in memory, so this renders a piece at a time.
pub fn guest_html(markdown: String, files: String, embeds: Embeds) -> impl Iterator<Item = String> + Send {
    let label = |line: &str| Some(line.strip_prefix("[^")?.split_once("]:")?.0.to_owned());
    let (footnotes, embeds) = (markdown.lines().filter_map(label).collect(), Drawing::of(embeds));
    Pieces::new(markdown).map(move |piece| {
        let audience = Audience {
            targets: Some(&HashMap::new()),
            files: Files::Under(&files),
            embeds: Some(&embeds),
            footnotes: Some(&footnotes),
            ..Audience::new(&|_| false)
        };
        piece.html(|markdown| render(markdown, &audience))
    })
}

/// A text under its title, which is Markdown too. `files` is the path of a guest's.
pub fn embed_html(
    title: &str,
    markdown: &str,
    files: Option<&str>,
    targets: &HashMap<String, NoteId>,
    embeds: Embeds,
) -> String {
    let (knows, embeds) = (|_| files.is_none(), Drawing::of(embeds));
    let audience = Audience {
        targets: Some(targets),
        files: files.map_or(Files::Own, Files::Under),
        embeds: Some(&embeds),
        ..Audience::new(&knows)
    };
    format!(r#"<div class="embed">{}{}</div>"#, render(title, &audience), render(markdown, &audience))
}

/// Where a note's pictures are loaded from, if at all.
enum Files<'a> {
    None,
    Own,
    Under(&'a str),
}

struct Audience<'a> {
    knows: &'a dyn Fn(NoteId) -> bool,
    members: &'a [Member],
    /// Without these, `[[links]]` stay as they are written.
    targets: Option<&'a HashMap<String, NoteId>>,
    files: Files<'a>,
    embeds: Option<&'a Drawing>,
    /// The labels of those in the whole text, if this is a piece of it.
    footnotes: Option<&'a HashSet<String>>,
}

fn render(markdown: &str, audience: &Audience) -> String {
    let mut options = Options::default();
    options.extension.wikilinks_title_after_pipe = audience.targets.is_some();
    options.extension.table = true;
    options.extension.tasklist = true;
    options.extension.strikethrough = true;
    options.extension.autolink = true;
    options.extension.highlight = true;
    options.extension.ofm_callouts = true;
    options.extension.math_dollars = true;
    options.extension.math_dollars_block = true;
    options.extension.footnotes = true;
    options.parse.leave_footnote_definitions = true;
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
        let value = node.data().value.clone();
        let is_image = matches!(value, NodeValue::Image(_));
        match value {
            NodeValue::Link(mut link) | NodeValue::Image(mut link) => {
                if node.first_child().is_none() {
                    node.append(arena.alloc(NodeValue::Text(link.url.clone().into()).into()));
                }
                let file = audience.file(&link.url);
                let description = || node.first_child()?.data().value.text().map(str::to_owned);
                if let Some(html) =
                    file.as_ref().filter(|_| is_image).and_then(|it| rich::sized_picture(it, &description()?))
                {
                    node.insert_before(raw(&arena, html));
                    node.detach();
                    continue;
                }
                // Any other image would send a request to wherever a note or a model pointed it.
                let kind = if is_image && file.is_some() { NodeValue::Image } else { NodeValue::Link };
                match file.or_else(|| destination(&link.url, audience.knows)) {
                    Some(url) => {
                        link.url = url;
                        node.data_mut().value = kind(link);
                    }
                    None => dissolve(node),
                }
            }
            NodeValue::WikiLink(link)
                if link.embed
                    && let Some(html) = audience.embeds.and_then(|it| it.draw(&link.url)) =>
            {
                node.insert_before(raw(&arena, html));
                node.detach();
            }
            NodeValue::WikiLink(link) => match audience.targets.and_then(|it| it.get(&text::name_key(&link.url))) {
                Some(id) => {
                    let mut link = NodeLink::default();
                    link.url = format!("?note={id}");
                    node.data_mut().value = NodeValue::Link(link.into());
                }
                None => dissolve(node),
            },
            NodeValue::Callout(callout) => rich::callout(&arena, node, &callout),
            NodeValue::FootnoteDefinition(footnote) => rich::footnote(&arena, node, &footnote.name),
            NodeValue::FootnoteReference(mark) => {
                node.data_mut().value = NodeValue::Raw(rich::footnote_mark(&mark.name))
            }
            NodeValue::HtmlBlock(block) if let Some(html) = rich::details(&block.literal) => {
                node.data_mut().value = NodeValue::Raw(html)
            }
            NodeValue::Text(text)
                if let Some(html) = audience.footnotes.and_then(|labels| rich::with_footnote_marks(&text, labels)) =>
            {
                node.data_mut().value = NodeValue::Raw(html)
            }
            NodeValue::Text(text) => {
                let mentions = domain::mentions(&text, audience.members);
                embolden(&arena, node, &text, mentions.into_iter().map(|(range, _)| range));
            }
            _ => {}
        }
    }
    let mut html = String::new();
    format_html(root, &options, &mut html).expect("writing to a string cannot fail");
    SANITISER.clean(&html).to_string()
}

impl<'a> Audience<'a> {
    fn new(knows: &'a dyn Fn(NoteId) -> bool) -> Self {
        Self { knows, members: &[], targets: None, files: Files::None, embeds: None, footnotes: None }
    }

    fn file(&self, url: &str) -> Option<String> {
        let id: FileId = url.strip_prefix("/files/")?.split('/').next()?.parse().ok()?;
        match self.files {
            Files::None => None,
            Files::Own => Some(format!("/files/{id}/file")),
            Files::Under(path) => Some(format!("{path}/{id}")),
        }
    }
}

fn embolden<'a>(arena: &'a Arena<'a>, node: Node<'a>, text: &str, ranges: impl Iterator<Item = Range<usize>>) {
    let (plain, mut done) = (|part: &str| NodeValue::Text(part.to_owned().into()), 0);
    for range in ranges {
        let strong: Node = arena.alloc(NodeValue::Strong(Default::default()).into());
        strong.append(arena.alloc(plain(&text[range.clone()]).into()));
        node.insert_before(arena.alloc(plain(&text[done..range.start]).into()));
        node.insert_before(strong);
        done = range.end;
    }
    node.data_mut().value = plain(&text[done..]);
}

/// Replaces what a quote, list or emphasis holds with its bare words. Other nodes cannot nest without these.
fn flatten<'a>(arena: &'a Arena<'a>, node: Node<'a>) -> bool {
    let container = match &node.data().value {
        NodeValue::BlockQuote | NodeValue::List(_) | NodeValue::Callout(_) | NodeValue::FootnoteDefinition(_) => {
            NodeValue::Paragraph
        }
        inline @ (NodeValue::Emph(_) | NodeValue::Strong(_) | NodeValue::Strikethrough(_) | NodeValue::Highlight) => {
            inline.clone()
        }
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
        .rm_tags(["map", "area"])
        .attribute_filter(|_, name, value| {
            (name != "src" || value.starts_with("/shared/") || value.starts_with("/files/")).then_some(value.into())
        })
        .add_generic_attributes(["data-callout", "data-math-style"])
        .add_tag_attributes("div", ["class", "id"])
        .add_tag_attributes("summary", ["class"])
        .add_tag_attributes("code", ["class"])
        .add_tag_attributes("details", ["open"])
        .add_tags(["input"])
        .add_tag_attributes("input", ["checked"])
        .set_tag_attribute_value("input", "type", "checkbox")
        .set_tag_attribute_value("input", "disabled", "");
    sanitiser
});

/// Makes text mean only itself inside a line of Markdown.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text::one_line(text).chars() {
        if "\\`*_[]<>".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Whether a character cannot be part of a `#tag`.
pub fn ends_tag(c: char) -> bool {
    let is_punctuation = unicode_general_category::get_general_category(c).abbreviation().starts_with('P');
    (c.is_ascii_punctuation() || is_punctuation) && !"_-/".contains(c)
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
    fn a_guest_gets_the_notes_own_pictures_and_no_way_to_other_notes() {
        let markdown = "![Plan](/files/aaaaaaaaaa/plan.png) ![Far](https://example.com/a.png) [[bbbbbbbbbb|Other]] [Too](note:bbbbbbbbbb)";
        let html = guest_html(markdown.into(), "/shared/secret/note".into(), Embeds::new()).collect::<String>();
        assert!(html.contains(r#"<img src="/shared/secret/note/aaaaaaaaaa" alt="Plan">"#), "{html}");
        assert!(html.matches("<img").count() == 1 && html.contains("Other Too") && !html.contains("bbbb"), "{html}");
    }

    #[test]
    fn a_mention_is_bold_outside_code() {
        let person =
            domain::Person { id: "aaaaaaaaaa".parse().unwrap(), name: "R&D".into(), email: "a@example.com".into() };
        let html =
            comment_html("Ask @r&d, not `@R&D`", &[Member { person, role: domain::Role::Editor }], &HashMap::new());
        assert_eq!(html, "<p>Ask <strong>@r&amp;d</strong>, not <code>@R&amp;D</code></p>\n");
    }

    #[test]
    fn a_comment_links_to_the_notes_that_exist() {
        let targets = HashMap::from([("trip plan".to_owned(), "aaaaaaaaaa".parse().unwrap())]);
        let html = comment_html("[[Trip plan|See]] [[Gone]] `[[Trip plan]]`", &[], &targets);
        let link = r#"<a href="?note=aaaaaaaaaa" rel="noopener noreferrer">See</a>"#;
        assert_eq!(html, format!("<p>{link} Gone <code>[[Trip plan]]</code></p>\n"));
    }

    #[test]
    fn a_long_text_in_pieces_reads_as_it_would_whole() {
        let lines = |line: fn(usize) -> String| (0..6_000).map(line).collect::<String>();
        let texts = [
            format!("Before\n\n| a | b |\n|---|--:|\n{}\nAfter", lines(|row| format!("| row {row} | *{row}* |\n"))),
            format!("| a | b |\n|-|-|\n{}", lines(|_| "| - | - |\n".into())),
            format!("```\n{}```\nAfter", lines(|line| format!("# no heading {line}\n\n"))),
            format!("{}[home]: http://a.test", lines(|line| format!("Go [home] {line}.\n\n"))),
        ];
        for text in texts {
            let pieces: Vec<_> = guest_html(text.clone(), String::new(), Embeds::new()).collect();
            assert!(pieces.len() > 1 && pieces.concat() == to_html(&text, |_| false), "{}", &text[..20]);
        }
        let line: Vec<_> = guest_html("*word* é".repeat(30_000), String::new(), Embeds::new()).collect();
        assert!(line.len() > 3 && line.concat().matches("<em>word</em>").count() == 30_000);
    }

    #[test]
    fn short_rows_under_a_wide_header_keep_their_words_and_do_not_grow_without_bound() {
        let text = format!("{}\n{}\n{}<last>", "|a".repeat(4_000), "|-".repeat(4_000), "x\n".repeat(50_000));
        let html: String = guest_html(text, String::new(), Embeds::new()).collect();
        assert!(html.len() < 8 << 20 && html.matches('x').count() == 50_000 && html.ends_with("&lt;last></pre>"));
    }

    #[test]
    fn obsidians_additions_are_rendered_and_their_text_stays_text() {
        let cases = [
            ("==Now== for $5 or $6", "<mark>Now</mark> for $5 or $6"),
            ("$a<b$", r#"<span data-math-style="inline">a&lt;b</span>"#),
            ("$$\na\n\nb\n$$", r#"<div data-math-style="display">"#),
            ("```mermaid\nA --> B\n```", r#"<code class="language-mermaid">A --&gt; B"#),
            (
                "> [!TIP] Go *on*\n> Text",
                "<div data-callout=\"tip\"><div class=\"callout-title\">\n<p>Go <em>on</em></p>",
            ),
            ("> [!faq]-\n> Text", r#"<details data-callout="faq"><summary class="callout-title">Faq</summary>"#),
            (
                "<details>\n<summary>More <b></summary>\n\nText\n\n</details>",
                "<summary>More &lt;b&gt;</summary>\n<p>Text</p>\n</details>",
            ),
            ("So[^a].\n\n[^a]: Why", r##"So<sup><a href="#fn-a" rel="noopener noreferrer">a</a></sup>."##),
            (&format!("Far[^a].\n\n{}[^a]: Why", "Words.\n\n".repeat(9_000)), r##"<a href="#fn-a""##),
            ("Match [^a-z] here", "Match [^a-z] here"),
            ("[^a]: Its mark is in another piece.", r#"<div class="footnote" id="fn-a"><sup>a</sup>"#),
            ("![Plan|300](/files/aaaaaaaaaa/a.png)", r#"<img src="/shared/s/aaaaaaaaaa" alt="Plan" width="300">"#),
            ("![[Other]] ![[Secret]]", "<div>Shown</div> Secret"),
        ];
        for (markdown, expected) in cases {
            let embeds = Embeds::from([("other".to_owned(), "<div>Shown</div>".to_owned())]);
            let html: String = guest_html(markdown.into(), "/shared/s".into(), embeds).collect();
            assert!(html.contains(expected), "{html}");
        }
    }

    #[test]
    fn an_embed_that_is_repeated_without_end_turns_into_its_name() {
        let embeds = || Embeds::from([("a".to_owned(), "y".repeat(20_000))]);
        let drawn =
            |times| embed_html("", &"![[A]] ".repeat(times), None, &HashMap::new(), embeds()).matches('y').count();
        assert_eq!([3, 3_000].map(drawn), [3 * 20_000, 14 * 20_000]);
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
