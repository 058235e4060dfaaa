alter table users add assistant_mode text not null default 'ask_if_destructive'
    check (assistant_mode in ('ask_always', 'ask_if_destructive', 'read_only'));
