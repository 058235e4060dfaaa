//! Markdown to HTML that is safe to put in a page: no scripts, no raw HTML, and nothing that loads by itself.

mod embeds;
mod pieces;
mod plain;
mod rich;
mod sanitiser;
#[cfg(test)]
mod tests;

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use comrak::{
    Arena, Node, Options, format_html,
    nodes::{NodeLink, NodeValue},
    parse_document,
};
use domain::{FileId, Member, NoteId, text};

use self::{
    embeds::Drawing,
    pieces::Pieces,
    rich::{dissolve, raw},
    sanitiser::SANITISER,
};
pub use self::{
    embeds::Embeds,
    plain::{ends_tag, escape},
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
