-- An archived card keeps its column and its position, so that it stays finished or not, and comes back to its place.
alter table notes add column archived boolean not null default false;

-- A column's total is all its cards less these, so that counting still reads only indexes.
create index on notes (column_id, workspace_id, out_of_sight) where archived and trashed_at is null;

-- How many more people the link lets in, and who has used it: somebody who is removed must not come back by it.
alter table invitations
    add column uses integer not null default 1 check (uses >= 0),
    add column used_by text[] not null default '{}';
