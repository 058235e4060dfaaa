//! Shows the checks in the answer itself: a fact that was not read is marked, and one that was links to its note.

use domain::Checks;

/// `html` has been sanitised, so its text has no `<`, and its attributes have no `>`.
pub fn mark_facts(html: &str, checks: &Checks) -> String {
    let unsupported = checks.unsupported.iter().map(|fact| (escaped(fact), "<mark>".to_owned(), "</mark>"));
    let supported = checks.sources.iter().flat_map(|source| {
        let link =
            format!("<a class=\"fact\" href=\"?note={}\" title=\"{}\">", source.note.id, escaped(&source.passage));
        source.facts.iter().map(move |fact| (escaped(fact), link.clone(), "</a>"))
    });
    let mut marks: Vec<_> = unsupported.chain(supported).collect();
    marks.sort_by_key(|(fact, ..)| std::cmp::Reverse(fact.len()));
    let (mut marked, mut in_link) = (String::new(), false);
    for piece in html.split_inclusive('>') {
        let (mut text, tag) = piece.split_at(piece.find('<').unwrap_or(piece.len()));
        while let Some(next) = text.chars().next() {
            let is_whole = |fact: &str| {
                let is_inside = |c: char| c.is_alphanumeric() || c == '&' || c == '#';
                !marked.ends_with(is_inside)
                    && text.strip_prefix(fact).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
            };
            let found = marks.iter().find(|(fact, open, _)| is_whole(fact) && !(in_link && open.starts_with("<a")));
            let (open, length, close) =
                found.map_or(("", next.len_utf8(), ""), |(fact, open, close)| (open, fact.len(), close));
            marked.extend([open, &text[..length], close]);
            text = &text[length..];
        }
        in_link = tag.starts_with("<a ") || (in_link && tag != "</a>");
        marked += tag;
    }
    marked
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

#[cfg(test)]
mod tests {
    use domain::{NoteLink, Source};

    use super::*;

    #[test]
    fn only_whole_facts_in_text_are_marked_and_a_passage_stays_text() {
        let note = NoteLink { id: "aaaaaaaaaa".parse().unwrap(), title: "Trip".into() };
        let source = Source { facts: vec!["41".into()], note, passage: "\"><script> 41".into() };
        let checks = Checks { unsupported: vec!["9".into()], sources: vec![source], ..Checks::default() };
        assert_eq!(
            mark_facts("<ol start=\"9\"><li>9, 19 and 41. <a href=\"x\">41</a></li></ol>", &checks),
            "<ol start=\"9\"><li><mark>9</mark>, 19 and <a class=\"fact\" href=\"?note=aaaaaaaaaa\" title=\"&quot;&gt;&lt;script&gt; 41\">41</a>. <a href=\"x\">41</a></li></ol>"
        );
    }
}
