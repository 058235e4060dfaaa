alter table workspaces add instructions text not null default '';
alter table users add instructions text not null default '';

-- Any program may register itself. That grants nothing, until a person consents to a connection.
create table oauth_clients (
    id text collate "C" primary key,
    name text not null,
    redirect_uris text[] not null,
    created_at timestamptz not null default now(),
    consented boolean not null default false
);
create index on oauth_clients (created_at) where not consented;

-- What one MCP client may do for one person: a token that they made, or a sign-in that they consented to.
-- Revoking deletes the row.
create table connections (
    id text collate "C" primary key,
    user_id text collate "C" not null references users on delete cascade,
    name text not null,
    may_write boolean not null,
    sees_screen boolean not null,
    -- Both are null for a token. A sign-in holds only for the address that it was made for.
    client_id text collate "C" references oauth_clients on delete cascade,
    resource text,
    created_at timestamptz not null default now(),
    expires_at timestamptz,
    used_at timestamptz,
    looked_at timestamptz
);
create index on connections (user_id);
create index on connections (client_id);

create table connection_workspaces (
    connection_id text collate "C" not null references connections on delete cascade,
    workspace_id text collate "C" not null,
    user_id text collate "C" not null,
    primary key (connection_id, workspace_id),
    foreign key (workspace_id, user_id) references members on delete cascade
);
create index on connection_workspaces (workspace_id, user_id);

-- Only hashes, so a copy of the database lets no client in.
create table connection_secrets (
    hash bytea primary key,
    connection_id text collate "C" not null references connections on delete cascade,
    kind text not null check (kind in ('access', 'refresh', 'code')),
    expires_at timestamptz,
    -- A code or refresh token works once. It stays a while longer, so that a second use is noticed.
    spent_at timestamptz,
    -- What a code must be redeemed with.
    challenge text,
    redirect_uri text
);
create index on connection_secrets (connection_id);

-- A file that is sent from a shell, until it is attached. Its row in `files` has no size before that.
create table uploads (
    file_id text collate "C" primary key references files on delete cascade,
    user_id text collate "C" not null references users on delete cascade,
    -- Null once the address has been used.
    secret_hash bytea unique,
    expires_at timestamptz not null,
    -- Null until the last byte has arrived.
    size bigint,
    image_type text
);

-- These two are written often and are worth nothing after a crash, so they skip the write-ahead log.
create unlogged table call_counts (
    connection_id text collate "C" primary key references connections on delete cascade,
    minute timestamptz not null,
    calls integer not null
) with (fillfactor = 50);

-- What a person's most recently focused tab shows: ids and filters, never content.
create unlogged table screens (
    user_id text collate "C" primary key references users on delete cascade,
    workspace_id text collate "C" not null references workspaces on delete cascade,
    tab text collate "C" not null,
    context jsonb not null,
    time_zone text not null,
    focused_at timestamptz not null default now(),
    reported_at timestamptz not null default now()
) with (fillfactor = 50);
