"""Downloads one file from Hugging Face by its name, since some mirrors serve files but no listing of them.

The hub's own client starts a large file anew after an interruption, and checks only its size.
"""

import hashlib
from pathlib import Path

from huggingface_hub import get_hf_file_metadata, hf_hub_url
from huggingface_hub.file_download import http_get
from huggingface_hub.utils._headers import build_hf_headers

SHA1_DIGITS, SHA256_DIGITS = 40, 64


def download(repository: str, name: str, folder: Path) -> Path:
    """Carries on from what an earlier try left. The file appears under its name only once it has been checked."""
    result, url = folder / name, hf_hub_url(repository, name)
    if result.exists():
        return result
    about = get_hf_file_metadata(url)
    partial = folder / f"{name}.partial"
    folder.mkdir(parents=True, exist_ok=True)
    if partial.exists() and partial.stat().st_size > (about.size or 0):
        partial.unlink()
    with partial.open("ab") as file:
        http_get(
            url,
            file,
            resume_size=file.tell(),
            headers=build_hf_headers(),
            expected_size=about.size,
            displayed_filename=name,
        )
    if not matches(partial, about.etag or ""):
        partial.unlink()
        raise ValueError(f"{name} arrived damaged, and will be fetched again at the next start")
    return partial.rename(result)


def matches(path: Path, etag: str) -> bool:
    """The hub's tag is a large file's SHA-256, and a small one's id in git. A mirror's own tag proves nothing."""
    if len(etag) not in (SHA1_DIGITS, SHA256_DIGITS):
        return True
    digest = hashlib.sha256() if len(etag) == SHA256_DIGITS else hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest() == etag
