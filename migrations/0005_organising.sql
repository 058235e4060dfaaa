alter table notes
    add pinned boolean not null default false,
    -- Derived from the text on every save. Deriving takes the application, which on starting fills in the rows that
    -- have no folded_title, and their links.
    add folded_title text collate "C",
    add checked_items integer not null default 0,
    add check_items integer not null default 0;
create index on notes (id) where folded_title is null;
create index on notes (workspace_id, pinned desc, updated_at desc, id);

-- Going over the limit is shown, not refused.
alter table columns add wip_limit integer check (wip_limit > 0);

-- A person's own arrangement of a board, so it is not in the change log.
create table collapsed_columns (
    column_id text collate "C" not null references columns on delete cascade,
    user_id text collate "C" not null references users on delete cascade,
    primary key (column_id, user_id)
);

-- One row for each distinct [[target]] in a note's text. Once a link has found its note it keeps it, whatever either
-- is called later. Until then it means whichever note has that title.
create table note_links (
    note_id text collate "C" not null references notes on delete cascade,
    name text not null,
    name_key text collate "C" not null,
    target_id text collate "C" references notes on delete set null,
    primary key (note_id, name_key)
);
create index on note_links (target_id);
create index on note_links (name_key) where target_id is null;

create table views (
    id text collate "C" primary key,
    workspace_id text collate "C" not null references workspaces on delete cascade,
    name text not null,
    name_key text collate "C" not null,
    -- A view of the note list, of the workspace board, or of a note's board.
    is_board boolean not null,
    board_note_id text collate "C" references notes on delete cascade,
    -- The filters, order and layout, as a URL has them.
    query text not null,
    constraint view_name_is_unique unique (workspace_id, name_key)
);
create index on views (board_note_id);

-- Finds the deleted columns and views of a board, so that deleting it for good can erase their names too.
create index on change_entries (workspace_id) where field = 'row' and after = 'null';
