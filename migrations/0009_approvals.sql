-- A person's answer when the chat asks before a write. Whichever process runs the turn finds it here.
create table turn_decisions (
    turn_id text collate "C" not null references turns on delete cascade,
    -- Which of the turn's tool calls, counted from zero.
    step integer not null,
    approved boolean not null,
    primary key (turn_id, step)
);
