-- A copy of note_tags, so that reading a thousand cards does not look up the tags of each.
alter table notes add tag_ids text[] collate "C" not null default '{}';
update notes set tag_ids = array(select tag_id from note_tags where note_id = id order by 1)
where id in (select note_id from note_tags);
-- Without the pending list, which every reader would have to scan.
create index on notes using gin (tag_ids) with (fastupdate = off);

create function copy_tags_to_notes() returns trigger
language plpgsql as $$
begin
    update notes set tag_ids = array(select tag_id from note_tags where note_id = id order by 1)
    where id = any(array(select note_id from changed))
      and tag_ids <> array(select tag_id from note_tags where note_id = id order by 1);
    return null;
end
$$;
create trigger tags_added after insert on note_tags referencing new table as changed
    for each statement execute function copy_tags_to_notes();
create trigger tags_removed after delete on note_tags referencing old table as changed
    for each statement execute function copy_tags_to_notes();

-- Counts a column's cards without reading them.
create index on notes (column_id, workspace_id, out_of_sight) where trashed_at is null and column_id is not null;
create index on notes (column_id, moved_at desc, position desc) where column_id is not null;

-- All that a write asks before it begins, in one round trip. The second statement sees what committed while the first
-- waited. It has no row for somebody who may not write.
create function take_counter(workspace text, writer text, viewers_too boolean, turn text, key text)
returns table (taken bigint, hides_anything boolean, first_number bigint, first_action text, first_result jsonb)
language plpgsql as $$
begin
    -- For the whole write. Plans are kept, and one that was made while a table was small would go on reading all of it.
    perform set_config('enable_seqscan', 'off', true);
    update change_counters set last_number = last_number + 1 where workspace_id = workspace returning last_number into taken;
    return query
    select taken,
        exists (select from notes where workspace_id = workspace and out_of_sight)
            or exists (select from tags where workspace_id = workspace and hidden_from_ai),
        c.number, c.action, c.result
    from members m left join changes c on c.workspace_id = workspace and c.user_id = writer and c.request_key = key
    where m.workspace_id = workspace and m.user_id = writer and (m.role <> 'viewer' or viewers_too)
      and (turn is null or exists (
          select from turns where id = turn and ending is null and not stop_requested and lease_until > now()
      ));
end
$$;

-- Looks at each tag's notes only if some note is hidden.
create or replace function visible_tags(workspace text, reader text, for_ai boolean) returns setof tags
language sql stable as $$
    select * from tags
    where workspace_id = workspace
      and exists (select from members where workspace_id = workspace and user_id = reader)
      and not (for_ai and (hidden_from_ai or (
          exists (select from notes where workspace_id = workspace and out_of_sight)
          and exists (select from note_tags where tag_id = tags.id)
          and not exists (select from note_tags join notes n on n.id = note_id where tag_id = tags.id and not out_of_sight)
      )))
$$;
