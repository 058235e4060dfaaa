-- A patch tells browsers of the notes that the log names. These are the ones that a change rewrites without an entry:
-- the cards of a renumbered column, notes that a tag or a board hides or shows, and cards that outlive their board.
alter table changes add column marked text[];
