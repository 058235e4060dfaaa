//! A table becomes a note for each row, on a board if it has a column for that.

mod delimited;
mod header;
mod workbook;

use std::collections::HashMap;

use domain::{
    ColumnRole, FOLDER_PROPERTY, Field, ImportProblem, ImportedBoard, ImportedColumn, ImportedNote, MappedColumn,
    Order, PropertyKind, Remark, SortKey, View, limits,
    text::{fold, name_key},
};

pub use self::delimited::{has_header, has_tabbed_header, parse_csv};
use super::{
    Result,
    builder::{ImportBuilder, brief},
    entry::Entry,
    values::{numbers, tidying::is_placeholder},
};

const COLUMNS_ORDERED: usize = 40;
/// Folded.
const TOTALS: &str =
    "total,totals,grand total,subtotal,sub-total,sum,soma,totais,total geral,somme,totaux,total general,sous-total";

#[derive(Default)]
pub struct Table {
    pub header: Vec<String>,
    /// None is empty, or longer than the header.
    pub rows: Vec<Vec<String>>,
    /// What stood above the header.
    preamble: Vec<String>,
    lacks_header: bool,
    is_header_guessed: bool,
    /// Its last row is short and has no line end.
    ends_short: bool,
    usually_comma: bool,
}

/// Collects rows within the limits.
#[derive(Default)]
struct Rows {
    rows: Vec<Vec<String>>,
    cells: usize,
    bytes: usize,
}

/// Where a table comes from.
#[derive(Default)]
pub struct Origin<'a> {
    pub name: &'a str,
    pub folder: &'a str,
    /// It is Notion's, whose first column is always the title.
    pub is_database: bool,
    /// The note that it has, if any, and those of its rows.
    pub page: Option<usize>,
    pub pages: Vec<Option<usize>>,
}

pub fn read_workbook(builder: &mut ImportBuilder, entry: &Entry) -> Result<()> {
    let sheets = workbook::sheets(entry.slice(&mut builder.spool)?, builder.choices.has_header)?;
    let count = Some(sheets.len()).filter(|count| *count > 0).ok_or(ImportProblem::NothingToImport)?;
    for (sheet, table) in sheets {
        let name = if count == 1 { entry.stem().to_owned() } else { format!("{} – {sheet}", entry.stem()) };
        table.add_to(builder, Origin { name: &name, folder: entry.folder(), ..Origin::default() })?;
    }
    Ok(())
}

impl Rows {
    fn push(&mut self, mut row: Vec<String>) -> Result<()> {
        row.truncate(row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        row.shrink_to_fit();
        self.cells += row.len();
        self.bytes += row.iter().map(String::len).sum::<usize>();
        if row.len() > limits::PROPERTIES || self.cells > limits::IMPORT_CELLS {
            return Err(ImportProblem::TooManyCells);
        } else if self.bytes > limits::IMPORT_TEXT_BYTES {
            return Err(ImportProblem::TooMuchText);
        } else if self.rows.len() > limits::IMPORT_ITEMS {
            return Err(ImportProblem::TooManyItems);
        }
        self.rows.extend(Some(row).filter(|row| !row.is_empty()));
        Ok(())
    }
}

impl Table {
    pub fn new(header: Vec<String>, rows: Vec<Vec<String>>) -> Self {
        Self { header, rows, ..Self::default() }
    }

    /// Returns the note that stands for the table, if it has one.
    pub fn add_to(mut self, builder: &mut ImportBuilder, origin: Origin) -> Result<Option<usize>> {
        let Origin { name, folder, mut page, .. } = origin;
        self.report_guesses(builder, name);
        if !origin.is_database && self.rows.iter().any(|row| !is_total(row)) {
            let totals = self.rows.extract_if(.., |row| is_total(row));
            totals.for_each(|row| builder.remark(Remark::TotalRow { text: brief(&row.join(" ")) }));
        }
        let roles = self.roles(builder, &origin)?;
        self.preamble.iter().for_each(|text| builder.remark(Remark::AboveHeader { text: brief(text) }));
        let is_property = |(name, role): (&String, &ColumnRole)| match role {
            ColumnRole::Property => Some(builder.fields.column(name, self.usually_comma)),
            ColumnRole::Verbatim => Some(builder.fields.declare(name, PropertyKind::Text, &[])),
            _ => None,
        };
        let fields: Vec<_> = self.header.iter().zip(&roles).map(is_property).collect();
        let status = roles.iter().position(|role| *role == ColumnRole::Status);
        let is_board =
            status.is_some_and(|at| self.rows.iter().any(|row| row.get(at).is_some_and(|it| !it.is_empty())));
        if is_board && page.is_none() {
            let known_as = builder.origin([folder, name].into_iter().chain(self.header.iter().map(String::as_str)));
            let note = ImportedNote::new(known_as, name.to_owned(), String::new());
            page = Some(builder.add(ImportedNote { is_known_by_contents: !origin.is_database, ..note })?);
            page.inspect(|page| builder.file_under(*page, folder));
        }
        let own_folder = format!("{folder}/{name}").trim_start_matches('/').to_owned();
        let has_folders = self.header.iter().any(|name| name_key(name) == name_key(FOLDER_PROPERTY));
        let is_gathered = !is_board && !has_folders;
        builder.tables.extend(is_gathered.then(|| (name.to_owned(), own_folder.clone(), self.view(&roles))));

        let owner = page.filter(|_| is_board);
        let (mut columns, mut places) = (Vec::<ImportedColumn>::new(), HashMap::new());
        for (index, row) in self.rows.into_iter().enumerate() {
            let column = status.and_then(|at| row.get(at)).filter(|name| !name.is_empty()).map(|name| {
                *places.entry(name_key(name)).or_insert_with(|| {
                    columns.push(ImportedColumn::named(name));
                    columns.len() - 1
                })
            });
            let page = origin.pages.get(index).copied().flatten();
            let note = add_row(builder, (&own_folder, page), row, &roles, &fields)?;
            column.inspect(|column| columns[*column].cards.push(note));
            if let Some(owner) = owner.filter(|_| column.is_none() && !origin.is_database) {
                builder.records.notes[note].parent = Some(owner);
                continue;
            }
            builder.file_under(note, if is_gathered || origin.is_database { &own_folder } else { "" });
        }
        let board = owner.map(|owner| ImportedBoard { owner, columns, ..ImportedBoard::default() });
        builder.records.boards.extend(board);
        Ok(page)
    }

    pub fn report_guesses(&self, builder: &mut ImportBuilder, name: &str) {
        if self.lacks_header {
            builder.remark(Remark::NoHeader { name: brief(name) });
        } else if self.is_header_guessed {
            builder.remark(Remark::HeaderGuessed { text: brief(&self.header.join(", ")) });
        }
        if let Some(row) = self.rows.last().filter(|_| self.ends_short) {
            builder.remark(Remark::ShortLastRow { text: brief(&row.join(", ")) });
        }
    }

    /// Shows the rows and the columns in the file's order. One that is very wide is left to show the usual fields.
    fn view(&self, roles: &[ColumnRole]) -> View {
        let field = |(name, role): (&String, &ColumnRole)| match role {
            ColumnRole::Property | ColumnRole::Verbatim => Some(Field::Property(name.clone())),
            ColumnRole::Tags => Some(Field::Tags),
            _ => None,
        };
        let mut fields: Vec<_> = self.header.iter().zip(roles).filter_map(field).collect();
        fields.dedup();
        let fields = Some(fields).filter(|fields| fields.len() <= COLUMNS_ORDERED).unwrap_or_default();
        View { table: true, order: Order { by: SortKey::Created, descending: false }, fields, ..View::default() }
    }

    fn roles(&self, builder: &mut ImportBuilder, origin: &Origin) -> Result<Vec<ColumnRole>> {
        let is_whole_import = builder.entries.len() == 1 && origin.name == builder.records.name;
        let has = |wanted: &str| self.header.iter().any(|name| name_key(name) == name_key(wanted));
        if let Some((name, _)) = builder.choices.roles.iter().find(|(name, _)| is_whole_import && !has(name)) {
            return Err(ImportProblem::NoSuchColumn { name: name.clone() });
        }
        let roles = header::roles(self, &builder.choices.roles, origin.is_database);
        let mapped = self.header.iter().zip(&roles).enumerate().map(|(at, (name, &role))| {
            let example = self.rows.iter().find_map(|row| row.get(at).filter(|cell| !cell.is_empty()));
            MappedColumn {
                name: name.clone(),
                role,
                kind: None,
                example: example.map(|it| brief(it)).unwrap_or_default(),
            }
        });
        builder.records.mapping.extend(mapped.filter(|_| is_whole_import));
        Ok(roles)
    }
}

/// "Total", and after it nothing but numbers and counts, such as "3 items".
fn is_total(row: &[String]) -> bool {
    let mut cells = row.iter().filter(|cell| !is_placeholder(cell));
    let is_sum = |cell: &String| {
        numbers::is_amount(cell)
            || cell
                .split_once(' ')
                .is_some_and(|(count, noun)| count.parse::<u32>().is_ok() && noun.chars().all(char::is_alphabetic))
    };
    let is_label =
        |cell: &String| cell.len() < 20 && TOTALS.split(',').any(|it| it == fold(cell.trim_end_matches([':', ' '])));
    cells.next().is_some_and(is_label) && cells.clone().next().is_some() && cells.all(is_sum)
}

fn add_row(
    builder: &mut ImportBuilder,
    (table, page): (&str, Option<usize>),
    mut row: Vec<String>,
    roles: &[ColumnRole],
    fields: &[Option<usize>],
) -> Result<usize> {
    let origin = builder.origin([table].into_iter().chain(row.iter().map(String::as_str)));
    let mut joined = |wanted, gap| {
        let cells = row.iter_mut().zip(roles).filter(|(cell, role)| **role == wanted && !cell.is_empty());
        cells.map(|(cell, _)| std::mem::take(cell)).reduce(|all, cell| all + gap + &cell).unwrap_or_default()
    };
    let (title, body, tags) =
        (joined(ColumnRole::Title, " "), joined(ColumnRole::Text, "\n\n"), joined(ColumnRole::Tags, ","));
    let note = match page {
        Some(page) => page,
        None => builder.add(ImportedNote::new(origin, title, body))?,
    };
    tags.split([',', ';', '\n']).for_each(|tag| builder.tag(note, tag.trim().trim_start_matches('#'), ""));
    for (cell, field) in row.into_iter().zip(fields) {
        field.inspect(|field| builder.fields.put(*field, note, cell.into()));
    }
    Ok(note)
}
