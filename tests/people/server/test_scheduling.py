"""Several requests at once."""

import asyncio
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import lowres_ner
from lowres_ner.errors import DataError
from lowres_ner_server import scheduling
from lowres_ner_server.app import create_app
from lowres_ner_server.batching import Batcher

TEXT = "😀 مەمەت\r\nقەشقەرگە باردى"


async def together(scorer, tagger, queued, texts):
    """Each text's answer or error. `queued` is set once all of them wait."""
    batcher = Batcher(lowres_ner.Tagger(scorer, tagger.manifest))
    answers = [asyncio.create_task(batcher(lowres_ner.Document(text))) for text in texts]
    await asyncio.sleep(0)
    queued.set()
    return await asyncio.gather(*answers, return_exceptions=True)


def test_health_and_setup_answer_while_the_model_is_busy(tagger, listening):
    started, release, scorer = threading.Event(), threading.Event(), tagger.scorer

    def slow(passages):
        started.set()
        release.wait(30)
        return scorer(passages)

    tagger.scorer = slow
    with (
        httpx.Client(base_url=listening(create_app(tagger)), timeout=20, trust_env=False) as client,
        ThreadPoolExecutor() as pool,
    ):
        busy = pool.submit(client.post, "/tag", json={"text": TEXT})
        assert started.wait(20)
        answers = client.get("/health").status_code, client.post("/setup", json={}).json(), busy.done()
        release.set()
    assert answers == (200, {"model_version": "v1"}, False)


def test_concurrent_answers_equal_sequential_ones(model, starter, listening):
    address = listening(create_app(lowres_ner.load(model)))
    with httpx.Client(base_url=address, timeout=20, trust_env=False) as client:

        def ask(record):
            return client.post("/tag", json={"text": record.text}).raise_for_status().json()

        with ThreadPoolExecutor(16) as pool:
            assert list(pool.map(ask, starter.test)) == list(map(ask, starter.test))


def test_texts_that_wait_together_are_scored_apart_and_share_no_refusal(tagger):
    sizes, queued = [], threading.Event()

    def scorer(passages):
        queued.wait()
        sizes.append(len(passages))
        return tagger.scorer(passages)

    texts = [f"{'ئۇ ' * count}مەمەت" for count in range(12)]
    *before, refused, last = asyncio.run(together(scorer, tagger, queued, [*texts, "ལྷ་སར་ཕྱིན།", ""]))
    assert [*before, last] == list(map(tagger, [*texts, ""]))
    assert "Tibt" in str(refused) and set(sizes) == {1}


def test_a_failing_model_leaves_no_request_waiting(tagger, connect):
    client = connect(lowres_ner.Tagger(lambda passages: 1 / 0, tagger.manifest))
    assert client.post("/tag", json={"text": TEXT}).status_code == 500


@pytest.mark.parametrize("failure", [DataError, ValueError])
def test_an_error_in_scoring_reaches_only_the_request_that_caused_it(tagger, failure):
    queued = threading.Event()

    def scorer(passages):
        queued.wait()
        if passages == [["سىر"]]:
            raise failure("سىر")
        return tagger.scorer(passages)

    answers = asyncio.run(together(scorer, tagger, queued, [TEXT] * 8 + ["سىر", TEXT]))
    assert isinstance(answers.pop(8), failure) and answers == [tagger(TEXT)] * 9


def test_a_job_pauses_while_a_shorter_request_runs_but_is_not_starved(monkeypatch):
    short = scheduling.Lane(asyncio.Semaphore())
    job = scheduling.Job(scheduling.Lane(asyncio.Semaphore(), [short]))
    short.count(1)
    with ThreadPoolExecutor() as pool:
        monkeypatch.setattr(scheduling, "LONGEST_PAUSE", 60)
        paused = pool.submit(job.checkpoint)
        with pytest.raises(TimeoutError):
            paused.result(0.2)
        short.count(-1)
        paused.result(30)
        short.count(1)
        monkeypatch.setattr(scheduling, "LONGEST_PAUSE", 0.01)
        pool.submit(job.checkpoint).result(30)


@pytest.mark.parametrize("route", ["/tag", "/redact", "/predict"])
def test_long_jobs_run_singly_let_others_pass_and_stop_when_their_clients_leave(tagger, listening, route):
    started, release, scorer, scored = threading.Event(), threading.Event(), tagger.scorer, []

    def slow(passages):
        if passages[0][0] in ("بىر", "ئىككى"):
            scored.extend(forms[0] for forms in passages)
            started.set()
            release.wait(30)
        return scorer(passages)

    def send(word):
        text = f"{word} {'ئا' * 500}\n" * 1000
        body = json.dumps({"tasks": [{"data": {"text": text}}]} if route == "/predict" else {"text": text})
        head = f"POST {route} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        connection = socket.create_connection(("127.0.0.1", httpx.URL(address).port))
        connection.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        return connection

    tagger.scorer = slow
    address = listening(create_app(tagger))
    with httpx.Client(base_url=address, timeout=30, trust_env=False) as client:
        with send("بىر"):
            assert started.wait(30)
            with send("ئىككى"):
                for text in (TEXT, TEXT * 500):
                    assert client.post("/tag", json={"text": text}).json()["entities"]
        client.get("/health")
        release.set()
        # This long request gets its turn only when the others are over.
        assert client.post("/tag", json={"text": " " * 300_000}).status_code == 200
    assert set(scored) == {"بىر"} and len(scored) < 500
