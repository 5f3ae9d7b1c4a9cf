"""Model-written pairs of texts that must, or must not, normalise alike."""

import json
from pathlib import Path

import pytest

from lowres_ner.plugin import registry

LINES = (Path(__file__).parent / "script-cases.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("case", list(map(json.loads, LINES)), ids=lambda case: f"{case['lang']}-{case['kind']}")
def test_a_pair_normalises_alike_only_if_it_is_the_same_text(case):
    language = registry.languages[case["lang"]]
    to = language.detect_script(case["b"]) if case["kind"].startswith("translit-") else None
    a, b = (language.normalize(case[side], to).text for side in "ab")
    assert (a == b) == case["same"], case["why"]
    if case["same"]:
        assert language.words(case["a"], to).forms == language.words(case["b"], to).forms
