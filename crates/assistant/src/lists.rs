//! The lists in an answer.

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
