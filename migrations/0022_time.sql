-- A date with a time of day has both columns, so that filters and sorting go on reading `date`. It is on the wall clock.
alter table property_values add column at timestamp, add constraint time_is_on_its_date check (at::date = date);
create index on property_values (property_id, date) where date is not null;

create function stored_value(v property_values) returns jsonb language sql stable as $$
    select jsonb_strip_nulls(to_jsonb(v)) - '{note_id,property_id,folded}'::text[] - case when v.at is null then '' else 'date' end
$$;
comment on function stored_value is 'Sidelong: a value as JSON, whose one key names its type';

-- Its repeat, its reminder, and whether it is a template or a daily note. It is null if it has none of those.
alter table notes add column schedule jsonb;
create index templates on notes (workspace_id) where (schedule->>'template')::boolean;

-- The zone and the language are those of the browser that was used last.
alter table users
    add column time_zone text not null default 'UTC',
    add column browser_language text not null default 'en',
    add column wants_mail boolean not null default true,
    add column digest_at timestamptz;
create index on users (digest_at) where digest_at is not null;

-- The row without a user follows from the note's schedule. It stays once it has fired, so that undo does not fire it again.
create table reminders (
    note_id text collate "C" not null references notes on delete cascade,
    user_id text collate "C" references users on delete cascade,
    due_at timestamptz not null,
    has_fired boolean not null default false,
    unique nulls not distinct (note_id, user_id)
);
create index on reminders (due_at) where not has_fired;
comment on table reminders is 'Sidelong: when each reminder is due, and each that somebody has snoozed';

alter table notices
    add column is_late boolean not null default false,
    drop constraint notices_kind_check,
    add constraint notices_kind_check check (kind in ('mention', 'comment', 'assignment', 'reminder'));

-- A subscription ends with the login of its browser.
create table push_subscriptions (
    endpoint text primary key,
    login bytea not null references logins on delete cascade,
    p256dh text not null,
    auth text not null
);
create index on push_subscriptions (login);
comment on table push_subscriptions is 'Sidelong: the browsers that take push messages';

create table push_key (
    only_row boolean primary key default true check (only_row),
    secret bytea not null
);
comment on table push_key is 'Sidelong: the key by which push services know this server';

create table deliveries (
    id bigint generated always as identity primary key,
    user_id text collate "C" not null references users on delete cascade,
    -- Null for mail.
    endpoint text references push_subscriptions on delete cascade,
    note_id text collate "C" references notes on delete cascade,
    notification jsonb not null,
    created_at timestamptz not null default now(),
    run_at timestamptz not null default now(),
    attempts integer not null default 0,
    problem text
);
create index on deliveries ((endpoint is null), run_at);
create index on deliveries (note_id) where note_id is not null;
comment on table deliveries is 'Sidelong: the mail and the push messages that wait to be sent';

create function queue_deliveries(person text, note text, notification jsonb) returns void language sql as $$
    insert into deliveries (user_id, endpoint, note_id, notification)
    select person, null, note, notification from users where id = person and wants_mail
    union all
    select person, endpoint, note, notification from push_subscriptions join logins on token_hash = login where user_id = person
$$;
comment on function queue_deliveries is 'Sidelong: queues a notification for each channel that a person has chosen';

-- `view` is the address of a page. Without one, the feed has its person's cards.
create table feeds (
    secret text collate "C" primary key,
    workspace_id text collate "C" not null,
    user_id text collate "C" not null,
    name text not null,
    view text,
    created_at timestamptz not null default now(),
    foreign key (workspace_id, user_id) references members (workspace_id, user_id) on delete cascade
);
create index on feeds (workspace_id, user_id);
comment on table feeds is 'Sidelong: the secret addresses of calendar feeds';
