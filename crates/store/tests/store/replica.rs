//! A browser's replica must end up where the server does: by applying an edit itself, and by taking in patches.

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
use domain::{
    Clock, ColumnEdit, ColumnId, ColumnPlace, CommentId, Creation, Edit, Error, Hidden, NoteId, Property, PropertyEdit,
    PropertyId, PropertyKind, PropertyValue, RequestKey, Role, Slot, TextSave, Tz, View, ViewFilters, limits,
    replica::{Found, NoteRow, Query, Reader, Replica, Workspace},
};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use sidelong_store::{Actor, NewNote, testing::Fixture};
use sqlx::PgPool;

use crate::MAIN;

const WORDS: [&str; 6] = ["red", "Green", "blue", "plum", "Sand", "teal"];

async fn fetch(it: &Fixture, query: &Query) -> Found {
    let Query::Board(board, filters) = query else { unreachable!() };
    let clock = Clock { now: Utc::now(), zone: Tz::UTC };
    let answer = it.store.answer_board(&it.actor, clock, *board, filters, limits::CARDS_SHOWN).await.unwrap();
    Found { rows: it.store.note_rows(&it.actor, &answer.ids).await.unwrap(), answer }
}

/// All that the server has now.
async fn whole(it: &Fixture) -> Replica {
    let (change, catalog) =
        (it.store.latest_change(&it.actor).await.unwrap(), it.store.catalog(&it.actor).await.unwrap());
    let ids: Vec<NoteId> = sqlx::query_scalar("select id from notes").fetch_all(&it.pool).await.unwrap();
    let mut replica = Replica::new(change, catalog);
    it.store.note_rows(&it.actor, &ids).await.unwrap().into_iter().for_each(|row| replica.take_row(row, change));
    replica
}

fn reader(actor: &Actor) -> Reader {
    Reader { user: actor.user, fold: domain::text::fold, number: |text| text.parse().ok() }
}

fn sorted(workspace: &Workspace) -> Vec<NoteRow> {
    let mut rows: Vec<_> =
        workspace.notes.values().map(|row| NoteRow { read_at: 0, changed_at: 0, ..NoteRow::clone(row) }).collect();
    rows.sort_by_key(|row| row.id);
    rows
}

/// What a person sees, less what only the server can know: the times, the excerpts, and what is hidden along with something.
fn on_screen(workspace: &Workspace, actor: &Actor) -> String {
    let notes = sorted(workspace).into_iter().map(|row| {
        let note = workspace.summary(&row);
        let place = note.card.filter(|_| !row.trashed).map(|card| card.column);
        format!(
            "{:?}",
            (
                row.id,
                note.title,
                note.tags,
                note.properties,
                place,
                note.has_board,
                note.pinned,
                note.trashed,
                note.archived,
                row.parent
            )
        )
    });
    let mut boards: Vec<_> = workspace.catalog.boards.iter().map(|board| board.link.id).collect();
    boards.sort_by_key(|board| board.note());
    let boards = boards
        .into_iter()
        .flat_map(|id| workspace.board(id, &ViewFilters::default(), None, reader(actor)).unwrap().columns);
    let columns = boards.map(|it| {
        format!(
            "{:?}",
            (
                it.id,
                it.name,
                it.finished,
                it.wip_limit,
                it.total,
                it.archived,
                Vec::from_iter(it.cards.iter().map(|card| card.id))
            )
        )
    });
    let catalog = format!("{:?}", (&workspace.catalog.tags, &workspace.catalog.properties));
    notes.chain(columns).chain([catalog]).collect::<Vec<_>>().join("\n")
}

/// Any edit that `apply` shows whole. The server may still refuse it.
fn shown_edit(random: &mut StdRng, workspace: &Workspace, actor: &Actor) -> Option<Edit> {
    let (rows, catalog) = (sorted(workspace), &workspace.catalog);
    let (row, other) = (rows.choose(random)?, rows.choose(random)?);
    let (board, word) = (catalog.boards.choose(random)?, WORDS.choose(random)?.to_string());
    let (column, flag) = (board.columns.choose(random)?.id, random.random_bool(0.5));
    let slot =
        Slot { column: other.column().filter(|_| flag).unwrap_or(column), before: Some(other.id).filter(|_| flag) };
    let (tag, property) =
        (catalog.tags.choose(random).map(|(tag, _)| tag.name.clone()), catalog.properties.choose(random));
    let (kind, option) =
        (*PropertyKind::ALL[1..].choose(random)?, property.and_then(|it| it.options.choose(random)).cloned());
    let ids = if flag && other.id != row.id { vec![row.id, other.id] } else { vec![row.id] };
    let is_named = |id| rows.iter().any(|row| row.references().any(|other| other == id));
    let is_alone_in_trash = |row: &&NoteRow| row.trashed && !row.has_board && row.parent.is_none() && !is_named(row.id);
    let action = random.random_range(0..35);
    let mut unit = || random.random();
    Some(match action {
        0..3 => Edit::Create(Creation {
            tags: vec![word.clone()],
            slot: Some(slot).filter(|_| action > 0),
            ..Creation::titled(NoteId::from_random(unit), format!(" {word}  note"))
        }),
        3..6 => Edit::Move(
            ids,
            Some(Slot { before: slot.before.filter(|_| action == 3), ..slot }).filter(|_| action < 5 || flag),
        ),
        6 => Edit::SaveText(TextSave {
            note: Some(row.id).filter(|_| !row.has_board)?,
            version: row.version,
            title: word,
            body: String::new(),
            overrides: flag,
            begins_step: false,
            epoch: String::new(),
            update: String::new(),
            renames: false,
        }),
        7 => Edit::AddTags(ids, vec![word.to_uppercase()]),
        8 => Edit::RemoveTag(ids, tag?),
        9 => Edit::Pin(ids, flag),
        10 | 11 => Edit::SetValue(
            row.id,
            property?.id,
            option.map(PropertyValue::Text).or(flag.then_some(PropertyValue::Number(2.5))),
        ),
        12 => Edit::SetChoice {
            note: row.id,
            property: property?.id,
            choice: option.unwrap_or(if property?.kind == PropertyKind::Relation {
                other.id.to_string()
            } else {
                actor.user.to_string()
            }),
            chosen: flag,
        },
        13 => Edit::Assign {
            notes: ids,
            user: actor.user,
            assigned: flag,
            property: property.filter(|it| it.kind == PropertyKind::Person)?.name.clone(),
        },
        14 => Edit::Trash(ids),
        15 => Edit::Restore(vec![rows.iter().find(is_alone_in_trash)?.id]),
        16 => Edit::Delete(rows.iter().find(is_alone_in_trash)?.id),
        17 => Edit::AddBoard(
            row.id,
            ["One", "Two"].map(|name| (ColumnId::from_random(&mut unit), name.to_owned())).into(),
        ),
        18 => Edit::DeleteBoard(board.link.id.note().filter(|_| flag)?),
        19 => Edit::CreateColumn(ColumnId::from_random(unit), board.link.id, word),
        20 => Edit::UpdateColumn(
            column,
            ColumnEdit {
                name: Some(word),
                finished: Some(flag),
                wip_limit: Some(3),
                place: Some(ColumnPlace::Before(board.columns[0].id)),
            },
        ),
        21 => Edit::DeleteColumn { id: column, move_to: Some(board.columns[0].id) },
        22 => Edit::UpdateTag { tag: tag?, name: Some(format!("{word}s")), color: flag.then(|| "pink".into()) },
        23 => Edit::DeleteTag {
            tag: tag?,
            merge_into: catalog.tags.first().filter(|_| flag).map(|(tag, _)| tag.name.clone()),
        },
        24 => Edit::AddProperty(Property::new(
            PropertyId::from_random(unit),
            word,
            kind,
            WORDS[..if kind.has_options() { 3 } else { 0 }].iter().map(ToString::to_string).collect(),
        )),
        25 if flag => Edit::UpdateProperty(
            property?.id,
            PropertyEdit { rename_options: vec![(option?, format!("{word} too"))], ..PropertyEdit::default() },
        ),
        25 => Edit::UpdateProperty(
            property?.id,
            PropertyEdit { name: Some(word), remove_options: option.into_iter().collect(), ..PropertyEdit::default() },
        ),
        26 | 27 => Edit::Archive(ids, action == 26),
        28 => Edit::ArchiveColumn(Some(column).filter(|_| flag)?),
        29 => Edit::SetField(
            ids,
            Property::new(PropertyId::from_random(unit), format!("{word} number"), PropertyKind::Number, Vec::new()),
            flag.then_some(PropertyValue::Number(1.5)),
        ),
        30 | 31 => Edit::Nest(vec![row.id], Some(other.id).filter(|_| flag || action == 30)),
        32 => Edit::Batch(vec![
            Edit::Rename(Some(row.id).filter(|_| !row.has_board)?, word.clone()),
            Edit::AddTags(ids, vec![word]),
            Edit::Move(vec![other.id], Some(Slot { column, before: None })),
        ]),
        33 => Edit::UpdateProperty(
            property?.id,
            PropertyEdit {
                order: vec![option.clone()?],
                colors: vec![(option?, "lime".into())],
                ..PropertyEdit::default()
            },
        ),
        _ => Edit::DeleteProperty(property.filter(|_| flag)?.id),
    })
}

/// An edit whose result only the server can work out.
fn server_edit(random: &mut StdRng, replica: &Replica) -> Option<Edit> {
    let (rows, flag) = (sorted(&replica.workspace), random.random_bool(0.5));
    let row = rows.choose(random)?;
    Some(match random.random_range(0..10) {
        0..3 => Edit::Undo(vec![replica.change - random.random_range(0..3)]),
        3 => Edit::Hide(vec![rows.iter().find(|row| row.has_board).unwrap_or(row).id], flag),
        4 => Edit::HideTag(replica.workspace.catalog.tags.choose(random)?.0.name.clone(), flag),
        5 => Edit::Duplicate(row.id, "Copy".into()),
        6 => Edit::Restore(vec![rows.iter().find(|row| row.trashed)?.id]),
        7 => Edit::SaveText(TextSave {
            note: row.id,
            version: row.version,
            title: WORDS.choose(random)?.to_string(),
            body: "See [[plum]] and [[red]]".into(),
            overrides: true,
            begins_step: false,
            epoch: String::new(),
            update: String::new(),
            renames: false,
        }),
        8 => Edit::ConvertProperty(domain::Conversion {
            property: replica.workspace.catalog.properties.choose(random)?.id,
            kind: *PropertyKind::ALL.choose(random)?,
            merge_into: None,
            numerals: domain::Numerals::Point,
        }),
        _ => Edit::EmptyTrash,
    })
}

#[sqlx::test(migrations = false)]
async fn an_edit_shows_as_the_server_makes_it_and_patches_keep_a_replica_equal(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (mut random, mut accepted) = (StdRng::seed_from_u64(18), 0);
    let (mut server, mut follower) = (whole(&it).await, whole(&it).await);
    for step in 0..900 {
        let is_shown = random.random_bool(0.8);
        let edit = if is_shown {
            shown_edit(&mut random, &server.workspace, &it.actor)
        } else {
            server_edit(&mut random, &server)
        };
        let Some(edit) = edit else { continue };
        if it.store.apply_edit(&it.actor, edit.clone()).await.is_err() {
            continue;
        }
        let mut guess = std::mem::replace(&mut server, whole(&it).await).workspace;
        accepted += 1;
        if is_shown {
            // The second time, it is as if the patch had come before the answer.
            for _ in 0..2 {
                guess.apply(&edit, it.actor.user, DateTime::UNIX_EPOCH);
                let [guessed, real] = [&guess, &server.workspace].map(|workspace| on_screen(workspace, &it.actor));
                assert_eq!(guessed.lines().zip(real.lines()).find(|(a, b)| a != b), None, "step {step}: {edit:?}");
                assert_eq!(guessed, real, "step {step}: {edit:?}");
            }
        }
        if random.random_bool(0.6) {
            let since = follower.change - random.random_range(0..2);
            assert!(follower.take_patch(it.store.patch(&it.actor, since).await.unwrap()));
            assert_eq!(sorted(&follower.workspace), sorted(&server.workspace), "step {step}: {edit:?}");
            assert_eq!(follower.workspace.catalog, server.workspace.catalog, "step {step}: {edit:?}");
        }
    }
    assert!(accepted > 400, "only {accepted} edits were accepted");
}

#[sqlx::test(migrations = false)]
async fn a_filtered_board_is_asked_for_again_only_when_that_may_change_it(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (mut random, mut replica, mut asked) = (StdRng::seed_from_u64(5), whole(&it).await, 0);
    let views = [
        "tag=red",
        "not_tag=blue&finished=false",
        "assignee=me",
        "q=plum",
        "moved=today",
        "column=Done&column=teal",
        "archived=true",
    ];
    let queries = views.map(|view| Query::Board(MAIN, View::from_query(view).filters));
    for step in 0..150 {
        let Some(edit) = shown_edit(&mut random, &replica.workspace, &it.actor) else { continue };
        _ = it.store.apply_edit(&it.actor, edit.clone()).await;
        replica.take_patch(it.store.patch(&it.actor, replica.change).await.unwrap());
        for query in &queries {
            let found = fetch(&it, query).await;
            if replica.is_due(query) {
                asked += 1;
                replica.take_answer(query, found.clone());
            }
            let board =
                replica.workspace.board(MAIN, query.filters(), replica.answer(query), reader(&it.actor)).unwrap();
            assert_eq!(
                BTreeSet::from_iter(board.cards().map(|card| card.id)),
                BTreeSet::from_iter(found.answer.ids),
                "step {step}: {query:?} after {edit:?}"
            );
        }
    }
    assert!(asked < 150 * queries.len() / 2, "{asked} queries were sent");
}

#[sqlx::test(migrations = false)]
async fn renumbering_and_hiding_mark_rows_that_the_log_does_not_name(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (project, board) = it.project("Project").await;
    let column = it.column(board, "To Do").await;
    let (_, mut last) =
        (it.create(NewNote::card("First", column)).await, it.create(NewNote::card("Last", column)).await);
    let mut replica = whole(&it).await;
    for number in 0..340 {
        last = it
            .create(NewNote {
                title: number.to_string(),
                slot: Some(Slot { column, before: Some(last) }),
                ..NewNote::default()
            })
            .await;
        replica.take_patch(it.store.patch(&it.actor, replica.change).await.unwrap());
    }
    let renumbered: bool = sqlx::query_scalar("select exists (select from changes where marked is not null)")
        .fetch_one(&it.pool)
        .await
        .unwrap();
    assert!(renumbered);
    for hidden in [true, false] {
        it.store.hide_notes(&it.actor, &[project], hidden).await.unwrap();
        replica.take_patch(it.store.patch(&it.actor, replica.change).await.unwrap());
        assert_eq!(replica.workspace.notes[&last].hidden, hidden.then_some(Hidden::Along));
        assert_eq!(sorted(&replica.workspace), sorted(&whole(&it).await.workspace));
    }
}

#[sqlx::test(migrations = false)]
async fn an_answer_that_comes_late_does_not_take_back_a_patch(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (mut replica, query) = (whole(&it).await, Query::whole_board(MAIN));
    replica.workspace.notes.clear();
    let late = fetch(&it, &query).await;
    let (moved, deleted) = (it.id("Fix login bug").await, it.id("Review PR 42").await);
    it.store.move_cards(&it.actor, &[moved], None).await.unwrap();
    it.store.trash_notes(&it.actor, &[deleted]).await.unwrap();
    it.store.delete_notes(&it.actor, &[deleted]).await.unwrap();
    replica.take_patch(it.store.patch(&it.actor, replica.change).await.unwrap());
    assert!(replica.take_answer(&query, late));
    assert_eq!(sorted(&replica.workspace), sorted(&whole(&it).await.workspace));
}

#[sqlx::test(migrations = false)]
async fn a_large_change_resets_and_only_members_get_patches(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (since, colleague) =
        (it.store.latest_change(&it.actor).await.unwrap(), it.colleague("night", Role::Editor).await);
    for _ in 0..limits::PATCH_NOTES / limits::SELECTION {
        it.store.create_notes(&it.actor, vec![NewNote::default(); limits::SELECTION]).await.unwrap();
    }
    let patch = it.store.patch(&colleague, since).await.unwrap();
    assert_eq!((patch.reset, patch.notes.len()), (false, limits::PATCH_NOTES));
    it.note("One more", "", &[]).await;
    let patch = it.store.patch(&colleague, since).await.unwrap();
    assert_eq!((patch.reset, patch.notes.len(), patch.catalog.is_some()), (true, 0, true));
    it.store.remove_member(&it.actor, colleague.user).await.unwrap();
    assert_eq!(it.store.patch(&colleague, since).await.err(), Some(Error::NotFound));
}

#[sqlx::test(migrations = false)]
async fn an_id_from_a_browser_takes_nothing_over_and_a_repeat_makes_nothing_twice(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (stranger, note, comment) = (it.stranger().await, it.id("Fix login bug").await, CommentId::random());
    let id = it.store.create_property(&it.actor, "Size", PropertyKind::Text, &[]).await.unwrap().value;
    let theirs = Edit::AddProperty(Property::new(id, "Mine", PropertyKind::Text, Vec::new()));
    assert_eq!(it.store.apply_edit(&stranger, theirs).await, Err(Error::Conflict));
    let (keyed, edit) = (it.actor.with_key(RequestKey::random()), Edit::AddComment(note, comment, "Once".into()));
    assert_eq!(
        it.store.apply_edit(&keyed, edit.clone()).await.unwrap(),
        it.store.apply_edit(&keyed, edit.clone()).await.unwrap()
    );
    assert_eq!(it.store.apply_edit(&it.actor, edit).await, Err(Error::Conflict));
    assert_eq!(it.store.comments(&it.actor, note).await.unwrap().len(), 1);
}
