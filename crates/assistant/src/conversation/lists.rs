//! The lists in an answer.

use domain::{NoteId, Statement};
use formats::markdown::escape;

/// The cards or the passage of a statement. The rest of it has no words until a browser draws it.
pub fn markdown(statement: &Statement) -> String {
    let link = |id: NoteId, title: &str| format!("[{}](note:{id})", escape(title));
    match statement {
        Statement::Passage { note, text } => format!("\n\n> {}\n>\n> {}\n", escape(text), link(note.id, &note.title)),
        other => {
            let items = other.cards().iter().map(|card| format!("- {}\n", link(card.id, &card.title)));
            Some(items.collect::<String>())
                .filter(|list| !list.is_empty())
                .map(|list| format!("\n\n{list}"))
                .unwrap_or_default()
        }
    }
}

/// Mends the two ways in which models write numbered lists that Markdown then draws badly.
pub fn tidy(answer: &str) -> String {
    // A list that carries on under a bold line counts as a list only after a blank one.
    let ending = |line: &str| if line.starts_with("**") && line.trim_end().ends_with("**") { "\n\n" } else { "\n" };
    answer.lines().flat_map(|line| [numbered_once(line), ending(line)]).collect()
}

/// The text of each item, numbered or not.
pub fn items(answer: &str) -> impl Iterator<Item = &str> {
    answer.lines().filter_map(|line| {
        let (marker, item) = line.trim_start().split_once(' ')?;
        let is_number = marker.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u32>().is_ok());
        (is_number || ["-", "*", "+", "•"].contains(&marker)).then_some(item)
    })
}

fn numbered_once(line: &str) -> &str {
    match line.split_once(". ") {
        Some((number, rest)) if number.parse::<u32>().is_ok() && rest.starts_with(&format!("{number}. ")) => rest,
        _ => line,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_under_a_bold_line_is_parted_from_it_and_numbered_once() {
        assert_eq!(tidy("**Doing**\n3. 3. Test\n4. 5. Step"), "**Doing**\n\n3. Test\n4. 5. Step\n");
    }
}
