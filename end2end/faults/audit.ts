// Compares the database with what the writers were told, and the change log with the rows.

import { expect } from "@playwright/test";
import type { Postgres } from "../support/postgres";
import type { Writers } from "./writers";

const logged = (field: string): string =>
  `(select after from change_entries where subject_id = n.id and field = '${field}' order by number desc, ordinal desc limit 1)`;

/** Each counts the rows that break a rule. */
const RULES = {
  "the log has no gap":
    "change_counters c where last_number <> (select count(*) from changes where workspace_id = c.workspace_id)",
  "every change did something":
    "changes c where request_key is not null and not exists (select from change_entries e where (e.workspace_id, e.number) = (c.workspace_id, c.number))",
  "every note was created once":
    "notes n where (select count(*) from change_entries where subject_id = n.id and field = 'version' and before = 'null') <> 1",
  "every logged note exists":
    "change_entries where subject = 'note' and not exists (select from notes where id = subject_id)",
  "versions agree": `notes n where to_jsonb(version) is distinct from ${logged("version")}`,
  "titles agree": `notes n where to_jsonb(title) <> ${logged("title")}`,
  "places agree": `notes n where jsonb_build_object('column', column_id, 'position', position) <> ${logged("place")}`,
  "the history ends in the text":
    "notes n where not exists (select from note_versions v where (note_id, v.version, v.body) = (n.id, n.version, n.body))",
  "tags agree": "notes n where tag_ids <> array(select tag_id from note_tags where note_id = n.id order by 1)",
  "no turn is running": "turns where ending is null",
};

export function audit(database: Postgres, writers: Writers): void {
  expect(database.sql("select title from notes").sort()).toEqual(writers.titles.toSorted());
  expect(database.sql("select text from comments").sort()).toEqual(writers.comments.toSorted());
  for (const [id, note] of writers.notes) {
    const [row] = database.sql(
      `select json_build_object('body', body, 'column', column_id) from notes where id = '${id}'`,
    );
    expect(JSON.parse(row)).toEqual(note);
  }
  for (const [rule, rows] of Object.entries(RULES))
    expect(database.sql(`select count(*) from ${rows}`), rule).toEqual(["0"]);
}
