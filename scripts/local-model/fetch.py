"""Fetches SmolLM3-3B's weights and converts them into a GGUF file.

Usage: fetch.py FILE. An interrupted download carries on where it stopped. A failure's last line says why.
"""

import json
import shutil
import sys
from pathlib import Path

from convert import convert
from download import download

REPOSITORY = "HuggingFaceTB/SmolLM3-3B"
INDEX = "model.safetensors.index.json"
GIGABYTES = 9


def main(result: Path) -> None:
    weights = result.with_name("weights")
    weights.mkdir(parents=True, exist_ok=True)
    fetched = sum(file.stat().st_size for file in weights.iterdir())
    free = (shutil.disk_usage(weights).free + fetched) / 1e9
    if free < GIGABYTES:
        sys.exit(f"It needs {GIGABYTES} GB of disk in {result.parent}, and {free:.1f} GB are free.")
    print("==> Downloading SmolLM3-3B (6.2 GB), to convert it into a 1.9 GB file", file=sys.stderr)
    index = json.loads(download(REPOSITORY, INDEX, weights).read_text(encoding="utf-8"))
    shards = {Path(shard).name for shard in index["weight_map"].values()}
    for name in ["config.json", "tokenizer.json", *sorted(shards)]:
        download(REPOSITORY, name, weights)
    convert(weights, result.with_suffix(".partial"))
    result.with_suffix(".partial").rename(result)
    shutil.rmtree(weights)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except Exception as error:  # noqa: BLE001 - the chat shows this line, where a traceback would bury the cause.
        sys.exit(f"It could not be fetched: {' '.join(str(error).split())}")
