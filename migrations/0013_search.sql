-- Null until a search index has read the file. Empty if it has no text.
alter table files add text text;

create index on notes (workspace_id) where trashed_at is not null;

-- The notes whose text came, changed or went after a change. After -1, all.
create function changed_texts(workspace text, known bigint) returns setof text
language sql stable as $$
    select id from notes where workspace_id = workspace and known < 0
    union all
    select distinct subject_id from change_entries
    where workspace_id = workspace and known >= 0 and number > known
      and field in ('version', 'relinked', 'attachment', 'deleted')
$$;

-- Has a row while an admin's switch is on.
create table search_by_meaning (only_row boolean primary key default true check (only_row));

-- All that follows is derived, and is made again if it is lost.
create table embedding_models (
    id bigint generated always as identity primary key,
    fingerprint text not null,
    -- Its vector for a fixed text, which tells when an endpoint has put another model behind the same name.
    probe real[] not null,
    used_at timestamptz not null default now()
);

-- One workspace's vectors from one model.
create table vector_sets (
    id bigint generated always as identity primary key,
    model_id bigint not null references embedding_models on delete cascade,
    workspace_id text collate "C" not null references workspaces on delete cascade,
    -- The queue is filled from the change log, so that saving a note does no work for it.
    queued_through bigint not null default -1,
    -- Counts the writes of vectors, as change_counters does changes.
    stamp bigint not null default 0,
    unique (model_id, workspace_id)
) with (fillfactor = 50);
create index on vector_sets (workspace_id);

create table embedding_queue (
    set_id bigint not null references vector_sets on delete cascade,
    -- No foreign key, which would lock every note while a large workspace is queued.
    note_id text collate "C" not null,
    -- The change at which it was queued.
    number bigint not null,
    -- A process that takes it pushes this ahead, and so it returns if that process dies.
    due_at timestamptz not null,
    primary key (set_id, note_id)
);
create index on embedding_queue (set_id, number desc);

create table note_vectors (
    set_id bigint not null references vector_sets on delete cascade,
    note_id text collate "C" not null references notes on delete cascade,
    stamp bigint not null,
    -- For each passage: the byte at which it starts, a hash of its text, and its vector as little-endian 32-bit floats.
    starts integer[] not null,
    hashes bigint[] not null,
    vectors bytea not null,
    primary key (note_id, set_id)
);
create index on note_vectors (set_id, stamp);
alter table note_vectors alter vectors set storage external;
