//! A board of Obsidian's Kanban plugin: headings are columns, and the items under them cards.

use domain::{ImportedBoard, ImportedColumn, ImportedNote, PropertyKind, body, limits, parse_day};

use super::{Result, builder::ImportBuilder, entry::Entry, note::inline_tags};

const SETTINGS: &str = "%% kanban:settings";
/// The line with which the plugin marks a column as finished, in its languages.
const FINISHED: [&str; 4] = ["**Complete**", "**Completo**", "**Concluído**", "**Terminé**"];

struct Card<'a> {
    /// None in the archive.
    column: Option<usize>,
    is_checked: bool,
    first_line: &'a str,
    more: Vec<&'a str>,
}

/// Takes the columns out of the text of `owner`, which keeps whatever is neither a column nor a card.
pub fn read(builder: &mut ImportBuilder, entry: &Entry, owner: usize) -> Result<()> {
    let text = std::mem::take(&mut builder.records.notes[owner].body);
    let (mut columns, mut cards, mut rest) = (Vec::<ImportedColumn>::new(), Vec::<Card>::new(), Vec::new());
    let (mut in_archive, mut in_card) = (false, false);
    for line in text.lines().take_while(|line| !line.starts_with(SETTINGS)) {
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
            (.., Some(column)) if FINISHED.contains(&line.trim()) => column.finished = Some(true),
            _ if line.trim() == "***" => in_archive = true,
            _ => rest.push(line),
        }
    }
    builder.records.notes[owner].body = rest.join("\n").trim().to_owned();
    for card in cards {
        let note = add(builder, entry, &card)?;
        let Some(column) = card.column.map(|index| &mut columns[index]) else {
            builder.tag(note, "archived", "gray");
            builder.records.notes[note].parent = Some(owner);
            continue;
        };
        column.cards.push(note);
        if card.is_checked && !column.finished.unwrap_or_else(|| domain::name_means_finished(&column.name)) {
            let field = builder.fields.declare("Marked complete", PropertyKind::Checkbox, &[]);
            builder.fields.put(field, note, true.to_string().into());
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
    Card { column, is_checked: tick.eq_ignore_ascii_case("x"), first_line: first_line.trim(), more: Vec::new() }
}

fn add(builder: &mut ImportBuilder, entry: &Entry, card: &Card) -> Result<usize> {
    let indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let least = card.more.iter().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or_default();
    let more = card.more.iter().map(|line| &line[least.min(indent(line))..]);
    let whole = [card.first_line].into_iter().chain(more).collect::<Vec<_>>().join("\n").replace("<br>", "\n");
    let whole = whole.trim_end();
    let (first, more) = whole.split_once('\n').unwrap_or((whole, ""));

    let due = |word: &str| parse_day(word.strip_prefix('@')?.trim_matches(['{', '}', '[', ']']));
    let is_title = |word: &&str| due(word).is_none() && inline_tags(word).next().is_none();
    let title = first.split_whitespace().filter(is_title).collect::<Vec<_>>().join(" ");
    // A title shows no links, so a line that has one stays in the text too.
    let (title, text) = match title.contains("[[") || title.contains("](") {
        true => (body::without_marks(&title), whole),
        false => (if title.is_empty() { first.to_owned() } else { title }, more),
    };
    let origin = builder.origin([&entry.path, whole]);
    let note = builder
        .add(ImportedNote { updated_at: entry.modified, ..ImportedNote::new(origin, title, text.to_owned()) })?;
    builder.addresses.push((format!("{}/", entry.folder()), note));
    inline_tags(whole).for_each(|tag| builder.tag(note, tag, ""));
    if let Some(day) = first.split_whitespace().find_map(due) {
        let field = builder.fields.declare("Due", PropertyKind::Date, &[]);
        builder.fields.put(field, note, day.to_string().into());
    }
    Ok(note)
}
