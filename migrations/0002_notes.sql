create table notes (
    id text collate "C" primary key,
    workspace_id text collate "C" not null references workspaces on delete cascade,
    title text not null,
    body text not null,
    -- Derived from the title and body on every save, so that lists and filters never read bodies.
    title_key text collate "C" not null,
    excerpt text not null,
    folded_text text collate "C" not null,
    -- Advances with every save of the title or body, and detects conflicting saves.
    version bigint not null default 1,
    has_board boolean not null default false,
    -- A card is a note with a column. It keeps its position in the trash, to come back to the same place.
    column_id text collate "C",
    position text collate "C",
    moved_at timestamptz,
    trashed_at timestamptz,
    -- It went to the trash with the note that owns its board, and comes back with it.
    trashed_along boolean not null default false,
    -- What an imported note was called where it came from.
    origin text collate "C",
    created_at timestamptz not null default now(),
    updated_at timestamptz not null default now(),
    constraint card_has_a_place check ((column_id is null) = (position is null) and (column_id is null) = (moved_at is null)),
    -- Deferrable, so that one statement can give a whole column new keys.
    constraint position_is_unique unique (column_id, position) deferrable
);
create index on notes (workspace_id, updated_at desc, id);
-- A hash index has no limit on the length of a title.
create index on notes using hash (title_key);

create table columns (
    id text collate "C" primary key,
    workspace_id text collate "C" not null references workspaces on delete cascade,
    -- The note whose board this is. Null for the workspace board.
    board_note_id text collate "C" references notes on delete cascade,
    name text not null,
    position text collate "C" not null,
    finished boolean not null,
    -- Once a person has set `finished`, the name no longer decides it.
    finished_by_hand boolean not null default false,
    constraint column_position_is_unique unique nulls not distinct (workspace_id, board_note_id, position) deferrable
);
create index on columns (board_note_id);

alter table notes add foreign key (column_id) references columns;

-- The one rule for who may see a note. Every read goes through it; the planner inlines it.
create function visible_notes(workspace text, reader text) returns setof notes
language sql stable as $$
    select * from notes
    where workspace_id = workspace
      and exists (select from members where workspace_id = workspace and user_id = reader)
$$;

-- One row holds a person's whole run of autosaves, from first_version to version.
create table note_versions (
    note_id text collate "C" not null references notes on delete cascade,
    first_version bigint not null,
    version bigint not null,
    title text not null,
    body text not null,
    user_id text collate "C" references users on delete set null,
    surface text not null,
    started_at timestamptz not null default now(),
    saved_at timestamptz not null default now(),
    primary key (note_id, first_version)
);

create table tags (
    id text collate "C" primary key,
    workspace_id text collate "C" not null references workspaces on delete cascade,
    -- As first typed. name_key decides whether two names are the same tag.
    name text not null,
    name_key text collate "C" not null,
    color text not null,
    constraint tag_name_is_unique unique (workspace_id, name_key)
);

create table note_tags (
    note_id text collate "C" not null references notes on delete cascade,
    tag_id text collate "C" not null references tags on delete cascade,
    primary key (note_id, tag_id)
);
create index on note_tags (tag_id, note_id);

create table properties (
    id text collate "C" primary key,
    workspace_id text collate "C" not null references workspaces on delete cascade,
    name text not null,
    name_key text collate "C" not null,
    kind text not null check (kind in ('text', 'number', 'date', 'checkbox', 'select', 'multi_select', 'url')),
    options text[] not null default '{}',
    constraint property_name_is_unique unique (workspace_id, name_key)
);

create table property_values (
    note_id text collate "C" not null references notes on delete cascade,
    property_id text collate "C" not null references properties on delete cascade,
    text text,
    number double precision,
    date date,
    checked boolean,
    choices text[],
    -- The text or the choices as filters compare them.
    folded text[],
    primary key (note_id, property_id),
    constraint value_has_one_type check (num_nonnulls(text, number, date, checked, choices) = 1)
);
create index on property_values (property_id);
