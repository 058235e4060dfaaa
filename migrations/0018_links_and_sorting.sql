-- An earlier version of a text may name a note by a title that it no longer has.
create table former_links (
    note_id text collate "C" not null references notes on delete cascade,
    name_key text collate "C" not null,
    target_id text collate "C" not null references notes on delete cascade,
    primary key (note_id, name_key)
);
create index on former_links (target_id);
comment on table former_links is 'Sidelong: where the links in a note''s earlier versions and in its comments led';

-- The change that rewrote a link also logged its target's old title.
insert into former_links
select distinct on (1, 2) source.id, lower(renamed.before#>>'{}') collate "C", target.id
from change_entries relinked join change_entries renamed using (workspace_id, number)
    join notes source on source.id = relinked.subject_id join notes target on target.id = renamed.subject_id
where relinked.field = 'relinked' and renamed.field = 'title' and octet_length(renamed.before#>>'{}') between 1 and 1000
order by 1, 2, number desc;

-- The notes that a change hid from AI. Undoing it shows those again, and no others.
alter table changes add covered text[];

-- The id of a deleted tag may stay in notes.tag_ids, where it matches nothing. So undoing and redoing an import does not
-- write each note twice.
create or replace function copy_tags_to_notes() returns trigger
language plpgsql as $$
begin
    update notes set tag_ids = array(select tag_id from note_tags where note_id = id order by 1)
    where id = any(array(select note_id from changed where tag_id = any(array(
        select id from tags where id = any(array(select distinct tag_id from changed))
    ))))
      and tag_ids <> array(select tag_id from note_tags where note_id = id order by 1);
    return null;
end
$$;

-- Search now reads œ as oe, and passes over the vowel marks of Arabic and Hebrew.
create function pg_temp.refolded(folded text) returns text language sql immutable return case
    when folded collate "C" ~ '[œæ\u0590-\u06ff]' then normalize(regexp_replace(
        replace(replace(normalize(folded, nfd), 'œ', 'oe'), 'æ', 'ae') collate "C",
        '[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670]', '', 'g'
    ), nfc)
    else folded
end;
update notes set folded_text = pg_temp.refolded(folded_text), folded_title = pg_temp.refolded(folded_title)
where folded_text <> pg_temp.refolded(folded_text);
update property_values set folded = array(select pg_temp.refolded(part) from unnest(folded) part)
where exists (select from unnest(folded) part where part <> pg_temp.refolded(part));
update conversations set folded_title = pg_temp.refolded(folded_title) where folded_title <> pg_temp.refolded(folded_title);
update turns set folded_text = pg_temp.refolded(folded_text) where folded_text <> pg_temp.refolded(folded_text);
drop function pg_temp.refolded;

-- Not an ICU collation, which a PostgreSQL may be built without.
create function natural_order(words text) returns text
language sql immutable parallel safe as $$
    select regexp_replace(regexp_replace(left(words, 200), '[0-9]+', '00000000000\&', 'g'), '0*([0-9]{12})', '\1', 'g')
$$;
comment on function natural_order is 'Sidelong: a key that sorts "Item 2" before "Item 10"';
alter table notes add title_order text collate "C" generated always as (
    case when folded_title ~ '[0-9]' then natural_order(folded_title) end
) stored;

-- "50% Complete" and "1/2 done" were taken for finished.
update columns set finished = false
where finished and not finished_by_hand and (
    name ~ '(^|[^0-9])[0-9]{1,2}\s*[%％]|[¼-¾⅐-⅞]' or (name ~ '^[0-9]/[0-9] ' and ascii(name) < ascii(substr(name, 3)))
);

-- An undo could give a note its board back without any column.
update notes set has_board = false where has_board and not exists (select from columns where board_note_id = notes.id);
