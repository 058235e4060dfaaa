//! A page of Notion's HTML export, as Markdown.

use std::{collections::HashMap, sync::LazyLock};

use domain::{ImportProblem, body, limits, text};
use htmd::{
    Element, HtmlToMarkdown,
    element_handler::{HandlerResult, Handlers},
    node::Node,
    options::{BulletListMarker, HrStyle, Options},
};

use super::Values;
use crate::{
    import::{Result, entry::Entry},
    markdown::escape,
};

/// The converter recurses, and the parser slows down with depth.
const DEEPEST: usize = 150;
const VOID_TAGS: [&str; 9] = ["br", "hr", "img", "meta", "link", "input", "col", "source", "wbr"];

static CONVERTER: LazyLock<HtmlToMarkdown> = LazyLock::new(|| {
    let (bullet_list_marker, hr_style) = (BulletListMarker::Dash, HrStyle::Dashes);
    HtmlToMarkdown::builder()
        .options(Options {
            bullet_list_marker,
            hr_style,
            ul_bullet_spacing: 1,
            ol_number_spacing: 1,
            ..Options::default()
        })
        .skip_tags(vec!["style", "script", "head", "svg"])
        .add_handler(vec!["a", "div", "span", "figure", "nav", "del"], convert)
        .build()
});

#[derive(Default)]
pub struct Content {
    pub title: String,
    pub body: String,
    pub values: Values,
    pub created: Option<String>,
    pub edited: Option<String>,
}

pub fn page(entry: &Entry) -> Result<Content> {
    entry.must_fit(4 * limits::BODY_BYTES)?;
    let html = entry.text()?;
    let tree = (!opens_too_many(&html)).then(|| CONVERTER.html_to_tree(&html)).ok_or(ImportProblem::TooDeep)??;
    let all = descendants(tree.root());
    if all.iter().any(|(_, depth)| *depth > DEEPEST) {
        return Err(ImportProblem::TooDeep);
    }
    let of_class = |class| all.iter().map(|(node, _)| node).filter(move |node| has_class(node, class));
    let title = of_class("page-title").next().map(words).unwrap_or_default();
    let values =
        of_class("property-row").filter_map(|row| Some((words(&row.first_child()?), value(&row.last_child()?))));
    let mut parts: Vec<_> = of_class("page-description").chain(of_class("page-body")).cloned().collect();
    parts.extend(parts.is_empty().then(|| tree.root()));
    let parts = parts.iter().map(|part| CONVERTER.convert(part)).collect::<Result<Vec<_>, _>>()?;
    let [created, edited] = ["property-row-created_time", "property-row-last_edited_time"]
        .map(|class| Some(words(&of_class(class).next()?.last_child()?)));
    Ok(Content { title, body: tightened(parts.join("\n\n").trim()), values: values.collect(), created, edited })
}

fn convert(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let (node, inside) = (element.node, || handlers.walk_children_content(element.node, element.context));
    let formula = || node.find(|node| node.tag_name() == Some("annotation")).map(|tex| words(&tex));
    let markdown = match element.tag {
        "a" if has_class(node, "bookmark") => {
            let part =
                |class| node.find(|node| has_class(node, class)).map(|it| escape(&words(&it))).unwrap_or_default();
            let address = node.attr("href")?.replace(' ', "%20").replace('(', "%28").replace(')', "%29");
            format!("[{}]({address}) {}", part("bookmark-title"), part("bookmark-description"))
        }
        "del" => format!("~~{}~~", inside()),
        "div" if has_class(node, "checkbox") => if has_class(node, "checkbox-on") { "[x] " } else { "[ ] " }.to_owned(),
        "span" if has_class(node, "katex") => format!("${}$", formula()?),
        "figure" if has_class(node, "equation") => format!("\n\n$$\n{}\n$$\n\n", formula()?),
        "figure" if has_class(node, "callout") => {
            let lines: Vec<_> = inside().trim().lines().map(|line| format!("> {line}").trim_end().to_owned()).collect();
            format!("\n\n{}\n\n", lines.join("\n"))
        }
        // Its links lead to blocks, which have no addresses here.
        "nav" if has_class(node, "table_of_contents") => return None,
        _ => return handlers.fallback(element),
    };
    Some(markdown.into())
}

fn value(cell: &Node) -> String {
    let inside = descendants(cell.clone());
    let is_choice = |node: &&Node| has_class(node, "selected-value") || has_class(node, "user");
    let choices: Vec<_> = inside.iter().map(|(node, _)| node).filter(is_choice).map(words).collect();
    match inside.iter().find(|(node, _)| has_class(node, "checkbox")) {
        Some((checkbox, _)) => if has_class(checkbox, "checkbox-on") { "Yes" } else { "No" }.to_owned(),
        None if choices.is_empty() => words(cell),
        None => choices.join(", "),
    }
}

/// Without the letters that stand for icons.
fn words(node: &Node) -> String {
    let is_icon = |node: &Node| node.parent().is_some_and(|parent| has_class(&parent, "user-icon-inner"));
    let texts = descendants(node.clone()).into_iter().filter(|(node, _)| !is_icon(node));
    text::one_line(&texts.filter_map(|(node, _)| node.text().map(|text| text.to_string())).collect::<String>())
}

fn has_class(node: &Node, class: &str) -> bool {
    node.attr("class").is_some_and(|classes| classes.split(' ').any(|other| other == class))
}

/// In the order of the page, itself first, and each with its depth.
fn descendants(node: Node) -> Vec<(Node, usize)> {
    let (mut found, mut pending) = (Vec::new(), vec![(node, 0)]);
    while let Some((node, depth)) = pending.pop() {
        pending.extend(std::iter::successors(node.last_child(), Node::prev_sibling).map(|child| (child, depth + 1)));
        found.push((node, depth));
    }
    found
}

/// A rough count, to refuse before parsing.
fn opens_too_many(html: &str) -> bool {
    let mut open = HashMap::<_, usize>::new();
    html.split('<').skip(1).any(|tag| {
        let name = tag.trim_start_matches('/').split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        let count = open.entry(name).or_default();
        let is_empty =
            name.is_empty() || VOID_TAGS.contains(&name) || tag.split('>').next().is_some_and(|it| it.ends_with('/'));
        *count = if tag.starts_with('/') { count.saturating_sub(1) } else { *count + usize::from(!is_empty) };
        *count > 10 * DEEPEST
    })
}

/// Notion makes a list of each item, which would leave an empty line between any two.
fn tightened(markdown: &str) -> String {
    let is_item = |line: &str| {
        let line = line.trim_start();
        line.starts_with("- ") || line.split_once(". ").is_some_and(|(number, _)| number.parse::<u32>().is_ok())
    };
    let lines: Vec<_> = body::prose_lines(markdown).collect();
    let gaps =
        lines.windows(3).filter(|three| is_item(three[0].1) && three[1].1.trim().is_empty() && is_item(three[2].1));
    body::replaced(markdown, gaps.map(|three| (three[1].0..three[1].0 + three[1].1.len(), String::new())).collect())
}
