//! A board of Obsidian's Kanban plugin: headings are columns, and the items under them cards.

mod settings;

use domain::{ImportedBoard, ImportedColumn, ImportedNote, PropertyKind, PropertyValue, Remark, body, limits};

use self::settings::Settings;
use super::{
    Result,
    builder::{ImportBuilder, brief},
    entry::Entry,
    note::inline_tags,
    tasks::{Details, GIVEN_UP, marks},
};

/// The word, in bold on a line of its own, with which the plugin marks a column as finished in its languages.
const FINISHED: [&str; 12] = [
    "Complete",
    "Completo",
    "Completado",
    "Completato",
    "Concluído",
    "Terminé",
    "Fertiggestellt",
    "Выполнено",
    "完了",
    "完成",
    "완료됨",
    "已完成",
];

struct Card<'a> {
    /// None in the archive.
    column: Option<usize>,
    is_checked: bool,
    is_cancelled: bool,
    first_line: &'a str,
    more: Vec<&'a str>,
}

/// Takes the columns out of the text of `owner`, which keeps whatever is neither a column nor a card.
pub fn read(builder: &mut ImportBuilder, entry: &Entry, owner: usize) -> Result<()> {
    let text = std::mem::take(&mut builder.records.notes[owner].body);
    let (mut columns, mut cards, mut rest) = (Vec::<ImportedColumn>::new(), Vec::<Card>::new(), Vec::new());
    let (mut in_archive, mut in_card) = (false, false);
    for line in text.lines().take_while(|line| !line.starts_with(settings::MARKER)) {
        if in_card && (line.starts_with([' ', '\t']) || line.is_empty()) {
            cards.last_mut().into_iter().for_each(|card| card.more.push(line));
            continue;
        }
        let heading = line.strip_prefix('#').and_then(|rest| rest.trim_start_matches('#').strip_prefix(' '));
        let item = line.strip_prefix("- ").or(line.strip_prefix("* ")).filter(|_| in_archive || !columns.is_empty());
        in_card = item.is_some();
        match (heading, item, columns.last_mut()) {
            (Some(_), ..) if in_archive => {}
            (Some(heading), ..) => columns.push(column(heading.trim())),
            (_, Some(item), _) => cards.push(card(item, (!in_archive).then(|| columns.len() - 1))),
            (.., Some(column)) if FINISHED.iter().any(|word| line.trim() == format!("**{word}**")) => {
                column.finished = Some(true)
            }
            _ if line.trim() == "***" => in_archive = true,
            _ => rest.push(line),
        }
    }
    builder.records.notes[owner].body = rest.join("\n").trim().to_owned();
    let settings = Settings::of(&text);
    for card in cards {
        let note = add(builder, entry, &card, &settings)?;
        let Some(column) = card.column.map(|index| &mut columns[index]) else {
            builder.tag(note, "archived", "gray");
            builder.records.notes[note].parent = Some(owner);
            continue;
        };
        column.cards.push(note);
        if card.is_checked && !column.finished.unwrap_or_else(|| domain::name_means_finished(&column.name)) {
            builder.set(note, "Marked complete", PropertyKind::Checkbox, true);
        }
    }
    builder.records.boards.push(ImportedBoard { owner, columns, ..ImportedBoard::default() });
    Ok(())
}

/// "Active (3)" holds three cards at most.
fn column(heading: &str) -> ImportedColumn {
    let limited = heading.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let limited = limited.and_then(|(name, limit)| Some((name.trim(), limit.parse::<u32>().ok()?)));
    match limited.filter(|(name, limit)| !name.is_empty() && *limit as usize <= limits::WIP_LIMIT) {
        Some((name, limit)) => ImportedColumn { wip_limit: Some(limit), ..ImportedColumn::named(name) },
        None => ImportedColumn::named(heading),
    }
}

fn card(item: &str, column: Option<usize>) -> Card<'_> {
    let ticked = item.strip_prefix('[').and_then(|rest| rest.split_once(']')).filter(|(tick, _)| tick.len() == 1);
    let (tick, first_line) = ticked.filter(|(_, rest)| !rest.starts_with('(')).unwrap_or((" ", item));
    Card {
        column,
        is_checked: tick.eq_ignore_ascii_case("x"),
        is_cancelled: tick == "-",
        first_line: first_line.trim(),
        more: Vec::new(),
    }
}

fn add(builder: &mut ImportBuilder, entry: &Entry, card: &Card, settings: &Settings) -> Result<usize> {
    let indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let least = card.more.iter().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or_default();
    let more = card.more.iter().map(|line| &line[least.min(indent(line))..]);
    let whole = [card.first_line].into_iter().chain(more).collect::<Vec<_>>().join("\n").replace("<br>", "\n");
    let whole = whole.trim_end();
    let shown = whole.lines().map(without_block_id).collect::<Vec<_>>().join("\n");
    let (first, more) = shown.split_once('\n').unwrap_or((&shown, ""));

    let (mut details, mut cuts) = (Details::default(), Vec::new());
    let (date, time) = (settings.date_in(&shown), settings.time_in(&shown));
    if let Some((place, day)) =
        date.clone().and_then(|(place, it)| Some((place, settings.day(it, builder.choices.day_first)?)))
    {
        details.due = Some(PropertyValue::dated(day, time.as_ref().map(|(_, time)| *time)));
        cuts.extend([place].into_iter().chain(time.map(|(place, _)| place)).filter(|it| it.end <= first.len()));
    }
    let unread_date = date.filter(|_| details.due.is_none()).map(|(_, written)| (written, false));
    let line = body::replaced(first, cuts.into_iter().map(|place| (place, String::new())).collect());
    let is_tag = |word: &str| inline_tags(word).any(|tag| !word.replacen(tag, "", 1).contains(char::is_alphanumeric));
    let words = line.split_whitespace().filter(|word| !is_tag(word)).collect::<Vec<_>>();
    let title = marks::take(&words.join(" "), &mut details, builder.zone);
    if let Some((written, is_rule)) = unread_date.or(marks::unread(&title)) {
        let (title, value) = (brief(&title), brief(written));
        builder.remark(if is_rule {
            Remark::RuleAsText { title, value }
        } else {
            Remark::UnreadableDate { title, value }
        });
    }
    // A title shows no links, so a line that has one stays in the text too.
    let (title, text) = match title.contains("[[") || title.contains("](") {
        true => (body::without_marks(&title), shown.as_str()),
        false => (if title.is_empty() { first.to_owned() } else { title }, more),
    };
    let origin = builder.origin([&entry.path, whole]);
    let note = builder
        .add(ImportedNote { updated_at: entry.modified, ..ImportedNote::new(origin, title, text.to_owned()) })?;
    builder.addresses.push((format!("{}/", entry.folder()), note));
    inline_tags(whole).for_each(|tag| builder.tag(note, tag, ""));
    if card.is_cancelled {
        builder.tag(note, GIVEN_UP, "gray");
    }
    // The plugin has made the next card of a repeat that is ticked.
    details.repeat.take_if(|_| card.is_checked || card.column.is_none());
    details.give(builder, entry, note);
    Ok(note)
}

/// Obsidian ends a line with `^id` once something links to it.
fn without_block_id(line: &str) -> &str {
    let is_id = |id: &str| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    line.trim_end().rsplit_once(" ^").filter(|(_, id)| is_id(id)).map_or(line, |(rest, _)| rest)
}
