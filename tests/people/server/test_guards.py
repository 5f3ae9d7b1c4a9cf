"""Who may call a server, and how much they may send."""

import logging
import queue
import signal
import socket
import sys
from pathlib import Path
from urllib.request import url2pathname

import httpx
import pytest
from fastapi.testclient import TestClient

from lowres_ner_server.app import create_app
from lowres_ner_server.web import limits, open_private, private_app
from lowres_ner_server.web.limits import MAX_BODY

HALF_A_BODY = b'POST /tag HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n{"te'


def open_socket(address, sent):
    connection = socket.create_connection(("127.0.0.1", httpx.URL(address).port), timeout=30)
    connection.sendall(sent)
    return connection


def test_foreign_hosts_and_origins_are_refused(tagger, connect):
    client = connect(tagger)
    for host in ("localhost:8000", "[::1]:8000", "127.0.0.1"):
        assert client.get("/", headers={"Host": host}).status_code == 200
    for host in ("example.org", "127.0.0.1.example.org", "example.org@localhost", ""):
        assert client.get("/", headers={"Host": host}).status_code == 403
    for origin in ("http://example.org", "http://127.0.0.1:8001", "null"):
        assert client.post("/extract", headers={"Origin": origin}).status_code == 403


def test_a_token_guards_all_but_the_health_check(tagger, connect):
    client = connect(tagger, token="sésame", local=False)
    assert client.get("/health").json()["status"] == "UP"
    for header in (b"", b"Bearer no", b"Basic ???", b"Bearer \xff"):
        answer = client.get("/model", headers={"Authorization": header})
        assert answer.status_code == 401 and "the token is wrong" in answer.json()["detail"]
    assert "needs its token" in client.get("/").json()["detail"]
    assert client.get("/model", auth=("anyone", "sésame")).status_code == 200
    bearer = {"Authorization": "Bearer abc", "Host": "office.example"}
    assert connect(tagger, token="abc", local=False).get("/model", headers=bearer).status_code == 200


@pytest.mark.parametrize("token", [" ", "x", "fifteen-letters"])
def test_an_address_beyond_loopback_needs_a_long_token(cli, tmp_path, token):
    result = cli("serve", "--model", tmp_path, "--host", "0.0.0.0", "--token", token)
    assert result.exit_code == 2 and "needs a token of at least 16" in result.stderr


def test_a_private_page_gives_its_data_only_to_the_holder_of_its_random_token():
    app = private_app("serve.html")
    app.get("/secret")(lambda: "a name")
    client, bearer = TestClient(app, base_url="http://127.0.0.1:8000"), {"Authorization": f"Bearer {app.state.token}"}
    assert len(app.state.token) >= 32 and app.state.token != private_app("serve.html").state.token
    for path in ("/secret", "/openapi.json", "/static/../secret"):
        assert client.get(path).status_code == 401
    for path in ("/", "/static/page.js"):
        assert app.state.token not in client.get(path).raise_for_status().text
    answer = client.get("/secret", headers=bearer)
    assert answer.json() == "a name" and "set-cookie" not in answer.headers
    assert answer.headers["cache-control"] == "no-store"
    assert "frame-ancestors 'none'" in answer.headers["content-security-policy"]
    for foreign in ({"Origin": "http://127.0.0.1:8001"}, {"Host": "example.org"}):
        assert client.get("/secret", headers=bearer | foreign).status_code == 403


def test_a_large_body_is_refused_with_or_without_its_length(tagger, connect):
    client, body = connect(tagger), b" " * (MAX_BODY + 1)
    for path in ("/tag", "/extract"):
        assert client.post(path, content=body).status_code == 413
        assert client.post(path, content=iter([body])).status_code == 413


def test_large_bodies_beyond_the_allowance_get_503_and_small_ones_pass(tagger, listening, monkeypatch):
    monkeypatch.setattr(limits, "MAX_HELD_LARGE", MAX_BODY)
    address, large = listening(create_app(tagger)), {"text": " " * 200_000}
    with httpx.Client(base_url=address, timeout=30, trust_env=False) as client:
        with open_socket(address, HALF_A_BODY % MAX_BODY):
            assert client.post("/tag", json={"text": "ئۇ"}).status_code == 200
            refused = client.post("/tag", json=large)
            assert refused.status_code == 503 and refused.headers["Retry-After"]
        client.get("/health")
        assert client.post("/tag", json=large).status_code == 200


def test_a_half_sent_request_times_out(tagger, listening, monkeypatch):
    monkeypatch.setattr(limits, "IDLE_TIMEOUT", 0.3)
    address = listening(create_app(tagger))
    with open_socket(address, HALF_A_BODY % 50) as body, open_socket(address, b"POST /tag HTTP/1.1\r\nHo") as head:
        assert body.recv(100).startswith(b"HTTP/1.1 408") and head.recv(100) == b""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT for one process")
def test_a_half_sent_request_does_not_hold_up_the_stop(model, process):
    with process("serve", "--model", model, "--port", 0) as server:
        address = server.stderr.readline().split()[2]
        with open_socket(address, HALF_A_BODY % 50) as connection:
            httpx.get(f"{address}/health", trust_env=False)
            server.send_signal(signal.SIGINT)
            assert connection.recv(100).startswith(b"HTTP/1.1 503")
            said = server.communicate(timeout=30)[1]
    assert server.returncode == 0 and "Stopped." in said and "Traceback" not in said


def test_a_failure_is_logged_without_the_text(tagger, connect, caplog):
    def broken(passages):
        raise ValueError(passages)

    tagger.scorer = broken
    with caplog.at_level(logging.DEBUG):
        response = connect(tagger).post("/tag", json={"text": "مەمەت"})
    assert response.status_code == 500 and "ValueError" in caplog.text
    assert "مەمەت" not in caplog.text + response.text


def test_the_browser_gets_the_token_from_a_private_file_and_not_from_its_arguments(monkeypatch):
    app, opened, seen = private_app("review.html"), queue.Queue(), {}

    def run(app, listener):
        seen["argument"] = opened.get(timeout=30)
        path = Path(url2pathname(seen["argument"].removeprefix("file:")))
        seen.update(content=path.read_text("utf-8"), mode=path.parent.stat().st_mode, host=listener.getsockname()[0])

    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr("lowres_ner_server.web.listening._at_desktop", lambda: True)
    monkeypatch.setattr("lowres_ner_server.web.listening._run", run)
    open_private(app)
    assert app.state.token in seen["content"] and app.state.token not in seen["argument"]
    assert seen["host"] == "127.0.0.1" and (sys.platform == "win32" or seen["mode"] & 0o077 == 0)
