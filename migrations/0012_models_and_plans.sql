-- The model that an admin chose in the browser.
create table model (
    only_row boolean primary key default true check (only_row),
    provider text not null,
    base_url text not null,
    name text not null,
    tool_mode text not null check (tool_mode in ('native', 'guided')),
    -- Encrypted with a secret that is not in the database.
    sealed_key bytea
);

-- A limit that is null is no limit, and so is a workspace without a plan.
create table plans (
    id text collate "C" primary key,
    name text not null,
    name_key text collate "C" not null constraint plan_name_is_unique unique,
    messages bigint check (messages >= 0),
    tokens bigint check (tokens >= 0),
    steps bigint check (steps >= 0)
);

alter table workspaces
    add plan_id text collate "C" constraint plan_exists references plans on delete set null,
    -- Made for trying a model, and deleted afterwards. No list shows it.
    add is_scratch boolean not null default false;

create table usage (
    workspace_id text collate "C" not null references workspaces on delete cascade,
    -- Its first day, in UTC.
    month date not null,
    messages bigint not null,
    tokens bigint not null,
    primary key (workspace_id, month)
);
