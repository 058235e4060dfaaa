//! Decides what of an import is new, and where its boards go.

use domain::position;
use std::collections::{BTreeSet, HashMap, HashSet};

use domain::{
    BoardRef, ColumnId, ImportChoices, ImportProblem, ImportReport, Imported, ImportedBoard, ImportedColumn,
    ImportedNote, Limited, NoteId, Problem, Remark, Result, TagId, limits, name_means_finished, text,
};
use sqlx::{PgConnection, query, query_scalar};

use super::{
    fate::{Fate, owners},
    namesakes::{self, Earlier},
    people::People,
};
use crate::{
    change::{Actor, ColumnRow},
    read::all_members,
};

pub struct Plan<'a> {
    pub actor: &'a Actor,
    pub imported: &'a Imported,
    /// What happens to each note.
    pub fates: Vec<Fate>,
    /// For each tag: the id that it has here, or will get.
    pub tags: Vec<TagId>,
    pub boards: Vec<PlannedBoard<'a>>,
    pub people: People,
    pub may_be_workspace_board: bool,
    /// The notes that the file has on a board.
    cards: HashSet<usize>,
    namesakes: Vec<Remark>,
}

pub struct PlannedBoard<'a> {
    pub source: &'a ImportedBoard,
    pub target: BoardRef,
    /// The board is created along with its note. Otherwise its cards join a board that exists.
    pub is_new: bool,
    pub columns: Vec<PlannedColumn>,
}

pub struct PlannedColumn {
    pub id: ColumnId,
    pub row: ColumnRow,
    /// The indexes of the cards that are new.
    pub cards: Vec<usize>,
}

impl<'a> Plan<'a> {
    pub async fn new(
        db: &mut PgConnection,
        actor: &'a Actor,
        imported: &'a Imported,
        choices: &ImportChoices,
    ) -> Result<Self> {
        check_nesting(&imported.boards)?;
        check_tree(imported)?;
        let (workspace, user) = (actor.workspace.as_str(), actor.user.as_str());
        let present = query!(
            r#"select n.id as "id!: NoteId", origin, coalesce(c.board_note_id, n.parent_id) as "holder: NoteId"
               from visible_notes($1, $2, false) n left join columns c on c.id = n.column_id where trashed_at is null"#,
            workspace,
            user
        );
        let (mut known, mut earlier) = (HashMap::new(), Vec::new());
        for row in present.fetch_all(&mut *db).await? {
            known.extend(row.origin.iter().cloned().chain([ImportedNote::own_origin(row.id)]).map(|it| (it, row.id)));
            earlier.extend(row.origin.map(|origin| Earlier { id: row.id, origin, holder: row.holder }));
        }
        let people = People::new(imported, choices, &all_members(&mut *db, actor).await?, actor.user)?;
        let is_empty = query_scalar!(
            r#"select not exists (
                   select from columns c join notes n on n.column_id = c.id
                   where c.workspace_id = $1 and board_note_id is null and trashed_at is null
               ) as "empty!""#,
            workspace,
        );
        let is_empty = is_empty.fetch_one(&mut *db).await?;
        let tags = query!(r#"select name_key, id as "id: TagId" from tags where workspace_id = $1"#, workspace);
        let mut by_key: HashMap<_, _> =
            tags.fetch_all(db).await?.into_iter().map(|tag| (tag.name_key, tag.id)).collect();
        let id_for = |tag: &domain::Tag| *by_key.entry(text::name_key(&tag.name)).or_insert_with(TagId::random);
        let tags = imported.tags.iter().map(id_for).collect();

        let mut fates: Vec<_> = imported
            .notes
            .iter()
            .map(|note| known.get(&note.origin).map_or(Fate::New, |id| Fate::Known(*id)))
            .collect();
        let namesakes = namesakes::tell_apart(imported, &earlier, &mut fates);
        let is_whole = |board: &ImportedBoard| !board.columns.is_empty() && fates[board.owner] == Fate::New;
        let may_be_workspace_board =
            is_empty && matches!(&imported.boards[..], [only] if is_whole(only) && !only.was_workspace_board);
        let cards = owners(&imported.boards).map(|(card, _)| card).collect();
        let mut plan =
            Self { actor, imported, fates, tags, boards: Vec::new(), people, may_be_workspace_board, cards, namesakes };
        plan.drop_empty_folders();
        for board in &imported.boards {
            plan.add(
                board,
                is_empty && (board.was_workspace_board || (choices.as_workspace_board && may_be_workspace_board)),
            )?;
        }
        plan.drop_empty_folders();
        let is_placed = plan.boards.iter().any(|board| board.target == BoardRef::Workspace);
        if choices.as_workspace_board && !is_placed && plan.new_notes().next().is_some() {
            return Err(ImportProblem::CannotBeWorkspaceBoard.into());
        }
        Ok(plan)
    }

    fn add(&mut self, source: &'a ImportedBoard, as_workspace_board: bool) -> Result<()> {
        Limited::Columns.check(source.columns.len(), limits::COLUMNS_PER_BOARD)?;
        let (owner, cards) =
            (&self.imported.notes[source.owner], || source.columns.iter().flat_map(|column| &column.cards));
        let has_new_cards = cards().any(|card| self.fates[*card] == Fate::New);
        let is_repeat = !has_new_cards && cards().next().is_some();
        let brings_nothing = self.new_notes().all(|(index, _)| index == source.owner) && self.fates.len() > 1;
        let is_blank =
            owner.body.trim().is_empty() && owner.tags.is_empty() && owner.values.is_empty() && owner.files.is_empty();
        let target = match self.fates[source.owner] {
            Fate::Known(id) => has_new_cards.then_some(BoardRef::Note(id)),
            _ if is_repeat || (source.was_workspace_board && brings_nothing) => None,
            _ if as_workspace_board && !source.columns.is_empty() => Some(BoardRef::Workspace),
            _ if source.was_workspace_board && !has_new_cards => None,
            _ => Some(BoardRef::Note(owner.id)),
        };
        let is_new = target == Some(BoardRef::Note(owner.id));
        if !is_new && is_blank && self.fates[source.owner] == Fate::New {
            self.fates[source.owner] = Fate::Dropped;
        }
        let Some(target) = target else { return Ok(()) };
        let mut taken = HashSet::new();
        let columns = source.columns.iter().zip(position::sequence()).map(|(column, position)| {
            Ok(PlannedColumn {
                id: ColumnId::random(),
                row: row_of(column, target, position, &mut taken)?,
                cards: column.cards.iter().copied().filter(|card| self.fates[*card] == Fate::New).collect(),
            })
        });
        let columns = columns.collect::<Result<_>>()?;
        self.boards.push(PlannedBoard { source, target, is_new, columns });
        Ok(())
    }

    fn drop_empty_folders(&mut self) {
        let (notes, mut needed) = (&self.imported.notes, HashSet::new());
        for (index, _) in self.new_notes().filter(|(index, note)| !note.is_folder && !self.cards.contains(index)) {
            let mut above = std::iter::successors(notes[index].parent, |note| notes[*note].parent);
            above.all(|folder| needed.insert(folder));
        }
        for (index, fate) in self.fates.iter_mut().enumerate() {
            if notes[index].is_folder && *fate == Fate::New && !needed.contains(&index) {
                *fate = Fate::Dropped;
            }
        }
    }

    pub fn parent_of(&self, note: usize) -> Option<NoteId> {
        self.id_of(self.imported.notes[note].parent.filter(|_| !self.cards.contains(&note))?)
    }

    pub fn new_notes(&self) -> impl Iterator<Item = (usize, &'a ImportedNote)> {
        self.imported.notes.iter().enumerate().filter(|(index, _)| self.fates[*index] == Fate::New)
    }

    pub fn new_files(&self) -> BTreeSet<usize> {
        self.new_notes().flat_map(|(_, note)| note.files.iter().copied()).collect()
    }

    pub fn id_of(&self, note: usize) -> Option<NoteId> {
        match self.fates[note] {
            Fate::New => Some(self.imported.notes[note].id),
            Fate::Known(id) => Some(id),
            Fate::Dropped => None,
        }
    }

    pub fn report(&self) -> ImportReport {
        let folders = self.new_notes().filter(|(_, note)| note.is_folder).count();
        let (notes, columns) =
            (self.new_notes().count() - folders, || self.boards.iter().flat_map(|board| &board.columns));
        let cards: HashSet<_> = columns().flat_map(|column| &column.cards).collect();
        let owners = self.boards.iter().filter(|board| board.is_new && !cards.contains(&board.source.owner)).count();
        let archived = cards.iter().filter(|card| self.imported.notes[***card].archived).count();
        let only = if let [only] = &self.imported.boards[..] { Some(only) } else { None };
        let board = self
            .boards
            .first()
            .map(|board| board.target)
            .or(only.and_then(|it| self.id_of(it.owner)).map(BoardRef::Note));
        let board = board.filter(|board| only.is_some() || *board == BoardRef::Workspace);
        let is_named_by_board = |board: &&ImportedBoard| board.owner == 0 || !self.imported.mapping.is_empty();
        let title =
            only.filter(is_named_by_board).map_or(&self.imported.name, |board| &self.imported.notes[board.owner].title);
        let joined = self.boards.iter().filter(|board| !board.is_new && board.target != BoardRef::Workspace);
        let joined = joined.map(|board| Remark::JoinedBoard {
            title: text::shorten(&self.imported.notes[board.source.owner].title, 80),
        });
        ImportReport {
            board: board.and_then(BoardRef::note),
            title: text::shorten(&text::one_line(title), limits::NAME),
            path: board.map_or_else(|| "/notes".to_owned(), BoardRef::path),
            notes,
            boards: self.boards.len(),
            columns: columns().count(),
            cards: cards.len() - archived,
            archived,
            folders,
            off_board: notes - cards.len() - owners,
            files: self.new_files().len(),
            known: (self.fates.iter().zip(&self.imported.notes))
                .filter(|(fate, note)| matches!(fate, Fate::Known(_)) && !note.is_folder)
                .count(),
            remarks: joined
                .chain(self.imported.remarks.iter().cloned())
                .chain(self.people.remarks(self.imported).into_iter().chain(self.namesakes.clone()))
                .collect(),
            change: None,
        }
    }
}

/// Other apps allow two lists of one name. The second becomes "Name (2)".
fn row_of(
    column: &ImportedColumn,
    board: BoardRef,
    position: String,
    taken: &mut HashSet<String>,
) -> Result<ColumnRow> {
    let name = text::checked_name(if column.name.trim().is_empty() { "Untitled" } else { &column.name })?;
    Ok(ColumnRow {
        finished: column.finished.unwrap_or_else(|| name_means_finished(&name)),
        finished_by_hand: column.finished.is_some(),
        wip_limit: column
            .wip_limit
            .filter(|limit| (1..=limits::WIP_LIMIT as u32).contains(limit))
            .map(|limit| limit as i32),
        ..ColumnRow::new(board, text::numbered(&name, |name| taken.insert(text::name_key(name))), position)
    })
}

fn check_nesting(boards: &[ImportedBoard]) -> Result<()> {
    let owners: HashMap<_, _> = owners(boards.iter().filter(|board| !board.was_workspace_board)).collect();
    for board in boards {
        let outwards =
            || std::iter::successors(owners.get(&board.owner), |note| owners.get(note)).take(limits::BOARD_DEPTH);
        if outwards().any(|outer| *outer == board.owner) {
            return Err(Problem::BoardCycle.into());
        }
        Limited::Depth.check(outwards().count() + 1, limits::BOARD_DEPTH)?;
    }
    Ok(())
}

fn check_tree(Imported { notes, boards, .. }: &Imported) -> Result<()> {
    let owners: HashMap<_, _> = owners(boards).collect();
    let outer = |note: &usize| owners.get(note).copied().or(notes[*note].parent);
    for note in 0..notes.len() {
        let outwards = || std::iter::successors(outer(&note), outer).take(limits::TREE_DEPTH);
        if outwards().any(|outer| outer == note) {
            return Err(Problem::TreeCycle.into());
        }
        Limited::TreeDepth.check(outwards().count() + 1, limits::TREE_DEPTH)?;
    }
    Ok(())
}
