"""Embeds texts with Sentence Transformers, as the baseline of the indexing rate.

Usage: embed.py FOLDER. Reads a JSON list of texts, and writes the seconds that they took at the best batch size.
"""

import importlib
import json
import sys
import time

BATCH_SIZES = (1, 4, 32)


def main() -> None:
    # It is installed for this benchmark only, so the type checker must not look for it.
    library = importlib.import_module("sentence_transformers")
    texts, model = json.load(sys.stdin), library.SentenceTransformer(sys.argv[1], device="cpu").float()
    seconds = []
    for size in BATCH_SIZES:
        started = time.perf_counter()
        model.encode(texts, batch_size=size)
        seconds.append(time.perf_counter() - started)
    print(min(seconds))


if __name__ == "__main__":
    main()
