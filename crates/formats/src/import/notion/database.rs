//! Joins a database's rows to their pages, so that each comes in once. Only their titles and values tie them together.

use std::collections::BTreeMap;

use domain::{ImportedNote, text::name_key};

use super::{Page, Values, WHOLE, page_id, with_short_id, without_id, without_ids};
use crate::import::{
    Result,
    builder::ImportBuilder,
    entry::Entry,
    table::{Origin, Table},
};

/// A row is compared with no more pages than this.
const PAGES_COMPARED: usize = 200;

pub struct Database<'a> {
    pub entry: &'a Entry,
    pub table: Table,
}

impl<'a> Database<'a> {
    pub(super) fn of_pages(builder: &ImportBuilder, entry: &'a Entry, pages: &[Page]) -> Self {
        let mut header = vec![String::new()];
        for (name, _) in pages.iter().flat_map(|page| &page.values) {
            header.extend((header.len() < domain::limits::PROPERTIES && !header.contains(name)).then(|| name.clone()));
        }
        let row = |page: &Page| {
            let cell = |name| page.values.iter().find(|(other, _)| other == name).map(|(_, value)| value.clone());
            let title = builder.records.notes[page.note].title.clone();
            [title].into_iter().chain(header[1..].iter().map(|name| cell(name).unwrap_or_default())).collect()
        };
        let rows = pages.iter().map(row).collect();
        Self { entry, table: Table::new(header, rows) }
    }

    /// Where its pages may be. Newer exports leave the id out of a folder's name.
    pub fn folders(&self) -> [String; 3] {
        let stem = self.entry.stem().strip_suffix(WHOLE).unwrap_or(self.entry.stem());
        [stem, &with_short_id(stem).unwrap_or_default(), without_id(stem)]
            .map(|name| format!("{}/{name}", self.entry.folder()).trim_start_matches('/').to_owned())
    }

    pub(super) fn add_to(
        mut self,
        builder: &mut ImportBuilder,
        name: &str,
        page: Option<usize>,
        pages: Vec<Page>,
    ) -> Result<()> {
        let folder = without_ids(self.entry.folder());
        let own_folder = format!("{folder}/{name}").trim_start_matches('/').to_owned();
        // Another database may have had its name.
        if page.is_none()
            && (name != without_id(self.entry.stem())
                || pages.iter().any(|it| builder.homes[&it.note] == self.folders()[1]))
        {
            builder.homes.extend(pages.iter().map(|page| (page.note, own_folder.clone())));
        }
        let (matched, strays) = self.match_pages(&mut builder.records.notes, pages);
        self.table.rows.iter_mut().flatten().for_each(remove_paths);

        let origin = Origin { name, folder: &folder, is_database: true, page, pages: matched };
        if let Some(owner) = self.table.add_to(builder, origin)? {
            builder.addresses.extend([(self.entry.path.clone(), owner), (format!("{own_folder}.csv"), owner)]);
        }
        strays.into_iter().for_each(|page| page.file_under(builder, &own_folder));
        Ok(())
    }

    /// The note of each row, and the pages that have no row. All lose the values from their text.
    fn match_pages(&self, notes: &mut [ImportedNote], pages: Vec<Page>) -> (Vec<Option<usize>>, Vec<Page>) {
        let (Table { header, rows, .. }, mut by_title) = (&self.table, BTreeMap::<_, Vec<_>>::new());
        for mut page in pages.into_iter().rev() {
            page.values.extend(leading_values(&notes[page.note].body, header));
            by_title.entry(name_key(&notes[page.note].title)).or_default().push(page);
        }
        let agreement = |page: &Page, row: &[String]| {
            header
                .iter()
                .zip(row)
                .filter(|(name, cell)| page.values.iter().any(|it| (&it.0, &it.1) == (*name, *cell)))
                .count()
        };
        let take_best = |pages: &mut Vec<Page>, row: &[String], least| {
            let compared = pages.len().saturating_sub(PAGES_COMPARED)..pages.len();
            let best = compared.max_by_key(|at| agreement(&pages[*at], row));
            best.filter(|at| agreement(&pages[*at], row) >= least).map(|at| pages.remove(at).note)
        };
        let mut by_name = |row: &Vec<String>| {
            take_best(by_title.get_mut(&name_key(if row[0].is_empty() { "Untitled" } else { &row[0] }))?, row, 0)
        };
        let mut matched: Vec<_> = rows.iter().map(&mut by_name).collect();

        // A date in a title is "@Yesterday" on the page, and the day itself in the row.
        let (mut dated, mut strays): (Vec<_>, Vec<_>) =
            by_title.into_values().flatten().partition(|page| notes[page.note].title.contains('@'));
        for (row, note) in rows.iter().zip(&mut matched).filter(|(row, note)| note.is_none() && row[0].contains('@')) {
            *note = take_best(&mut dated, row, row[1..].iter().filter(|cell| !cell.is_empty()).count());
            note.inspect(|note| notes[*note].title.clone_from(&row[0]));
        }
        strays.extend(dated);
        for (row, note) in rows.iter().zip(&matched).filter_map(|(row, note)| Some((row, (*note)?))) {
            let is_in_row = |name: &str| {
                header.iter().zip(row).any(|(it, cell)| it == name && !cell.is_empty() && !cell.contains('\n'))
            };
            remove_values(&mut notes[note].body, is_in_row);
        }
        for page in &strays {
            remove_values(&mut notes[page.note].body, |name| page.values.iter().any(|(it, _)| it == name));
        }
        (matched, strays)
    }
}

/// A Markdown page begins with its row's values.
fn leading_values(body: &str, header: &[String]) -> Values {
    let lines =
        body.lines().take_while(|line| !line.is_empty()).take(header.len()).filter_map(|line| line.split_once(": "));
    let known = lines.filter(|(name, _)| header.iter().any(|other| other == name));
    known.map(|(name, value)| (name.to_owned(), value.trim().to_owned())).collect()
}

/// A line that says more than its value, such as a link to a file, stays.
fn remove_values(body: &mut String, is_kept_elsewhere: impl Fn(&str) -> bool) {
    let (first, rest) = body.split_once("\n\n").unwrap_or((body, ""));
    let is_value = |line: &&str| {
        line.split_once(": ").is_some_and(|(name, value)| is_kept_elsewhere(name) && !value.contains("]("))
    };
    let kept: Vec<_> = first.lines().filter(|line| !is_value(line)).collect();
    if kept.len() < first.lines().count() {
        *body = format!("{}\n\n{rest}", kept.join("\n")).trim_matches('\n').to_owned();
    }
}

/// A relation is written as "Title (path to its page)".
fn remove_paths(cell: &mut String) {
    let is_path = |inside: &str| {
        let path = inside.split('?').next().unwrap_or(inside).replace("%20", " ");
        !inside.contains(' ') && page_id(&path).is_some()
    };
    let without = |part: &'_ str| -> String {
        let related = part.rsplit_once(" (").filter(|(_, inside)| inside.strip_suffix(')').is_some_and(is_path));
        related.map_or(part, |(title, _)| title).to_owned()
    };
    if cell.ends_with(')') {
        *cell = cell.split(", ").map(without).collect::<Vec<_>>().join(", ");
    }
}
