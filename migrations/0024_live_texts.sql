-- `state` always reads as its note's body. A row may be deleted whenever it has no typing, and is then seeded again.
create table live_texts (
    note_id text collate "C" primary key references notes on delete cascade,
    workspace_id text collate "C" not null,
    epoch text not null,
    state bytea not null,
    last_update bigint not null default 0,
    -- When the first typing came that is not in the body yet.
    typed_since timestamptz,
    used_at timestamptz not null default now()
);
create index on live_texts (workspace_id) where typed_since is not null;
comment on table live_texts is 'Sidelong: the Yjs documents of the notes that have been open lately';

create table text_updates (
    note_id text collate "C" not null references live_texts on delete cascade,
    number bigint not null,
    -- Who typed it. Without anybody, it is in the state already, and is here to be passed on to open editors.
    user_id text collate "C",
    bytes bytea not null,
    primary key (note_id, number)
);
comment on table text_updates is 'Sidelong: the latest Yjs updates of each document';

-- Everybody who typed in a version that people wrote together.
alter table note_versions add column authors text[];
