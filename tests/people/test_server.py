import asyncio
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

pytest.importorskip("fastapi")
import httpx
from fastapi.testclient import TestClient

import lowres_ner
from lowres_ner.plugin import EntityType, Schema
from lowres_ner_server.app import create_app
from lowres_ner_server.batching import Batcher
from lowres_ner_server.config import write_config
from lowres_ner_server.guard import MAX_BODY

TEXT = "😀 مەمەت\r\nقەشقەرگە باردى"
CONFIG = """<View><Labels name="ner" toName="body"><Label value="Suspect"/><Label value="Other"/></Labels>
<Text name="body" value="$story"/></View>"""


@pytest.fixture
def tagger(fake):
    return fake({"مەمەت": "B-NHCS", "قەشقەرگە": "B-NS"})


def connect(tagger, **options):
    return TestClient(create_app(tagger, **options), base_url="http://127.0.0.1:8000")


def test_tag_takes_one_text_or_many(tagger):
    client = connect(tagger)
    one = client.post("/tag", json={"text": TEXT}).json()
    assert [(e["start"], e["end"], e["label"]) for e in one["entities"]] == [(2, 7, "NHCS"), (9, 17, "NS")]
    many = client.post("/tag", json={"texts": ["", TEXT]}).json()
    assert many == {"documents": [{"text": "", "entities": []}, one]}


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"{}",
        b'{"text": 1}',
        b'{"text": "a", "texts": []}',
        rb'{"text": "\ud800"}',
        b"[" * 9999,
    ],
)
def test_a_bad_request_gets_a_message(tagger, body):
    response = connect(tagger).post("/tag", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code in (400, 422) and isinstance(response.json()["detail"], str)


def test_the_api_is_documented_without_the_internet(tagger):
    client = connect(tagger)
    assert "/tag" in client.get("/openapi.json").json()["paths"]
    page = client.get("/docs").text
    assert "POST /tag" in page and "//" not in page


def test_foreign_hosts_and_origins_are_refused(tagger):
    client = connect(tagger)
    for host in ("localhost:8000", "[::1]:8000", "127.0.0.1"):
        assert client.get("/", headers={"Host": host}).status_code == 200
    for host in ("example.org", "127.0.0.1.example.org", "example.org@localhost", ""):
        assert client.get("/", headers={"Host": host}).status_code == 403
    assert client.post("/extract", headers={"Origin": "http://example.org"}).status_code == 403


def test_a_token_guards_all_but_the_health_check(tagger):
    client = connect(tagger, token="sésame", local=False)
    assert client.get("/health").json()["status"] == "UP"
    for header in (b"", b"Bearer no", b"Basic ???", b"Bearer \xff"):
        assert client.get("/model", headers={"Authorization": header}).status_code == 401
    assert client.get("/model", auth=("anyone", "sésame")).status_code == 200
    bearer = {"Authorization": "Bearer abc", "Host": "office.example"}
    assert connect(tagger, token="abc", local=False).get("/model", headers=bearer).status_code == 200


def test_an_address_beyond_loopback_needs_a_token(cli, tmp_path):
    result = cli("serve", "--model", tmp_path, "--host", "0.0.0.0", "--token", " ")
    assert result.exit_code == 2 and "needs a token" in result.stderr


def test_a_large_body_is_refused_with_or_without_its_length(tagger):
    client, body = connect(tagger), b" " * (MAX_BODY + 1)
    for path in ("/tag", "/extract"):
        assert client.post(path, content=body).status_code == 413
        assert client.post(path, content=iter([body])).status_code == 413


def test_a_failure_is_logged_without_the_text(tagger, caplog):
    def broken(passages):
        raise ValueError(passages)

    tagger.scorer = broken
    with caplog.at_level(logging.DEBUG):
        response = connect(tagger).post("/tag", json={"text": TEXT})
    assert response.status_code == 500 and "ValueError" in caplog.text
    assert "مەمەت" not in caplog.text + response.text


def test_health_and_setup_answer_while_the_model_is_busy(tagger, serving):
    started, release, scorer = threading.Event(), threading.Event(), tagger.scorer

    def slow(passages):
        started.set()
        release.wait(30)
        return scorer(passages)

    tagger.scorer = slow
    with (
        httpx.Client(base_url=serving(tagger), timeout=20, trust_env=False) as client,
        ThreadPoolExecutor() as pool,
    ):
        busy = pool.submit(client.post, "/tag", json={"text": TEXT})
        assert started.wait(20)
        answers = client.get("/health").status_code, client.post("/setup", json={}).json(), busy.done()
        release.set()
    assert answers == (200, {"model_version": "v1"}, False)


def test_concurrent_answers_equal_sequential_ones(model, starter, serving):
    with httpx.Client(base_url=serving(lowres_ner.load(model)), timeout=20, trust_env=False) as client:

        def ask(record):
            return client.post("/tag", json={"text": record.text}).raise_for_status().json()

        with ThreadPoolExecutor(16) as pool:
            assert list(pool.map(ask, starter.test)) == list(map(ask, starter.test))


def test_a_starter_model_tags_but_does_not_redact(fake):
    client = connect(fake(starter=True))
    assert client.post("/tag", json={"text": TEXT}).status_code == 200
    assert "starter" in client.post("/redact", json={"text": TEXT}).json()["detail"]


def test_label_studio_gets_one_result_a_task_in_the_project_s_own_names(tagger):
    stories = ["ھېچكىم", TEXT, "被告人盗窃", None]
    tasks = [{"id": number, "data": {"story": story}} for number, story in enumerate(stories)]
    body = {"tasks": tasks, "project": "1.17", "label_config": CONFIG, "params": {"login": None}}
    results = connect(tagger).post("/predict", json=body).json()["results"]
    assert [len(result["result"]) for result in results] == [0, 1, 0, 0]
    assert {result["model_version"] for result in results} == {"v1"}
    (region,) = results[1]["result"]
    assert (region["from_name"], region["to_name"], region["type"]) == ("ner", "body", "labels")
    assert region["value"] == {"start": 2, "end": 7, "text": "مەمەت", "labels": ["Suspect"]}


@pytest.mark.parametrize("config", ["<View", "<View/>", CONFIG, "<!DOCTYPE View []>" + CONFIG])
def test_a_config_that_does_not_fit_is_an_error_and_not_an_empty_answer(tagger, config):
    body = {"tasks": [{"data": {"text": TEXT}}], "label_config": config}
    response = connect(tagger).post("/predict", json=body)
    assert response.status_code == 422 and "labelling config" in response.json()["detail"]


@pytest.mark.parametrize(("action", "status"), [("ANNOTATION_CREATED", 201), ("TASKS_DELETED", 200)])
def test_every_webhook_event_is_acknowledged(tagger, action, status):
    assert connect(tagger).post("/webhook", json={"action": action, "project": {"id": 1}}).status_code == status


def test_the_labelling_config_has_the_schema_s_types_and_the_script_s_direction(cli, model):
    config = cli("labelling-config", "--model", model).stdout
    assert len(list(ElementTree.fromstring(config).iter("Label"))) == 10 and "direction: rtl" in config
    assert cli("labelling-config", "--schema", "bilegalnerd").stdout == config
    assert "rtl" not in cli("labelling-config", "--model", model, "--script", "Latn").stdout
    assert cli("labelling-config").exit_code == 2
    markup = '"><b>&'
    view = ElementTree.fromstring(write_config(Schema("s", [EntityType(markup)]), "ltr"))
    assert [label.get("value") for label in view.iter("Label")] == [markup]


def test_the_labelling_config_takes_a_schema_file(cli, tmp_path):
    schema = tmp_path / "court.toml"
    schema.write_text("[types.WITNESS]\nperson = true\n[types.VILLAGE]\n", "utf-8")
    view = ElementTree.fromstring(cli("labelling-config", "--lang", "ug", "--schema", schema).stdout)
    assert [label.get("value") for label in view.iter("Label")] == ["WITNESS", "VILLAGE"]
    assert "--lang" in cli("labelling-config", "--schema", schema).stderr


def test_texts_that_wait_together_are_scored_apart_and_share_no_refusal(tagger):
    sizes, queued = [], threading.Event()

    def scorer(passages):
        queued.wait()
        sizes.append(len(passages))
        return tagger.scorer(passages)

    async def ask(texts):
        batcher = Batcher(lowres_ner.Tagger(scorer, tagger.manifest))
        answers = [asyncio.create_task(batcher(lowres_ner.Document(text))) for text in texts]
        await asyncio.sleep(0)
        queued.set()
        return await asyncio.gather(*answers, return_exceptions=True)

    texts = [f"{'ئۇ ' * count}مەمەت" for count in range(12)]
    *before, refused, last = asyncio.run(ask([*texts, "ལྷ་སར་ཕྱིན།", ""]))
    assert [*before, last] == list(map(tagger, [*texts, ""]))
    assert "Tibt" in str(refused) and set(sizes) == {1}


def test_a_failing_model_leaves_no_request_waiting(tagger):
    client = connect(lowres_ner.Tagger(lambda passages: 1 / 0, tagger.manifest))
    assert client.post("/tag", json={"text": TEXT}).status_code == 500


def test_the_labelling_config_of_any_language_asks_for_its_script(cli):
    command = ("labelling-config", "--schema", "general")
    assert (refused := cli(*command)).exit_code == 2 and "--script Latn" in refused.stderr
    assert "direction: rtl" in cli(*command, "--script", "Hebr").stdout


def test_a_config_without_a_schema_lists_those_of_the_language(cli):
    result = cli("labelling-config", "--lang", "ug")
    assert result.exit_code == 2 and "bilegalnerd" in result.stderr and "kaznerd" not in result.stderr
