//! Notion's exports, in Markdown or HTML. A page is a file named with its id, and a database a CSV file beside a folder
//! of its rows' pages.

mod database;
mod html;

use std::collections::{BTreeMap, HashMap, HashSet};

use domain::{ImportedNote, Remark, limits, text};

use self::database::Database;
use super::{
    Result,
    builder::ImportBuilder,
    entry::{Entry, Kind},
    table,
    values::dates,
};

const ID_LENGTH: usize = 32;
/// After the id of a database's file that has every row and column, where the other has only those of a view.
const WHOLE: &str = "_all";
const INDEX: &str = "index.html";

/// Each with the name of its property.
type Values = Vec<(String, String)>;

struct Page {
    note: usize,
    /// Its properties, where they stand apart from its text.
    values: Values,
}

/// The id in the name of a page's file, or in its address.
pub fn page_id(path: &str) -> Option<&str> {
    let stem = [".md", ".html", ".csv"].iter().find_map(|ending| path.strip_suffix(ending)).unwrap_or(path);
    let stem = stem.strip_suffix(WHOLE).unwrap_or(stem);
    let (before, id) = stem.split_at_checked(stem.len().checked_sub(ID_LENGTH)?)?;
    (before.ends_with([' ', '-', '/']) && id.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(id)
}

pub fn without_id(name: &str) -> &str {
    page_id(name).and_then(|id| name.rfind(id)).map_or(name, |at| name[..at].trim_end())
}

/// "Name abcd-ef12", which is how newer exports name a folder when two would have the same name.
pub fn with_short_id(path: &str) -> Option<String> {
    page_id(path).map(|id| format!("{} {}-{}", without_id(path), &id[..4], &id[ID_LENGTH - 4..]))
}

pub fn without_ids(folder: &str) -> String {
    folder.split('/').map(without_id).collect::<Vec<_>>().join("/")
}

pub fn read(builder: &mut ImportBuilder) -> Result<()> {
    let is_notions = |entry: &Entry| page_id(&entry.path).is_some() && entry.stem().contains(' ');
    let mut entries: Vec<_> = builder.unread().into_iter().filter(|(_, entry)| is_notions(entry)).collect();
    entries.sort_by_key(|(_, entry)| !entry.stem().ends_with(WHOLE));
    let (mut by_id, mut by_folder) = (HashMap::new(), BTreeMap::<_, Vec<Page>>::new());
    let mut databases = BTreeMap::<&str, Database>::new();
    for &(index, entry) in &entries {
        let id = page_id(&entry.path).unwrap_or_default();
        match entry.kind {
            Kind::Csv if !databases.contains_key(id) => {
                let table = builder.read(index, |_, entry| table::parse_csv(entry, Some(true)))?;
                databases.extend(table.map(|table| (id, Database { entry, table })));
            }
            Kind::Markdown | Kind::Html if !by_id.contains_key(id) => {
                let Some(page) = builder.read(index, |builder, entry| read_page(builder, entry, id))? else { continue };
                by_id.insert(id, (entry, page.note));
                by_folder.entry(entry.folder()).or_default().push(page);
            }
            Kind::Csv | Kind::Markdown | Kind::Html => skip(builder, index)?,
            _ => {}
        }
    }
    // Some HTML exports have no CSV files.
    for (folder, pages) in by_folder.iter().filter(|(_, pages)| pages.iter().any(|page| !page.values.is_empty())) {
        let Some((id, (entry, _))) = page_id(folder).and_then(|id| by_id.get_key_value(id)) else { continue };
        databases.entry(id).or_insert_with(|| Database::of_pages(builder, entry, pages));
    }
    let mut taken = HashSet::new();
    for (id, database) in databases {
        let is_free = |name: &str| taken.insert((database.entry.folder(), text::name_key(name)));
        let name = text::numbered(without_id(database.entry.stem()), is_free);
        let pages = database.folders().iter().find_map(|folder| by_folder.remove(folder.as_str())).unwrap_or_default();
        database.add_to(builder, &name, by_id.get(id).map(|(_, note)| *note), pages)?;
    }
    for (folder, pages) in by_folder {
        pages.into_iter().for_each(|page| page.file_under(builder, &without_ids(folder)));
    }

    let index = builder.unread().into_iter().find(|(_, entry)| entry.path == INDEX && !entries.is_empty());
    match index {
        Some((index, _)) if entries.iter().any(|(_, entry)| entry.kind == Kind::Html) => {
            builder.read(index, read_index).map(drop)
        }
        Some((index, _)) => skip(builder, index),
        None => Ok(()),
    }
}

fn skip(builder: &mut ImportBuilder, index: usize) -> Result<()> {
    let remark = Remark::RedundantFile { path: builder.entries[index].path.clone() };
    builder.read(index, |_, _| Ok(())).map(|_| builder.remark(remark))
}

fn read_page(builder: &mut ImportBuilder, entry: &Entry, id: &str) -> Result<Page> {
    let html::Content { title, body, values, created, edited } = if entry.kind == Kind::Html {
        html::page(entry)?
    } else {
        entry.must_fit(limits::BODY_BYTES)?;
        let text = entry.text()?;
        let titled = text.strip_prefix("# ").map(|rest| rest.split_once('\n').unwrap_or((rest, "")));
        let (title, body) = titled.unwrap_or(("", &text));
        html::Content {
            title: title.trim().to_owned(),
            body: body.trim_start_matches('\n').to_owned(),
            ..Default::default()
        }
    };
    let title = if title.is_empty() { without_id(entry.stem()).to_owned() } else { title };
    let [created_at, edited] = [created, edited].map(|written| dates::instant(&written?, builder.zone));
    let note = ImportedNote::new(format!("notion:{id}"), title, body);
    let note =
        builder.add(ImportedNote { created_at, updated_at: edited.or(entry.modified.max(created_at)), ..note })?;
    builder.addresses.push((entry.path.clone(), note));
    // With its ids, which tell apart two pages of one title.
    builder.homes.insert(note, entry.folder().to_owned());
    Ok(Page { note, values })
}

/// The one page that shows how the others are nested.
fn read_index(builder: &mut ImportBuilder, entry: &Entry) -> Result<()> {
    let body = html::page(entry)?.body;
    let origin = builder.origin([INDEX, &body]);
    let note = builder.add(ImportedNote::new(origin, "Index".to_owned(), body))?;
    builder.addresses.push((entry.path.clone(), note));
    Ok(())
}

impl Page {
    /// For a page that is no row of any database in the export.
    fn file_under(self, builder: &mut ImportBuilder, folder: &str) {
        for (name, value) in self.values {
            let field = builder.fields.named(&name);
            builder.fields.put(field, self.note, value.into());
        }
        builder.file_under(self.note, folder);
    }
}
