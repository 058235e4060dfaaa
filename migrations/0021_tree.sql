-- A card's place is its board, so it has no other parent. An import defers the check, since it stores notes in batches.
alter table notes
    add column parent_id text collate "C" references notes on delete set null deferrable,
    add constraint card_has_no_parent check (parent_id is null or column_id is null);
create index on notes (parent_id) where parent_id is not null;
create index top_of_the_tree on notes (workspace_id) where parent_id is null and column_id is null and trashed_at is null;

-- A person's own, so they are not in the change log.
create table favourites (
    user_id text collate "C" not null references users on delete cascade,
    note_id text collate "C" not null references notes on delete cascade,
    added_at timestamptz not null default now(),
    primary key (user_id, note_id)
);
create index on favourites (note_id);
comment on table favourites is 'Sidelong: the notes that each person keeps at the top of the sidebar';

-- The `choices` of a relation are the ids of notes. `colors` is a list of pairs of an option and its colour.
alter table properties
    add column colors jsonb not null default '[]',
    drop constraint properties_kind_check,
    add constraint properties_kind_check
        check (kind in ('text', 'number', 'date', 'checkbox', 'select', 'multi_select', 'url', 'person', 'relation'));

-- Each board may have one view without a name, which holds its fields.
alter table views drop constraint view_name_is_unique;
create unique index view_name_is_unique on views (workspace_id, name_key) where name <> '';
create unique index board_has_one_own_view on views (workspace_id, board_note_id) nulls not distinct where name = '';
