-- Instants are always timestamptz: a timestamp without a zone drops offsets silently.
-- Ids and comparison keys are made by the application and compared as bytes, so that no result depends on the
-- database's locale.

create table users (
    id text collate "C" primary key,
    email text not null,
    email_key text collate "C" not null constraint email_is_unique unique,
    password_hash text not null,
    is_admin boolean not null,
    created_at timestamptz not null default now()
);

-- Only a hash of each cookie is kept, so a copy of the database signs nobody in.
create table logins (
    token_hash bytea primary key,
    user_id text collate "C" not null references users on delete cascade,
    created_at timestamptz not null default now(),
    expires_at timestamptz not null
);
create index on logins (user_id);

-- Counted for any address, known or not, so that a refusal does not reveal which accounts exist.
create table login_attempts (
    email_hash bytea primary key,
    attempts integer not null,
    first_at timestamptz not null default now()
);

-- One for each server started before the first account. Creating that account deletes them all.
create table setup_codes (code_hash bytea primary key);

create table workspaces (
    id text collate "C" primary key,
    name text not null,
    created_at timestamptz not null default now()
);

create table members (
    workspace_id text collate "C" not null references workspaces on delete cascade,
    user_id text collate "C" not null references users on delete cascade,
    role text not null check (role in ('owner', 'editor', 'viewer')),
    joined_at timestamptz not null default now(),
    primary key (workspace_id, user_id)
);
create index on members (user_id, joined_at);
