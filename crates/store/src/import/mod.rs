//! Stores an imported board, whole or not at all.
//!
//! The notes go in first, while other writers carry on. Tags and properties are shared with those writers, so they
//! wait until the counter is taken.

use std::collections::{HashMap, HashSet};

use domain::{
    BoardRef, ColumnId, ImportReport, ImportedBoard, ImportedNote, Limited, NoteId, Property, PropertyKind,
    PropertyValue, Result, limits, name_means_finished, text,
};
use serde_json::{Value, json};
use sqlx::{PgConnection, query};

use crate::{
    Actor, Store, cards,
    change::{Change, Subject},
    columns::ColumnRow,
    links, order, properties, property_values, tags,
    texts::Text,
};

const NOTES_PER_STATEMENT: usize = 500;

struct Row<'a> {
    id: NoteId,
    note: &'a ImportedNote,
    column: Option<ColumnId>,
    position: Option<String>,
}

impl Store {
    pub async fn import_board(&self, actor: &Actor, board: &ImportedBoard) -> Result<ImportReport> {
        Limited::Columns.check(board.columns.len(), limits::COLUMNS_PER_BOARD)?;
        let names = distinct_names(board.columns.iter().map(|column| column.name.as_str()))?;
        let column_ids: Vec<_> = names.iter().map(|_| ColumnId::random()).collect();
        let positions: Vec<_> = order::sequence().take(names.len()).collect();
        let loose = |note| Row { id: NoteId::random(), note, column: None, position: None };
        let mut rows = vec![loose(&board.note)];
        for (column, id) in board.columns.iter().zip(&column_ids) {
            let cards = column.cards.iter().zip(order::sequence());
            rows.extend(cards.map(|(note, key)| Row { column: Some(*id), position: Some(key), ..loose(note) }));
        }
        let (owner, cards) = (rows[0].id, rows.len() - 1);
        rows.extend(board.off_board.iter().map(loose));
        Limited::Items.check(rows.len(), limits::IMPORT_NOTES)?;

        let _turn = self.writers.wait_for_turn(actor).await?;
        let mut transaction = self.pool.begin().await?;
        insert_notes(&mut transaction, actor, &rows[..1], true).await?;
        query!(
            "insert into columns (workspace_id, board_note_id, id, name, position, finished)
             select $1, $2, * from unnest($3::text[], $4::text[], $5::text[], $6::boolean[])",
            actor.workspace.as_str(),
            owner.as_str(),
            &column_ids as _,
            &names,
            &positions,
            &board.columns.iter().map(|column| name_means_finished(&column.name)).collect::<Vec<_>>(),
        )
        .execute(&mut *transaction)
        .await?;
        for batch in rows[1..].chunks(NOTES_PER_STATEMENT) {
            insert_notes(&mut transaction, actor, batch, false).await?;
        }
        for row in rows.iter().filter(|row| row.note.body.contains("[[")) {
            links::store(&mut transaction, row.id, &text::storable(&row.note.body)).await?;
        }

        let mut change = Change::take_counter(self, transaction, actor, "import").await?;
        let report = |owner| ImportReport {
            board: owner,
            title: text::one_line(&board.note.title),
            columns: names.len(),
            cards,
            off_board: board.off_board.len(),
            remarks: board.remarks.clone(),
        };
        if let Some(first) = change.first_result().await? {
            return Ok(report(first.value));
        }
        change.record(Subject::Note(owner), "has_board", json!(false), json!(true));
        for ((id, name), position) in column_ids.iter().zip(&names).zip(&positions) {
            let column = ColumnRow::new(BoardRef::Note(owner), name.clone(), position.clone());
            change.record_row(Subject::Column(*id), None, Some(&column));
        }
        for row in &rows {
            change.record(Subject::Note(row.id), "version", Value::Null, json!(1));
            change.record(
                Subject::Note(row.id),
                "place",
                Value::Null,
                cards::place_value(row.column, row.position.as_deref()),
            );
        }
        insert_tags(&mut change, &rows).await?;
        insert_properties(&mut change, &rows).await?;
        change.commit(owner).await?;
        Ok(report(owner))
    }
}

/// Other apps allow two lists of one name. The second becomes "Name (2)".
fn distinct_names<'a>(names: impl Iterator<Item = &'a str>) -> Result<Vec<String>> {
    let mut taken = HashSet::new();
    names.map(|name| Ok(numbered(&text::checked_name(name)?, |name| taken.insert(text::name_key(name))))).collect()
}

/// The first of "Name", "Name (2)", "Name (3)" and so on that `fits`.
fn numbered(name: &str, mut fits: impl FnMut(&str) -> bool) -> String {
    (1..)
        .map(|number| if number == 1 { name.to_owned() } else { format!("{name} ({number})") })
        .find(|name| fits(name))
        .expect("the names never run out")
}

async fn insert_notes(db: &mut PgConnection, actor: &Actor, rows: &[Row<'_>], has_board: bool) -> Result<()> {
    let records = rows.iter().map(|row| {
        let text = Text::checked(&row.note.title, &row.note.body)?;
        Ok(json!({
            "id": row.id, "title": text.title, "body": text.body, "title_key": text.title_key, "excerpt": text.excerpt,
            "folded_text": text.folded, "folded_title": text.folded_title,
            "checked_items": text.checklist.done, "check_items": text.checklist.total, "column_id": row.column, "position": row.position,
            "origin": row.note.origin.as_deref().map(text::storable),
            "created_at": row.note.created_at, "updated_at": row.note.updated_at,
        }))
    });
    query!(
        "with new as (
             insert into notes (id, workspace_id, title, body, title_key, excerpt, folded_text, has_board, column_id,
                                position, origin, folded_title, checked_items, check_items, moved_at, created_at, updated_at)
             select id, $1, title, body, title_key, excerpt, folded_text, $2, column_id, position, origin,
                    folded_title, checked_items, check_items,
                    case when column_id is not null then coalesce(updated_at, now()) end,
                    least(created_at, updated_at, now()), coalesce(updated_at, created_at, now())
             from jsonb_populate_recordset(null::notes, $3)
             returning id, title, body
         )
         insert into note_versions (note_id, first_version, version, title, body, user_id, surface)
         select id, 1, 1, title, body, $4, $5 from new",
        actor.workspace.as_str(),
        has_board,
        records.collect::<Result<Value>>()?,
        actor.user.as_str(),
        actor.surface.label(),
    )
    .execute(db)
    .await?;
    Ok(())
}

async fn insert_tags(change: &mut Change<'_>, rows: &[Row<'_>]) -> Result<()> {
    let wanted: Vec<_> = rows.iter().flat_map(|row| &row.note.tags).cloned().collect();
    let ids = tags::ensure(change, &wanted).await?;
    let (mut notes, mut tags) = (Vec::new(), Vec::new());
    for row in rows {
        Limited::Tags.check(row.note.tags.len(), limits::TAGS_PER_NOTE)?;
        for tag in row.note.tags.iter().filter_map(|tag| ids.get(&text::name_key(&tag.name))) {
            change.record(Subject::Note(row.id), "tag", Value::Null, json!(tag));
            notes.push(row.id);
            tags.push(*tag);
        }
    }
    query!(
        "insert into note_tags select * from unnest($1::text[], $2::text[]) on conflict do nothing",
        &notes as _,
        &tags as _
    )
    .execute(change.db())
    .await?;
    Ok(())
}

async fn insert_properties(change: &mut Change<'_>, rows: &[Row<'_>]) -> Result<()> {
    let mut defined: HashMap<&str, Property> = HashMap::new();
    let mut values = Vec::new();
    for row in rows {
        for named in &row.note.properties {
            if !defined.contains_key(named.name.as_str()) {
                defined.insert(&named.name, property_for(change, &named.name, &named.value).await?);
            }
            let property = &defined[named.name.as_str()];
            if let Some(value) = property_values::checked_value(property, named.value.clone())? {
                change.record(Subject::Note(row.id), &property_values::field(property.id), Value::Null, json!(value));
                values.push((row.id, property.id, value));
            }
        }
    }
    property_values::insert_values(change, &values).await
}

/// The workspace's property of that name. If that has another type, the import gets "Name (2)".
async fn property_for(change: &mut Change<'_>, name: &str, value: &PropertyValue) -> Result<Property> {
    let kind = match value {
        PropertyValue::Text(_) => PropertyKind::Text,
        PropertyValue::Number(_) => PropertyKind::Number,
        PropertyValue::Date(_) => PropertyKind::Date,
        PropertyValue::Checked(_) => PropertyKind::Checkbox,
        PropertyValue::Choices(_) => PropertyKind::MultiSelect,
        PropertyValue::People(_) => PropertyKind::Person,
    };
    let actor = change.actor;
    let existing = properties::all(change.db(), actor).await?;
    let named = |name: &str| existing.iter().find(|property| text::name_key(&property.name) == text::name_key(name));
    let name = numbered(name, |name| named(name).is_none_or(|property| property.kind == kind));
    match named(&name) {
        Some(property) => Ok(property.clone()),
        None => properties::create(change, &name, kind, &[]).await,
    }
}
