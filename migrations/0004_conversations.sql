-- A conversation is private to its author.
create table conversations (
    id text collate "C" primary key,
    workspace_id text collate "C" not null references workspaces on delete cascade,
    user_id text collate "C" not null references users on delete cascade,
    created_at timestamptz not null default now(),
    updated_at timestamptz not null default now()
);
create index on conversations (workspace_id, user_id, updated_at desc);

-- JSON is stored as text here: jsonb reorders keys, and providers want their own words back unchanged.
create table turns (
    id text collate "C" primary key,
    conversation_id text collate "C" not null references conversations on delete cascade,
    -- The question and the screen it was asked on.
    opening text not null,
    record_count integer not null default 0,
    -- The process that runs the turn keeps pushing this ahead. Once it passes, the turn is interrupted for good.
    lease_until timestamptz not null,
    stop_requested boolean not null default false,
    -- A retry took its place.
    replaced boolean not null default false,
    -- Null while the turn runs.
    ending text,
    started_at timestamptz not null default now()
);
create index on turns (conversation_id, started_at);
create unique index one_turn_runs_at_a_time on turns (conversation_id) where ending is null;

-- Text, tool calls and results, appended as they happen.
create table turn_records (
    turn_id text collate "C" not null references turns on delete cascade,
    number integer not null,
    record text not null,
    primary key (turn_id, number)
);
