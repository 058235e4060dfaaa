-- Finds each workspace's latest import, after which its search index is built ahead of the first search.
create index on changes (workspace_id, number) where action = 'import';
