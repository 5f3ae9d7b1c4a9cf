import csv
import json
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

import lowres_ner
from lowres_ner.benchmarking import planning, worker
from lowres_ner.benchmarking.grid import read_grid
from lowres_ner.benchmarking.rows import rows
from lowres_ner.errors import EncoderUnavailable, UsageError
from lowres_ner.plugin import registry
from lowres_ner.text import Document, Span

CRF = {"lang": "und", "data": "corpus.jsonl", "recipes": "crf"}
GRID = """
lang = "und"
data = "corpus.jsonl"
seeds = [0, 1]
recipes = ["crf"]

[[cells]]
name = "=blind <b>|_$x$"
recipe = "crf"
settings = { options.l1 = 1000 }
published = { f1 = 73.67, source = "A paper" }

[[cells]]
name = "short"
recipe = "crf"
seeds = 0
sweep = { options.iterations = [1, 3] }
"""


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    records = [Document(f"Dolma{n % 7} went home on day {n}", [Span(0, 6, "PER")]) for n in range(100)]
    lowres_ner.write(records, "corpus.jsonl")
    Path("grid.toml").write_text(GRID)


@pytest.fixture
def started(monkeypatch):
    """Runs each cell in this process, which is quicker, and lists their arguments."""
    calls = []

    def run(command, input, check):
        arguments, problem_file, _ = json.loads(input)
        calls.append(arguments)
        worker._attempt(arguments, Path(problem_file))
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(worker, "subprocess", type("Fake", (), {"run": run}))
    monkeypatch.setattr("lowres_ner.report.plots.curves", lambda histories: [])
    return calls


def markdown_rows(text):
    head, _, *body = ([cell.strip() for cell in line[1:-1].split(" | ")] for line in re.findall(r"(?m)^\|.*", text))
    return {cells[0]: dict(zip(head, cells, strict=False)) for cells in body}


def edit_metrics(folder, **changes):
    path = Path(folder) / "metrics.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def test_a_grid_gives_every_format_with_means_and_the_paired_test(cli, started):
    result = cli("benchmark", "grid.toml", "--out", "out")
    assert result.exit_code == 0
    assert result.stderr.index("Estimated time") < result.stderr.index("Cell 1 of 6")
    files = {path.suffix: path.read_text(encoding="utf-8") for path in Path("out").glob("results.*")}
    first, blind, *swept = json.loads(files[".json"])["rows"]
    assert (first["f1"], first["deviation"], blind["paired"]["difference"]) == (1, 0, -1)
    assert blind["paired"]["p_value"] < 0.01
    assert [row["name"] for row in swept] == ["short, options.iterations=1", "short, options.iterations=3"]
    assert result.stdout == files[".md"]
    assert r"=blind \<b\>\|\_\$x\$" in files[".md"]
    assert r"\textless{}b\textgreater{}\textbar{}\_\$x\$" in files[".tex"]
    assert list(csv.DictReader(files[".csv"].splitlines()))[1]["name"].startswith("'=")
    assert "± 0.0" not in files[".md"] and 'Every seed gave the same F1 for "crf"' in files[".md"]
    assert files[".tex"].count("rule\n") == 3 and "hline" not in files[".tex"]
    assert "<b>|" not in files[".html"]
    assert "Test F1 by options.iterations" in files[".html"]
    assert all("73.67" in files[suffix] for suffix in (".md", ".tex", ".html"))


def test_a_finished_cell_is_skipped_only_while_its_settings_and_data_are_the_same(started):
    lowres_ner.benchmark(CRF, "out")
    lowres_ner.benchmark(CRF, "out")
    assert len(started) == 1
    lowres_ner.benchmark(CRF | {"settings": {"options.l2": 2}}, "out")
    Path("corpus.jsonl").write_text(Path("corpus.jsonl").read_text().replace("PER", "WHO"))
    lowres_ner.benchmark(CRF, "out")
    assert len(started) == len(list(Path("out").glob("cells/*/metrics.json"))) == 3


@pytest.fixture
def epochs(monkeypatch):
    """Stands for a release's defaults: what the CRF's method settles an automatic number of epochs to."""
    default = [3]

    def prepare(corpus, recipe):
        return recipe.updated({"train.epochs": default[0]}) if recipe.train.epochs == "auto" else recipe

    monkeypatch.setitem(registry.methods.claims(), "crf", [("test", replace(registry.methods["crf"], prepare=prepare))])
    return default


def test_a_cell_is_named_by_its_settled_settings(started, epochs):
    lowres_ner.benchmark(CRF, "out")
    lowres_ner.benchmark(CRF | {"settings": {"train.epochs": 3}}, "out")
    assert len(started) == 1
    epochs[0] = 6
    (row,) = lowres_ner.benchmark(CRF | {"seeds": [0, 1]}, "out")["rows"]
    recipes = (
        json.loads(Path("out/cells", run["folder"], "metrics.json").read_bytes())["recipe"] for run in row["runs"]
    )
    assert [recipe["train"]["epochs"] for recipe in recipes] == [6, 6]


def test_tables_only_shows_a_cell_that_was_settled_otherwise_and_says_so(started, epochs):
    def status(**changes):
        return lowres_ner.benchmark(CRF | changes, "out", tables_only=True)["rows"][0]["status"]

    lowres_ner.benchmark(CRF | {"settings": {"options.l2": 2}}, "out")
    assert status() == "not run"
    lowres_ner.benchmark(CRF, "out")
    epochs[0] = 6
    assert status() == "finished"
    assert "with train.epochs=3." in Path("out/results.md").read_text("utf-8")
    Path("corpus.jsonl").write_text(Path("corpus.jsonl").read_text().replace("day 99", "day 98 again"))
    assert status() == "not run"


def test_tables_only_and_a_dry_run_train_nothing(cli, started):
    assert "6 to run" in cli("benchmark", "grid.toml", "--out", "out", "--dry-run").stderr
    assert not Path("out").exists()
    lowres_ner.benchmark(CRF, "out")
    table = cli("benchmark", "grid.toml", "--out", "out", "--tables-only").stdout
    assert {"F1": "100.0", "Seeds": "1 of 2"}.items() <= markdown_rows(table)["crf"].items()
    assert table.count("not run") == 3
    assert len(started) == 1


def test_a_run_made_elsewhere_can_be_a_row(started):
    lowres_ner.run("und", data="corpus.jsonl", recipe="crf", settings={"options.l1": 1000}, out="old")
    cells = [{"name": "old", "runs": "old"}, {"name": "gone", "runs": "gone"}]
    _, old, gone = lowres_ner.benchmark(CRF | {"cells": cells}, "out")["rows"]
    assert (old["paired"]["difference"], gone["status"], len(started)) == (-1, "not run", 1)


def test_a_failed_cell_leaves_the_rest_to_run_in_their_own_processes(cli):
    Path("grid.toml").write_text(
        'lang = "und"\ndata = ["absent.conll", "corpus.jsonl"]\n'
        '[[cells]]\nname = "crf"\nrecipe = "crf"\nsweep = { options.iterations = [8, 9] }'
    )
    (blocked,) = planning.Planner(Path("out/cells")).cells(rows(*read_grid("grid.toml"))[2])
    blocked.folder.parent.mkdir(parents=True)
    blocked.folder.touch()
    result = cli("benchmark", "grid.toml", "--out", "out")
    assert result.exit_code == 1
    assert "failed: absent.conll" in result.stdout
    assert re.search("iterations=8: failed: .* is a file", result.stdout)
    assert markdown_rows(result.stdout)["crf, options.iterations=9"]["F1"] == "100.0"


def test_a_killed_cell_shows_as_failed(monkeypatch):
    killed = type("Fake", (), {"run": lambda *args, **more: subprocess.CompletedProcess([], -9)})
    monkeypatch.setattr(worker, "subprocess", killed)
    (row,) = lowres_ner.benchmark(CRF, "out")["rows"]
    assert row["status"] == "failed"
    assert "memory" in row["runs"][0]["reason"]


@pytest.mark.parametrize("in_planning", [True, False])
def test_an_encoder_that_cannot_be_had_shows_as_not_run_and_is_tried_again(cli, started, monkeypatch, in_planning):
    tries = []

    def run(*job, **arguments):
        tries.append(job)
        raise EncoderUnavailable("it could not be downloaded")

    monkeypatch.setitem(vars(lowres_ner), "run", run)
    if in_planning:
        monkeypatch.setattr(planning, "settle", run)
    for _ in range(2):
        result = cli("benchmark", "--lang", "und", "--data", "corpus.jsonl", "--recipe", "crf")
    assert (result.exit_code, len(tries)) == (0, 2)
    assert "not run: it could not be downloaded" in result.stdout


def test_under_a_launcher_all_ranks_run_the_same_cells_and_only_the_first_writes(started, monkeypatch):
    calls = {"1": [], "0": []}
    monkeypatch.setenv("WORLD_SIZE", "2")
    monkeypatch.setattr(planning, "settle", lambda job: job)  # The two ranks take turns here, and cannot meet.
    for rank, own in calls.items():
        monkeypatch.setenv("RANK", rank)
        monkeypatch.setitem(vars(lowres_ner), "run", lambda own=own, **arguments: own.append(arguments))
        lowres_ner.benchmark("grid.toml", "out")
        assert Path("out/results.md").exists() == (rank == "0")
    assert calls["0"] == calls["1"]
    assert (len(calls["0"]), started) == (6, [])


def test_a_method_without_an_encoder_runs_once_and_data_sets_know_their_language():
    grid = {"data": "bilegalnerd", "encoders": ["mbert", "xlmr"], "recipes": ["crf", "default"], "text": "more.txt"}
    found = rows(*read_grid(grid))
    assert [row.name for row in found] == ["crf", "mbert default", "xlmr default"]
    assert [row.arguments["text"] for row in found] == [[], ["more.txt"], ["more.txt"]]
    assert found[0].corpus == "bilegalnerd (ug)"


def test_paths_start_from_the_grid_file(tmp_path, monkeypatch):
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert Path(rows(*read_grid(tmp_path / "grid.toml"))[0].arguments["data"]) == tmp_path / "corpus.jsonl"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"encoder": "mbert"}, 'Did you mean "encoders"'),
        ({"cells": [{"name": "a", "recipes": "crf"}]}, 'cell 1: unknown key "recipes"'),
        ({"cells": [{"name": "a", "published": {"f1": 1, "source": "", "F": 1}}]}, 'unknown key "F"'),
        ({"cells": [{"name": "crf", "recipe": "bilstm"}]}, "Rename one"),
        ({"cells": [{"name": "a", "settings": {"train.epoch": 1}}]}, "train.epochs"),
        ({"sweep": {"options.l1": 1}}, "list of values"),
        ({"reference": "crv"}, "reference row"),
        ({"lang": []}, "one language"),
        ({"encoders": "mbert"}, "none of these recipes uses an encoder"),
        ({"text": "corpus.jsonl"}, "none of these recipes uses unlabelled text"),
        ({"seeds": []}, "seeds"),
    ],
)
def test_a_faulty_grid_is_refused_before_anything_runs(change, message, started):
    with pytest.raises(UsageError, match=re.escape(message)):
        lowres_ner.benchmark(CRF | change, "out")
    assert not started


def test_someone_elses_results_are_not_overwritten():
    Path("results.csv").write_text("mine")
    with pytest.raises(UsageError, match="did not write"):
        lowres_ner.benchmark(CRF, ".")


def test_a_table_that_someone_has_edited_is_not_overwritten(started):
    lowres_ner.benchmark(CRF, "out")
    Path("out/results.tex").write_text("my wording")
    with pytest.raises(UsageError, match=r"results\.tex"):
        lowres_ner.benchmark(CRF | {"seeds": 1}, "out")
    assert (Path("out/results.tex").read_text(), len(started)) == ("my wording", 1)


def test_the_best_by_validation_is_marked_and_tested_against_the_runner_up(started):
    blind = {"name": "blind", "recipe": "crf", "settings": {"options.l1": 1000}}
    others = [{"name": f"l2={l2}", "recipe": "crf", "settings": {"options.l2": l2}} for l2 in (0.2, 0.3)]
    grid = {"lang": "und", "data": "corpus.jsonl", "cells": [blind, *others]}
    folder = Path("out/cells", lowres_ner.benchmark(grid, "out")["rows"][1]["runs"][0]["folder"])
    edit_metrics(folder, valid={"f1": 0.9, "token_f1": 0.9})
    found = lowres_ner.benchmark(grid, "out")["rows"]
    assert [(row["best"], row["reference"]) for row in found] == [(False, "l2=0.3")] * 2 + [(True, "l2=0.3")]
    assert found[2]["lead"]["runner_up"] == "l2=0.2"
    text = Path("out/results.md").read_text("utf-8")
    assert 'ahead of "l2=0.2" (90.0). On the test split it scores the same.' in text
    assert "l2=0.3 (best)" in markdown_rows(text)


def test_every_format_shows_the_encoder_alone_beside_an_ensemble(started):
    lowres_ner.benchmark(CRF, "out")
    edit_metrics(*Path("out").glob("cells/*/"), members=[{"valid_f1": 0.711, "test_f1": 0.722, "test_token_f1": 0.733}])
    lowres_ner.benchmark(CRF, "out")
    for path in Path("out").glob("results.*"):
        digits = path.read_text("utf-8").replace(".", "")
        assert all(re.search(rf"\b0?{figure}\b", digits) for figure in (711, 722, 733)), path


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parents[1] / "stored" / "format-1", tmp_path / "stored"))
    return {"lang": "ug", "data": "corpus.jsonl", "recipes": "crf", "seeds": [0, 1]}


def test_an_older_releases_cell_is_shown_but_never_joined_with_new_ones(stored, started):
    (older,) = Path("benchmark/cells").iterdir()
    (row,) = lowres_ner.benchmark(stored, "benchmark", tables_only=True)["rows"]
    assert (row["seeds_finished"], row["token_f1"], row["valid_f1"], row["valid_token_f1"]) == (1, 1, None, 1)
    assert "older release" in Path("benchmark/results.md").read_text("utf-8")
    lowres_ner.benchmark(stored | {"seeds": 1}, "benchmark")
    (row,) = lowres_ner.benchmark(stored, "benchmark", tables_only=True)["rows"]
    assert [run["status"] for run in row["runs"]] == ["not run", "finished"]
    with pytest.raises(UsageError, match="row of their own"):
        lowres_ner.benchmark(stored | {"cells": [{"name": "a", "runs": list(older.parent.glob("*/"))}]}, "benchmark")


def test_an_older_cells_exact_score_is_measured_from_its_predictions(stored):
    (path,) = Path("benchmark/cells").glob("*/test.predictions.jsonl")
    (record,) = lowres_ner.read(path)
    first, second = record.entities
    record = replace(record, tokens=[(span.start, span.end) for span in record.entities])
    corpus = [record if own.text == record.text else own for own in lowres_ner.read("corpus.jsonl")]
    lowres_ner.write(corpus, "corpus.jsonl", force=True)
    lowres_ner.write([record.with_entities([replace(first, end=first.end - 1), second])], path, force=True)
    (row,) = lowres_ner.benchmark(stored, "benchmark", tables_only=True)["rows"]
    assert (row["f1"], row["token_f1"]) == (0.5, 1)


def test_an_older_cell_fills_no_row_of_other_settings_or_labels(stored):
    def status(**changes):
        return lowres_ner.benchmark(stored | changes, "benchmark", tables_only=True)["rows"][0]["status"]

    assert (status(), status(settings={"options.l2": 2})) == ("finished", "not run")
    Path("corpus.jsonl").write_bytes(Path("corpus.jsonl").read_bytes().replace(b"PER", b"WHO"))
    assert status() == "not run"


def test_finished_cells_correct_the_estimate(cli, started):
    lowres_ner.benchmark(CRF, "out")
    (path,) = Path("out").glob("cells/*/metrics.json")
    edit_metrics(path.parent, training={"seconds": 3600})
    assert "60 min  =blind" in cli("benchmark", "grid.toml", "--out", "out", "--dry-run").stderr
