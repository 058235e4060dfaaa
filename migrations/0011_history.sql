-- Folded text is what the history's search compares: without case or accents.
alter table conversations
    add title text not null default '',
    add folded_title text not null default '';

-- A prompt repeats nearly all of the one before it, so each part is stored once per conversation.
create table prompt_parts (
    conversation_id text collate "C" not null references conversations on delete cascade,
    hash bytea not null,
    part text not null,
    primary key (conversation_id, hash)
);

alter table turns
    -- The turn that took its place, and gives it back if it fails.
    add replaced_by text collate "C",
    -- The question and the answer.
    add folded_text text not null default '',
    -- The parts of the turn's last request, in order.
    add prompt bytea[] not null default '{}';

-- The one that the chat opens on. Null is a new one.
alter table members add conversation_id text collate "C" references conversations on delete set null;
create index on members (conversation_id);

-- PostgreSQL refuses to read JSON that holds a NUL.
update turns set folded_text = lower(coalesce(replace(opening, '\u0000', '\u0020')::json ->> 'question', '') || ' ' || coalesce((
    select string_agg(replace(record, '\u0000', '\u0020')::json ->> 'text', '' order by number)
    from turn_records where turn_id = turns.id
), ''));
update conversations set title = coalesce((
    select left(question, 80) from turns, lateral (select replace(opening, '\u0000', '\u0020')::json ->> 'question') asked (question)
    where conversation_id = conversations.id and question is not null order by started_at limit 1
), '');
update conversations set folded_title = lower(title);
update members set conversation_id = (
    select id from conversations c where c.workspace_id = members.workspace_id and c.user_id = members.user_id
    order by updated_at desc limit 1
);
