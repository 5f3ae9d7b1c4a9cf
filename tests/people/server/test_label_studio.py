from xml.etree import ElementTree

import pytest

from lowres_ner.plugin import EntityType, Schema
from lowres_ner_server.config import write_config

TEXT = "😀 مەمەت\r\nقەشقەرگە باردى"
CONFIG = """<View><Labels name="ner" toName="body"><Label value="Suspect"/><Label value="Other"/></Labels>
<Text name="body" value="$story"/></View>"""


def test_label_studio_gets_one_result_a_task_in_the_project_s_own_names(tagger, connect):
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
def test_a_config_that_does_not_fit_is_an_error_and_not_an_empty_answer(tagger, connect, config):
    body = {"tasks": [{"data": {"text": TEXT}}], "label_config": config}
    response = connect(tagger).post("/predict", json=body)
    assert response.status_code == 422 and "labelling config" in response.json()["detail"]


@pytest.mark.parametrize(("action", "status"), [("ANNOTATION_CREATED", 201), ("TASKS_DELETED", 200)])
def test_every_webhook_event_is_acknowledged(tagger, connect, action, status):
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


def test_the_labelling_config_of_any_language_asks_for_its_script(cli):
    command = ("labelling-config", "--schema", "general")
    assert (refused := cli(*command)).exit_code == 2 and "--script Latn" in refused.stderr
    assert "direction: rtl" in cli(*command, "--script", "Hebr").stdout


def test_a_config_without_a_schema_lists_those_of_the_language(cli):
    result = cli("labelling-config", "--lang", "ug")
    assert result.exit_code == 2 and "bilegalnerd" in result.stderr and "kaznerd" not in result.stderr


def test_too_many_tasks_are_refused_as_too_large(tagger, connect):
    response = connect(tagger).post("/predict", json={"tasks": [{}] * 100_000})
    assert response.status_code == 413 and "10,000 tasks" in response.json()["detail"]
