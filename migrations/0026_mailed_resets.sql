-- Anybody can ask for a mailed link, so it must not take the place of one that an admin made.
alter table password_resets
    add column is_mailed boolean not null default false,
    drop constraint password_resets_pkey,
    add primary key (user_id, is_mailed);
