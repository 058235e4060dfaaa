alter table notes
    add hidden_from_ai boolean not null default false,
    -- Derived when a change commits: hidden itself, by a tag, or by a note whose board it is on at any depth.
    add out_of_sight boolean not null default false;
create index on notes (workspace_id) where hidden_from_ai;
create index on notes (workspace_id) where out_of_sight;

alter table tags add hidden_from_ai boolean not null default false;
create index on tags (workspace_id) where hidden_from_ai;

-- The one rule for who may see a note. Every read goes through it; the planner inlines it.
drop function visible_notes(text, text);
create function visible_notes(workspace text, reader text, for_ai boolean) returns setof notes
language sql stable as $$
    select * from notes
    where workspace_id = workspace and not (for_ai and out_of_sight)
      and exists (select from members where workspace_id = workspace and user_id = reader)
$$;

-- The name of a tag that only hidden notes carry would say what they are about.
create function visible_tags(workspace text, reader text, for_ai boolean) returns setof tags
language sql stable as $$
    select * from tags
    where workspace_id = workspace
      and exists (select from members where workspace_id = workspace and user_id = reader)
      and not (for_ai and (hidden_from_ai or (
          exists (select from note_tags where tag_id = tags.id)
          and not exists (select from note_tags join notes n on n.id = note_id where tag_id = tags.id and not out_of_sight)
      )))
$$;

-- Only a version that typing began takes more typing.
alter table note_versions add typed boolean not null default false;

alter table changes
    -- A later save of the same run of typing stands for this one.
    add superseded boolean not null default false,
    add undone boolean not null default false,
    -- The latest change that took this one back. Undoing that one makes this one count again.
    add undone_by bigint;
create index on changes (workspace_id, number) where not superseded;
create index on changes (workspace_id, undone_by) where undone_by is not null;

update changes c set superseded = true
from change_entries e join note_versions v on v.note_id = e.subject_id
where c.action = 'save_text' and (e.workspace_id, e.number) = (c.workspace_id, c.number) and e.ordinal <= 2
  and e.field = 'version' and e.after >= to_jsonb(v.first_version) and e.after < to_jsonb(v.version);

-- A file that was taken off a note waits here for a while, so that this can be undone.
create table detached_files (
    note_id text collate "C" not null references notes on delete cascade,
    file_id text collate "C" not null references files on delete cascade,
    detached_at timestamptz not null default now(),
    primary key (note_id, file_id)
);
create index on detached_files (file_id);

-- A deleted column, tag, property or view, as the log last had it.
create function last_row(thing text) returns change_entries
language sql stable as $$
    select * from change_entries where subject_id = thing and field = 'row' and after = 'null'
    order by number desc limit 1
$$;

-- The note whose board a column is or was on, or '' for the workspace board.
create function log_board(thing text) returns text
language sql stable strict as $$
    select coalesce((select board_note_id from columns where id = thing), (last_row(thing)).before#>>'{board,note}', '')
$$;

-- What the log calls a thing that may be gone. Null if the reader may not know of it.
create function log_name(workspace text, reader text, for_ai boolean, kind text, thing text) returns text
language plpgsql stable strict as $$
begin
    case kind
    when 'note' then
        return (select title from visible_notes(workspace, reader, for_ai) where id = thing);
    when 'column' then
        return (
            select name from (
                select name, board_note_id from columns where id = thing
                union all select before->>'name', before#>>'{board,note}' from last_row(thing)
                limit 1
            ) c
            where board_note_id is null or exists (select from visible_notes(workspace, reader, for_ai) where id = board_note_id)
        );
    when 'tag' then
        if exists (select from tags where id = thing) then
            return (select name from visible_tags(workspace, reader, for_ai) where id = thing);
        end if;
        -- The change that deleted it also took it off the notes that carried it.
        return (
            select gone.before->>'name' from last_row(thing) gone
            where not for_ai or (gone.before->'hidden' is distinct from 'true' and (
                select coalesce(bool_or(not n.out_of_sight), true) from change_entries e join notes n on n.id = e.subject_id
                where (e.workspace_id, e.number) = (gone.workspace_id, gone.number) and e.before = to_jsonb(thing)
            ))
        );
    when 'property' then
        return coalesce((select name from properties where id = thing), (last_row(thing)).before->>'name');
    when 'view' then
        return (select coalesce((select name from views where id = thing), (last_row(thing)).before->>'name') where not for_ai);
    when 'member' then
        return (select email from users where id = thing);
    else
        return (select name from workspaces where id = thing);
    end case;
end
$$;

-- The entries that tell a reader what happened: none about what they may not see, and none that another implies.
create function telling_entries(workspace text, reader text, for_ai boolean) returns setof change_entries
language sql stable as $$
    select * from change_entries e
    where workspace_id = workspace and field not in ('title', 'relinked', 'finished_by_hand')
      and not (for_ai and field in ('hidden', 'deleted'))
      and case
          when subject <> 'note' then log_name(workspace, reader, for_ai, subject, subject_id) is not null
          when for_ai and not exists (select from notes where id = subject_id and not out_of_sight) then false
          when field = 'version' then true
          when field = 'tag' and for_ai and log_name(
              workspace, reader, for_ai, 'tag', coalesce(before#>>'{}', after#>>'{}')
          ) is null then false
          else not exists (
              select from change_entries
              where subject_id = e.subject_id and number = e.number and field = 'version' and before = 'null'
          )
      end
$$;
