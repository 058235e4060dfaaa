-- A file is stored in rows of 256 KB, since one large value would cost PostgreSQL several times its size in memory.
create table files (
    id text collate "C" primary key,
    workspace_id text collate "C" not null references workspaces on delete cascade,
    name text not null,
    -- Set only for pictures that a browser may safely show, and judged by the bytes, never by the name.
    image_type text,
    -- Null until the last chunk has arrived. Until then nobody can see the file.
    size bigint,
    created_at timestamptz not null default now()
);
create index on files (created_at) where size is null;

create table file_chunks (
    file_id text collate "C" not null references files on delete cascade,
    ordinal integer not null,
    bytes bytea not null,
    primary key (file_id, ordinal)
);
-- Most files are compressed already.
alter table file_chunks alter bytes set storage external;

-- Copies of a note share its files, and so does a note into which a link to one is pasted. A file lasts until the last
-- note lets go of it.
create table attachments (
    note_id text collate "C" not null references notes on delete cascade,
    file_id text collate "C" not null references files on delete cascade,
    primary key (note_id, file_id)
);
create index on attachments (file_id);
