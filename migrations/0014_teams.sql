alter table users
    -- Null for an account that only signs in through a provider.
    alter password_hash drop not null,
    add name text not null default '',
    -- Null leaves it to the browser.
    add language text,
    -- In days after Monday.
    add week_start smallint not null default 0 check (week_start between 0 and 6),
    -- Sidelong sends no mail, so an address counts as its owner's only if an admin or a provider gave it.
    add email_is_vouched boolean not null default true;
update users set name = split_part(email, '@', 1);

alter table logins
    add id bigint generated always as identity,
    add agent text not null default '',
    add address text not null default '',
    add used_at timestamptz not null default now();

alter table login_attempts rename to attempts;
alter table attempts rename email_hash to key_hash;
create index on attempts (first_at);

create table identities (
    issuer text collate "C" not null,
    subject text collate "C" not null,
    user_id text collate "C" not null references users on delete cascade,
    primary key (issuer, subject)
);
create index on identities (user_id);

create table password_resets (
    user_id text collate "C" primary key references users on delete cascade,
    code_hash bytea not null unique,
    expires_at timestamptz not null
);

create table admissions (
    only_row boolean primary key default true check (only_row),
    sign_up text not null default 'closed' check (sign_up in ('closed', 'provider', 'open')),
    -- What a new workspace gets.
    plan_id text collate "C" constraint default_plan_exists references plans on delete set null
);
insert into admissions default values;

-- Each works once, and ends with the membership of whoever made it. So does a shared link.
create table invitations (
    id text collate "C" primary key,
    workspace_id text collate "C" not null,
    user_id text collate "C" not null,
    code_hash bytea not null unique,
    role text not null check (role in ('editor', 'viewer')),
    expires_at timestamptz not null,
    foreign key (workspace_id, user_id) references members on delete cascade
);
create index on invitations (workspace_id, user_id);

create table shares (
    -- Kept as it is, to be copied again. It opens nothing that a copy of the database does not hold.
    secret text collate "C" primary key,
    workspace_id text collate "C" not null,
    user_id text collate "C" not null,
    is_board boolean not null,
    -- Null for the workspace board.
    note_id text collate "C" references notes on delete cascade,
    created_at timestamptz not null default now(),
    unique nulls not distinct (workspace_id, is_board, note_id),
    foreign key (workspace_id, user_id) references members on delete cascade
);
create index on shares (note_id);

-- The `choices` of a person property are the ids of members.
alter table properties drop constraint properties_kind_check, add constraint properties_kind_check
    check (kind in ('text', 'number', 'date', 'checkbox', 'select', 'multi_select', 'url', 'person'));

create table comments (
    id text collate "C" primary key,
    note_id text collate "C" not null references notes on delete cascade,
    user_id text collate "C" references users on delete set null,
    text text not null,
    surface text not null,
    created_at timestamptz not null default clock_timestamp(),
    edited boolean not null default false,
    -- It stays, so that this can be undone.
    deleted boolean not null default false
);
create index on comments (note_id, created_at);
create index on comments (user_id);

-- What a person's inbox holds.
create table notices (
    id bigint generated always as identity primary key,
    workspace_id text collate "C" not null,
    user_id text collate "C" not null,
    kind text not null check (kind in ('mention', 'comment', 'assignment')),
    note_id text collate "C" not null references notes on delete cascade,
    comment_id text collate "C" references comments on delete cascade,
    author_id text collate "C" references users on delete set null,
    created_at timestamptz not null default now(),
    is_read boolean not null default false,
    unique nulls not distinct (note_id, user_id, comment_id),
    foreign key (workspace_id, user_id) references members on delete cascade
);
create index on notices (user_id, id);
create index on notices (comment_id);
