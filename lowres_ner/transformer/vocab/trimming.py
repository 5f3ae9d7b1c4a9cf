"""Dropping the pieces of scripts that a model never reads."""

import json
from collections.abc import Collection, Mapping
from typing import Any

import regex
from tokenizers import Tokenizer

from lowres_ner.transformer.vocab.editors import editor_for

# Codes that stand for several Unicode scripts.
_WRITTEN_WITH = {
    "Hans": ["Hani"],
    "Hant": ["Hani"],
    "Jpan": ["Hani", "Hira", "Kana"],
    "Kore": ["Hang", "Hani"],
}


def trim(tokenizer: Tokenizer, script: str, also: Collection[int]) -> tuple[Tokenizer, list[int]]:
    """Keep the script's pieces, every single character, the added tokens and the ids in `also`.

    Returns the smaller tokenizer and, for each of its ids, the old one.
    """
    editor = editor_for(tokenizer)
    own = "".join(rf"\p{{scx={code}}}" for code in _WRITTEN_WITH.get(script, [script]))
    foreign = regex.compile(rf"[\p{{L}}--[{own}]]", regex.V1)
    spec, model = editor.spec, editor.spec["model"]
    wanted = {*also, *(token["id"] for token in spec["added_tokens"])}

    def needed(token: str) -> bool:
        text, initial = editor.piece(token)
        if not foreign.search(text):
            return True
        if editor.continuation:  # A Han character is always cut loose, so its "##" form is dead weight.
            return len(text) == 1 and (initial or len(editor.chunks(f"a{text}")) == 1)
        return len(token) == 1 or (len(text) == 1 and not initial)

    kept = {token for token, id in editor.old.items() if id in wanted or needed(token)}
    if "merges" in model:
        for left, right in reversed(model["merges"]):  # A piece is reached only through its parts.
            if left + right in kept:
                kept.update((left, right))
        model["merges"] = [pair for pair in model["merges"] if kept.issuperset((*pair, "".join(pair)))]
    order = sorted(kept, key=editor.old.__getitem__)
    ids = {token: id for id, token in enumerate(order)}
    if model["type"] == "Unigram":
        model["unk_id"] = ids[model["vocab"][model["unk_id"]][0]]
        model["vocab"] = [entry for entry in model["vocab"] if entry[0] in kept]
    else:
        model["vocab"] = ids
    for token in spec["added_tokens"]:
        token["id"] = ids[token["content"]]
    _renumber(spec["post_processor"] or {}, ids)
    return Tokenizer.from_str(json.dumps(spec)), [editor.old[token] for token in order]


def _renumber(processor: dict[str, Any], ids: Mapping[str, int]) -> None:
    """A post-processor holds its special tokens by number, and would go on using the old ones."""
    for inner in processor.get("processors", ()):
        _renumber(inner, ids)
    for special in processor.get("special_tokens", {}).values():
        special["ids"] = [ids[token] for token in special["tokens"]]
    for key in processor.keys() & {"cls", "sep"}:
        processor[key][1] = ids[processor[key][0]]
