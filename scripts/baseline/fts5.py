"""Ranks documents with SQLite's FTS5, as the baseline of the search benchmarks.

Usage: fts5.py TOKENIZER. Reads {"documents": [[title, text]], "queries": [text]} as JSON, and writes for each query
the places of its best ten and the milliseconds that it took.
"""

import json
import re
import sqlite3
import sys
import time


def search(database: sqlite3.Connection, query: str) -> dict[str, object]:
    any_word = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
    started = time.perf_counter()
    rows = database.execute("select rowid from notes where notes match ? order by rank limit 10", [any_word])
    return {"places": [place for (place,) in rows], "millis": (time.perf_counter() - started) * 1000}


def main() -> None:
    task = json.load(sys.stdin)
    database = sqlite3.connect(":memory:")
    database.execute(f"create virtual table notes using fts5(title, text, tokenize = '{sys.argv[1]}')")
    rows = ((place, title, text) for place, (title, text) in enumerate(task["documents"]))
    database.executemany("insert into notes (rowid, title, text) values (?, ?, ?)", rows)
    database.execute("insert into notes (notes) values ('optimize')")
    json.dump([search(database, query) for query in task["queries"]], sys.stdout)


if __name__ == "__main__":
    main()
