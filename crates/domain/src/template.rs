//! Fills in a template's placeholders, as Obsidian writes them.

use chrono::NaiveDateTime;

/// Moment.js's tokens with chrono's, the longest first.
const TOKENS: [(&str, &str); 18] = [
    ("YYYY", "%Y"),
    ("YY", "%y"),
    ("MMMM", "%B"),
    ("MMM", "%b"),
    ("MM", "%m"),
    ("M", "%-m"),
    ("dddd", "%A"),
    ("ddd", "%a"),
    ("DD", "%d"),
    ("D", "%-d"),
    ("HH", "%H"),
    ("H", "%-H"),
    ("hh", "%I"),
    ("h", "%-I"),
    ("A", "%p"),
    ("ss", "%S"),
    ("mm", "%M"),
    ("ww", "%V"),
];

/// `{{title}}`, and `{{date}}` and `{{time}}` with or without a format such as `:DD/MM/YYYY`. Any other stays as it is.
pub fn filled(template: &str, title: &str, now: NaiveDateTime) -> String {
    let mut parts = template.split("{{");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |done, part| {
        let value = part.split_once("}}").and_then(|(name, rest)| Some(value(name.trim(), title, now)? + rest));
        done + &value.unwrap_or_else(|| format!("{{{{{part}"))
    })
}

fn value(placeholder: &str, title: &str, now: NaiveDateTime) -> Option<String> {
    let (name, format) = placeholder.split_once(':').unzip();
    let mut format = match name.unwrap_or(placeholder).to_lowercase().as_str() {
        "title" => return Some(title.to_owned()),
        "date" => format.unwrap_or("YYYY-MM-DD"),
        "time" => format.unwrap_or("HH:mm"),
        _ => return None,
    };
    let mut written = String::new();
    while let Some(first) = format.chars().next() {
        if let Some((literal, rest)) = format.strip_prefix('[').and_then(|it| it.split_once(']')) {
            (written, format) = (written + literal, rest);
            continue;
        }
        let token = TOKENS.iter().find(|(token, _)| format.starts_with(token));
        written += &token.map_or_else(|| first.to_string(), |(_, ours)| now.format(ours).to_string());
        format = &format[token.map_or(first.len_utf8(), |(token, _)| token.len())..];
    }
    Some(written)
}

#[cfg(test)]
mod tests {
    #[test]
    fn placeholders_are_filled_once_and_unknown_ones_stay() {
        let filled = super::filled(
            "{{title}} {{ date }} {{date:D MMM YY}} {{time:[at h] hh:mm A}} {{other}} {{",
            "{{date}} %",
            "2027-03-04T09:05:00".parse().unwrap(),
        );
        assert_eq!(filled, "{{date}} % 2027-03-04 4 Mar 27 at h 09:05 AM {{other}} {{");
    }
}
