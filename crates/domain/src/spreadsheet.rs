//! Cells as spreadsheets put them on the clipboard, and texts that a spreadsheet must not run.
//!
//! This is not CSV: an empty line is a row, and a quote counts only around a cell that has a tab or a line break.

/// A spreadsheet takes a cell that begins with one of these for a formula.
const FORMULA_MARKS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub fn read_clipboard(text: &str) -> Vec<Vec<String>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut rest, mut rows, mut row) = (text.strip_suffix('\n').unwrap_or(&text), Vec::new(), Vec::new());
    loop {
        let plain = || {
            let (cell, after) = rest.split_at(rest.find(['\t', '\n']).unwrap_or(rest.len()));
            (cell.to_owned(), after)
        };
        let (cell, after) = quoted(rest).unwrap_or_else(plain);
        row.push(unguarded(&cell).to_owned());
        if !after.starts_with('\t') {
            rows.push(std::mem::take(&mut row));
        }
        let Some(next) = after.get(1..) else { return rows };
        rest = next;
    }
}

/// The cell that `text` begins with, and what follows it.
fn quoted(text: &str) -> Option<(String, &str)> {
    let (inside, mut end) = (text.strip_prefix('"')?, 0);
    loop {
        end += inside[end..].find('"')?;
        if !inside[end + 1..].starts_with('"') {
            break;
        }
        end += 2;
    }
    let (cell, after) = (&inside[..end], &inside[end + 1..]);
    (cell.contains(['\t', '\n', '"']) && (after.is_empty() || after.starts_with(['\t', '\n'])))
        .then(|| (cell.replace("\"\"", "\""), after))
}

/// The caller guards the cells that are text.
pub fn write_clipboard(rows: &[Vec<String>]) -> String {
    let cell = |cell: &String| match cell.contains(['\t', '\n']) || cell.starts_with('"') {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.clone(),
    };
    let lines: Vec<_> = rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join("\t")).collect();
    // A last line that is empty would otherwise be taken for the end of the one before.
    lines.join("\n") + if lines.last().is_some_and(String::is_empty) { "\n" } else { "" }
}

fn is_risky(cell: &str) -> bool {
    cell.starts_with(['\t', '\r', '\n']) || cell.trim_start_matches('\'').trim_start().starts_with(FORMULA_MARKS)
}

pub fn guarded(cell: &str) -> String {
    if is_risky(cell) { format!("'{cell}") } else { cell.to_owned() }
}

/// As it was before it was guarded.
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_risky(rest)).unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_range_keeps_its_empty_rows_its_quotes_and_its_line_breaks() {
        let cases: [(&str, &[&[&str]]); 5] = [
            ("a\tb\r\n\t\r\n", &[&["a", "b"], &["", ""]]),
            ("1\n\n3", &[&["1"], &[""], &["3"]]),
            ("\"two\nlines \"\"x\"\"\"\tb", &[&["two\nlines \"x\"", "b"]]),
            ("\"Dune\" again\t\"Emma\"\n5\" nail", &[&["\"Dune\" again", "\"Emma\""], &["5\" nail"]]),
            ("", &[&[""]]),
        ];
        for (text, expected) in cases {
            assert_eq!(read_clipboard(text), expected, "{text}");
        }
    }

    #[test]
    fn what_is_copied_is_no_formula_and_comes_back_the_same() {
        let rows = ["=1+1", "'=x", "\"Emma\"", "a\tb\nc", ""].map(|cell| vec![cell.to_owned()]);
        let copied = write_clipboard(&rows.clone().map(|row| vec![guarded(&row[0])]));
        assert!(copied.starts_with("'=1+1\n"));
        assert_eq!(read_clipboard(&copied), rows);
    }
}
