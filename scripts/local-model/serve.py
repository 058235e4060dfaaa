"""Serves one model on a loopback port, in as much of Chat Completions as guided mode uses.

Usage: serve.py MODEL.gguf PORT NAME
"""

import json
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine import Engine

LARGEST_REQUEST = 4 * 1024 * 1024
LONGEST_REPLY = 2000


class Server(ThreadingHTTPServer):
    def __init__(self, model: Path, port: int, name: str) -> None:
        # It listens first, so that an early request waits for the model and is not refused.
        super().__init__(("127.0.0.1", port), Handler)
        self.name, self.busy = name, Lock()
        self.engine: Future[Engine] = ThreadPoolExecutor().submit(load, model)


def load(model: Path) -> "Engine":
    from engine import Engine

    return Engine(model)


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        self.reply(HTTPStatus.OK, {"data": [{"id": self.server.name}]})

    def do_POST(self) -> None:
        if error := self.server.engine.exception():
            return self.refuse(f"The local model could not be loaded: {error}")
        try:
            request = json.loads(self.rfile.read(min(int(self.headers["Content-Length"]), LARGEST_REQUEST)))
            messages = [(str(message["role"]), str(message["content"])) for message in request["messages"]]
        except (KeyError, TypeError, ValueError) as error:
            return self.refuse(f"The request cannot be read: {error!r}")
        if request.get("tools") or not messages:
            return self.refuse("The local model takes messages and no tools. It works in guided mode.")
        # A client that hangs up has pressed Stop.
        with self.server.busy, suppress(ConnectionError):
            self.complete(messages, request)

    def complete(self, messages: list[tuple[str, str]], request: dict[str, Any]) -> None:
        engine = self.server.engine.result()
        try:
            read = engine.read(messages)
        except OverflowError as error:
            return self.refuse(str(error))
        self.begin(HTTPStatus.OK, "text/event-stream")
        schema = request.get("response_format", {}).get("json_schema", {}).get("schema")
        written, reason = 0, "stop"
        for written, piece in enumerate(engine.write(schema), 1):
            self.event({"choices": [{"delta": {"content": piece}}]})
            if written >= request.get("max_tokens", LONGEST_REPLY):
                reason = "length"
                break
        usage = {"prompt_tokens": read, "completion_tokens": written}
        self.event({"choices": [{"delta": {}, "finish_reason": reason}], "usage": usage})
        self.wfile.write(b"data: [DONE]\n\n")

    def event(self, data: object) -> None:
        self.wfile.write(f"data: {json.dumps(data)}\n\n".encode())

    def refuse(self, reason: str) -> None:
        self.reply(HTTPStatus.BAD_REQUEST, {"error": {"message": reason}})

    def reply(self, status: HTTPStatus, body: object) -> None:
        self.begin(status, "application/json")
        self.wfile.write(json.dumps(body).encode())

    def begin(self, status: HTTPStatus, content_type: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()


if __name__ == "__main__":
    Server(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3]).serve_forever()
