alter table connections add column sees_hidden boolean not null default false;

create table webhooks (
    id text collate "C" primary key,
    workspace_id text collate "C" not null,
    user_id text collate "C" not null,
    settings jsonb not null,
    secret text not null,
    -- The last change that has been turned into deliveries.
    last_change bigint not null,
    -- In a row, of the oldest waiting delivery.
    failures integer not null default 0,
    retry_at timestamptz not null default now(),
    -- Until then it is left to the process that claimed it.
    leased_until timestamptz not null default now(),
    created_at timestamptz not null default now(),
    foreign key (workspace_id, user_id) references members (workspace_id, user_id) on delete cascade
);
create index on webhooks (workspace_id, user_id);
comment on table webhooks is 'Sidelong: the addresses that are told of changes';

create table webhook_deliveries (
    id bigint generated always as identity primary key,
    webhook_id text collate "C" not null references webhooks on delete cascade,
    -- A redelivery has that of its original.
    message_id text not null,
    -- As it is sent and signed.
    payload text not null,
    is_waiting boolean not null default true,
    attempts integer not null default 0,
    -- Of the last attempt.
    problem text,
    created_at timestamptz not null default now()
);
create index on webhook_deliveries (webhook_id, id);
create index on webhook_deliveries (webhook_id, id) where is_waiting;
comment on table webhook_deliveries is 'Sidelong: the events that webhooks have been sent, or are to be';
