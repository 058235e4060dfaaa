//! Finds a table's header, and what each of its columns is for.

use std::collections::HashSet;

use domain::{ColumnRole, ImportProblem, Tz, text};

use super::{Result, Rows, Table};
use crate::import::{
    builder::fitted,
    values::{dates, numbers},
};

/// Folded, and the likeliest first.
const NAMES: [(ColumnRole, &str); 4] = [
    (
        ColumnRole::Title,
        "title,titulo,titre,name,nome,nom,task,tarefa,tache,task name,card name,summary,resumo,resume,content,conteudo,contenu",
    ),
    (
        ColumnRole::Status,
        "status,statut,estado,etat,situacao,column,coluna,colonne,list,lista,liste,list name,section,secao,seccao",
    ),
    (ColumnRole::Tags, "tags,labels,etiquetas,rotulos,marcadores,etiquettes,libelles,mots-cles,tag,label"),
    (
        ColumnRole::Text,
        "body,corpo,corps,text,texto,texte,content,conteudo,contenu,description,descricao,card description",
    ),
];
/// The header is among the first rows.
const ROWS_SEARCHED: usize = 50;

pub fn is_known(name: &str) -> bool {
    NAMES.iter().any(|(_, names)| names.split(',').any(|known| name.len() < 30 && folded(name.trim()) == known))
}

fn folded(name: &str) -> String {
    text::fold(name).replace('_', " ")
}

impl Rows {
    /// Above the header there may be a title or a remark, which fills fewer cells than the table.
    pub(super) fn into_table(self, has_header: Option<bool>) -> Result<Table> {
        let mut rows = self.rows;
        let filled = |row: &Vec<String>| row.iter().filter(|cell| !cell.is_empty()).count();
        let widest = rows.iter().take(ROWS_SEARCHED).map(filled).max().ok_or(ImportProblem::EmptyFile)?;
        let last = rows.iter().position(|row| filled(row) == widest).unwrap_or_default();
        let has_names = |row: &Vec<String>| filled(row) >= widest.min(2) && row.iter().any(|cell| is_known(cell));
        let reach = if widest == 1 { rows.len().min(3) } else { last + 1 };
        let named = rows[..reach].iter().position(has_names);
        let at = named.or(rows.iter().position(|row| 2 * filled(row) > widest)).unwrap_or_default();
        let mut above: Vec<_> = rows.drain(..=at).collect();
        let mut header = above.pop().unwrap_or_default();
        let lacks_header = !has_header.unwrap_or_else(|| named.is_some() || !is_data(&header, &rows));
        if lacks_header {
            rows.splice(..0, above.drain(..).chain([std::mem::take(&mut header)]));
        }
        // Files that were joined repeat it, and a table that was copied from a chat ends in a fence.
        rows.retain(|row| *row != header && row.concat() != "```");
        if rows.is_empty() {
            return Err(ImportProblem::NothingToImport);
        }
        header.resize(rows.iter().map(Vec::len).fold(header.len(), usize::max), String::new());
        let mut taken = HashSet::new();
        for (name, number) in header.iter_mut().zip(1..) {
            let given = if name.is_empty() { format!("Column {number}") } else { fitted(name) };
            *name = text::numbered(&given, |name| taken.insert(text::name_key(name)));
        }
        Ok(Table {
            preamble: above.iter().map(|row| row.join(" ")).collect(),
            lacks_header: lacks_header && has_header.is_none(),
            is_header_guessed: !lacks_header
                && has_header.is_none()
                && (named.is_none() || header.len() > 1 && is_data(&header, &rows)),
            ..Table::new(header, rows)
        })
    }
}

/// Whether a first row in which no name is known is like the rows below it. A lone column's is.
fn is_data(first: &[String], rows: &[Vec<String>]) -> bool {
    // A year may name a column, and no other number does.
    let is_value = |cell: &String| {
        (cell.len() != 4 && numbers::is_amount(cell))
            || [false, true].iter().any(|day_first| dates::day(cell, *day_first, Tz::UTC).is_some())
            || cell.contains("://")
    };
    let comes_again = |(at, cell): (usize, &String)| {
        !cell.is_empty() && rows.iter().any(|row| row != first && row.get(at) == Some(cell))
    };
    first.iter().any(is_value)
        || first.iter().enumerate().any(comes_again)
        || rows.iter().all(|row| row.len() == 1) && first.len() == 1
}

/// What was not chosen goes by its name. Without a name for it, the title is the first column that has words.
pub fn roles(table: &Table, chosen: &[(String, ColumnRole)], is_database: bool) -> Vec<ColumnRole> {
    let choice = |name: &String| chosen.iter().rfind(|(other, _)| text::name_key(other) == text::name_key(name));
    let mut roles: Vec<_> = table.header.iter().map(|name| choice(name).map(|(_, role)| *role)).collect();
    if is_database {
        roles[0] = Some(ColumnRole::Title);
    }
    // Jira repeats "Labels" for each label, and the repeats are numbered by now.
    let unnumbered = |name: &str| match name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (")) {
        Some((name, number)) if number.parse::<u8>().is_ok() => folded(name),
        _ => folded(name),
    };
    // "Status (old)" counts only where no name fits as it is.
    let loosely = |name: &str| folded(name.split(" (").next().unwrap_or(name));
    for spelled in [&unnumbered as &dyn Fn(&str) -> String, &loosely] {
        let (header, before): (Vec<_>, _) = (table.header.iter().map(|name| spelled(name)).collect(), roles.clone());
        for (role, names) in NAMES.into_iter().filter(|(role, _)| !(is_database && *role == ColumnRole::Text)) {
            for (name, at) in names.split(',').flat_map(|name| (0..header.len()).map(move |at| (name, at))) {
                let taken = if role == ColumnRole::Tags { &before } else { &roles };
                if header[at] == name && !taken.contains(&Some(role)) {
                    roles[at].get_or_insert(role);
                }
            }
        }
    }
    if !roles.contains(&Some(ColumnRole::Title)) {
        let has_words =
            |at: &usize| table.rows.iter().filter_map(|row| row.get(*at)).any(|it| it.contains(char::is_alphabetic));
        let mut free = (0..roles.len()).filter(|at| roles[*at].is_none());
        free.clone().find(has_words).or(free.next()).inspect(|at| roles[*at] = Some(ColumnRole::Title));
    }
    roles.into_iter().map(|role| role.unwrap_or(ColumnRole::Property)).collect()
}
