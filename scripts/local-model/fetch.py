"""Fetches SmolLM3-3B as a GGUF file: ready-made if possible, else converted from the original weights.

Usage: fetch.py FOLDER. The result is FOLDER/model.gguf. An interrupted download carries on where it stopped.
"""

import shutil
import sys
from pathlib import Path

from convert import convert
from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, snapshot_download
from huggingface_hub.errors import HfHubHTTPError

READY_MADE = ("ggml-org/SmolLM3-3B-GGUF", "SmolLM3-Q4_K_M.gguf")
ORIGINAL = "HuggingFaceTB/SmolLM3-3B"


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    result, weights = folder / "model.gguf", folder / "weights"
    if result.exists():
        return
    if ready_made_is_offered():
        # Ollama keeps a copy of its own, so each size counts twice for a moment.
        announce(folder, "Downloading SmolLM3-3B (1.9 GB)", gigabytes=4)
        Path(hf_hub_download(*READY_MADE, local_dir=weights)).rename(result)
    else:
        announce(folder, "Downloading SmolLM3-3B (6.2 GB), to convert it into a 3.3 GB file", gigabytes=10)
        snapshot_download(
            ORIGINAL, allow_patterns=["*.safetensors", "config.json", "tokenizer.json"], local_dir=weights
        )
        convert(weights, folder / "model.partial")
        (folder / "model.partial").rename(result)
    shutil.rmtree(weights)


def ready_made_is_offered() -> bool:
    try:
        get_hf_file_metadata(hf_hub_url(*READY_MADE))
    except HfHubHTTPError:
        return False
    return True


def announce(folder: Path, plan: str, gigabytes: int) -> None:
    """Says what is about to happen, or stops if the disk has no room for it."""
    fetched = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    free = (shutil.disk_usage(folder).free + fetched) / 1e9
    if free < gigabytes:
        sys.exit(f"It needs {gigabytes} GB of disk in {folder}, and {free:.1f} GB are free.")
    print(f"==> {plan}", file=sys.stderr)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except Exception as error:  # noqa: BLE001 - the caller shows this line, where a traceback would bury the cause.
        sys.exit(f"It could not be fetched: {error}")
