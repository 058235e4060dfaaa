-- A write increments its workspace's row before it does anything else. That queues the workspace's writers, so
-- changes become visible in the order of their numbers. With a sequence they would not, and readers would miss some.
create table change_counters (
    workspace_id text collate "C" primary key references workspaces on delete cascade,
    last_number bigint not null default 0
) with (fillfactor = 50);

create table changes (
    workspace_id text collate "C" not null references workspaces on delete cascade,
    number bigint not null,
    action text not null,
    user_id text collate "C" references users on delete set null,
    surface text not null,
    turn_id text collate "C",
    -- A retry under the same key gets `result` back. Results hold ids and numbers, never content.
    request_key text collate "C",
    result jsonb not null,
    made_at timestamptz not null default now(),
    primary key (workspace_id, number)
);
create unique index request_key_is_unique on changes (workspace_id, user_id, request_key) where request_key is not null;

-- One field of one note, column, tag or property. A note's text appears as a version number.
create table change_entries (
    workspace_id text collate "C" not null,
    number bigint not null,
    ordinal integer not null,
    subject text not null,
    subject_id text collate "C" not null,
    field text not null,
    before jsonb not null,
    after jsonb not null,
    primary key (workspace_id, number, ordinal),
    foreign key (workspace_id, number) references changes on delete cascade
);
create index on change_entries (subject_id, number);
