//! Titles, out of links and lines of Markdown.

const MOST_WORDS: usize = 140;

/// The title in `Title#Heading`. It counts only when no note has the whole target as its title.
pub fn before_heading(target: &str) -> Option<&str> {
    let is_tight = |(title, heading): &(&str, &str)| title.ends_with(|c| c != ' ') && heading.starts_with(|c| c != ' ');
    target.rsplit_once('#').filter(is_tight).map(|(title, _)| title)
}

/// The first words of a line, less their Markdown.
pub fn without_marks(line: &str) -> String {
    let is_mark = |word: &str| {
        matches!(word, "[x]" | "[X]" | "$$" | "<details>" | "</details>")
            || word.starts_with("[!")
            || word.chars().all(|c| "#>-*+|=`~[]:".contains(c))
    };
    let words = line.split_whitespace().filter(|word| !is_mark(word)).take(MOST_WORDS);
    let words = words.map(|word| {
        let word = word.split("](").next().unwrap_or(word);
        let label = word.split_once('|').filter(|_| word.starts_with("[[")).map_or(word, |(_, label)| label);
        label.replace("![", "").replace("~~", "").replace("==", "").replace(['*', '`', '[', ']', '\\'], "")
    });
    words.collect::<Vec<_>>().join(" ")
}
