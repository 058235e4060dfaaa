"""Downloads from a hub on loopback that, like some mirrors, serves files by name and nothing else."""

import hashlib
import tempfile
import threading
import unittest
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import ClassVar
from unittest import mock

import download

WEIGHTS = bytes(range(256)) * 400


class Hub(BaseHTTPRequestHandler):
    ranges: ClassVar = []

    def do_HEAD(self):
        self.begin(200, len(WEIGHTS))

    def do_GET(self):
        self.ranges.append(self.headers["Range"])
        start = int((self.headers["Range"] or "=0-").split("=")[1].rstrip("-"))
        self.begin(206 if start else 200, len(WEIGHTS) - start)
        self.wfile.write(WEIGHTS[start:])

    def begin(self, status, length):
        self.send_response(status)
        self.send_header("Content-Length", str(length))
        self.send_header("ETag", f'"{hashlib.sha256(WEIGHTS).hexdigest()}"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()

    def log_message(self, *_):
        pass


class DownloadTest(unittest.TestCase):
    def setUp(self):
        Hub.ranges.clear()
        hub = HTTPServer(("127.0.0.1", 0), Hub)
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        folder = tempfile.TemporaryDirectory()
        address = mock.patch.object(
            download, "hf_hub_url", lambda _, name: f"http://127.0.0.1:{hub.server_port}/{name}"
        )
        address.start()
        for clean_up in (hub.server_close, hub.shutdown, folder.cleanup, address.stop):
            self.addCleanup(clean_up)
        self.folder = Path(folder.name)

    def test_an_interrupted_download_carries_on(self):
        (self.folder / "weights.partial").write_bytes(WEIGHTS[:1000])
        for _ in range(2):
            self.assertEqual(download.download("a/b", "weights", self.folder).read_bytes(), WEIGHTS)
        self.assertEqual(Hub.ranges, ["bytes=1000-"])

    def test_a_damaged_file_is_named_and_fetched_anew(self):
        (self.folder / "weights.partial").write_bytes(b"x" * 1000)
        with self.assertRaisesRegex(ValueError, "weights arrived damaged"):
            download.download("a/b", "weights", self.folder)
        self.assertEqual(list(self.folder.iterdir()), [])
        self.assertEqual(download.download("a/b", "weights", self.folder).read_bytes(), WEIGHTS)
