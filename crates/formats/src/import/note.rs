//! A Markdown file, as Obsidian and most other editors write one.

use domain::{ImportedNote, Remark, body, limits};

use super::{
    Result,
    builder::ImportBuilder,
    entry::Entry,
    front_matter::{self, FrontMatter},
    kanban,
    values::{CREATED, Raw, UPDATED, dates},
};

pub fn read(builder: &mut ImportBuilder, entry: &Entry) -> Result<()> {
    entry.must_fit(limits::BODY_BYTES)?;
    let file = entry.text()?;
    let (yaml, rest) = front_matter::split(&file).unwrap_or(("", &file));
    // A template's placeholders would turn every date and number of the same name into text, so their lines stay in its text.
    let (unfilled, plain): (Vec<_>, Vec<_>) = yaml.lines().partition(|line| line.contains("{{") || line.contains("<%"));
    let front = FrontMatter::parse(&plain.join("\n"));
    let is_whole = front.as_ref().is_some_and(|front| !front.is_nested);
    if !is_whole || !unfilled.is_empty() {
        builder.remark(Remark::FrontMatterAsText { path: entry.path.clone() });
    }
    let (mut front, zone) = (front.unwrap_or_default(), builder.zone);
    let is_board = front.take(&["kanban-plugin"], |_| Some(())).is_some();
    let title = front.take(&["title"], |title| title.one().filter(|title| !title.is_empty()).map(str::to_owned));
    let text = if is_whole { rest.trim_start_matches('\n') } else { &file };
    let text = &if is_whole && !unfilled.is_empty() {
        format!("---\n{}\n---\n{text}", unfilled.join("\n"))
    } else {
        text.to_owned()
    };
    // A board stays the same board when its cards change.
    let origin = builder.origin([entry.path.as_str(), if is_board { "" } else { &file }]);
    let mut note = ImportedNote::new(origin, title.unwrap_or_else(|| entry.stem().to_owned()), text.to_owned());
    note.is_known_by_contents = is_board;
    let instant = |value: &Raw| dates::instant(value.one()?, zone);
    note.created_at = front.take(&CREATED, instant);
    note.updated_at = front.take(&UPDATED, instant).or(entry.modified.max(note.created_at));

    // A property holds no links, so the text gets them.
    let linked = front.pairs.iter().flat_map(|(_, value)| value.items()).filter(|item| linked_note(item).is_some());
    let linked: Vec<_> = linked.map(String::as_str).collect();
    if is_whole && !is_board && !linked.is_empty() {
        let gap = if note.body.trim().is_empty() { "" } else { "\n\n" };
        note.body = format!("{}{gap}{}\n", note.body.trim_end(), linked.join(" · "));
    }

    let note = builder.add(note)?;
    builder.addresses.push((entry.path.clone(), note));
    while let Some(tags) = front.take(&["tags", "tag"], |tags| Some(tags.clone())) {
        let is_gap = |c| tags.one().is_some() && matches!(c, ',' | ' ');
        let names = tags.items().iter().flat_map(|item| item.split(is_gap));
        names.for_each(|name| builder.tag(note, name.trim_start_matches('#'), ""));
    }
    for (key, value) in front.pairs {
        let linked = value.items().iter().filter_map(|item| item.strip_prefix("[[")?.split(['|', ']']).next());
        builder.mentions.entry(note).or_default().extend(linked.map(str::to_owned));
        let field = builder.fields.named(&key);
        let plain = |item: &String| linked_note(item).unwrap_or(item).to_owned();
        let value = match &value {
            Raw::One(item) => Raw::One(plain(item)),
            Raw::Many(items) => Raw::Many(items.iter().map(plain).collect()),
        };
        builder.fields.put(field, note, value);
    }
    builder.file_under(note, entry.folder());
    if is_board {
        return kanban::read(builder, entry, note);
    }
    inline_tags(rest).for_each(|tag| builder.tag(note, tag, ""));
    Ok(())
}

/// The note's name, if the value is one link and not to a file.
fn linked_note(value: &str) -> Option<&str> {
    let inside = value.strip_prefix("[[")?.strip_suffix("]]").filter(|inside| !inside.contains(['[', ']']))?;
    let name = inside.split(['|', '#']).next()?.rsplit('/').next()?.trim_end_matches(".md");
    let is_ending =
        |ending: &str| (3..=4).contains(&ending.len()) && ending.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (!name.is_empty() && !name.rsplit_once('.').is_some_and(|(_, ending)| is_ending(ending))).then_some(name)
}

/// Each `#tag` outside code. A number or a colour is none.
pub fn inline_tags(text: &str) -> impl Iterator<Item = &str> {
    let lines = body::prose_lines(text).filter(|(_, line)| line.contains('#'));
    let words = lines.flat_map(|(_, line)| line.split('`').step_by(2)).flat_map(str::split_whitespace);
    words.filter_map(|word| {
        let name = word.strip_prefix('#')?.split(crate::markdown::ends_tag).next()?;
        let is_colour =
            name.len() == 6 && name.chars().all(|c| c.is_ascii_hexdigit()) && name.contains(char::is_numeric);
        (name.contains(char::is_alphabetic) && !is_colour).then_some(name)
    })
}
