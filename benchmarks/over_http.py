"""Start a server on a free loopback port, send it a file's lines, and stop it.

    python benchmarks/over_http.py MODEL each|all|redact FILE

`each` tags a line a request, `all` a thousand lines a request, and `redact` redacts a line a request.
"""

import http.client
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

LINES_A_REQUEST = 1000


@contextmanager
def server(model: str) -> Iterator[int]:
    command = [sys.executable, "-m", "lowres_ner", "serve", "--model", model, "--port", "0"]
    environment = {**os.environ, "LOWRES_NER_TOKEN": ""}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        assert process.stderr
        try:
            if not (address := re.search(r"127\.0\.0\.1:(\d+)", said := process.stderr.readline())):
                raise SystemExit(f"the server did not start: {said}")
            yield int(address[1])
        finally:
            process.terminate()


def client(port: int, route: str = "/tag") -> Callable[[str | list[str]], tuple[int, bytes]]:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)

    def ask(text: str | list[str]) -> tuple[int, bytes]:
        body = json.dumps({"text" if isinstance(text, str) else "texts": text}, ensure_ascii=False).encode()
        connection.request("POST", route, body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        return response.status, response.read()

    return ask


def main(model: str, how: str, file: str) -> None:
    lines = Path(file).read_text("utf-8").rstrip("\n").split("\n")
    batches = [lines[first : first + LINES_A_REQUEST] for first in range(0, len(lines), LINES_A_REQUEST)]
    with server(model) as port:
        for status, answer in map(
            client(port, "/redact" if how == "redact" else "/tag"), batches if how == "all" else lines
        ):
            if status != 200:
                raise SystemExit(f"the server answered {status}: {answer.decode()}")


if __name__ == "__main__":
    main(*sys.argv[1:])
