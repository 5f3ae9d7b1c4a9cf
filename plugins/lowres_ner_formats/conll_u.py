"""CoNLL-U, the format of Universal Dependencies, with entity tags in its MISC column: name=B-PER."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from lowres_ner.errors import DataError
from lowres_ner.plugin import Format, InputFile, Match
from lowres_ner.text import Document
from lowres_ner_formats.records import BadRecord, build_each
from lowres_ner_formats.resaved import unquote_cells, was_resaved
from lowres_ner_formats.sentences import Sentence, tagged_documents
from lowres_ner_formats.tags import TagReader, looks_like_tag

_ID = re.compile(r"[0-9]+(?:[-.][0-9]+)?")
_USUAL_KEY = re.compile(r"[\t|](name|NER?|ner?|NamedEntity)=")
_TAGGED_KEY = re.compile(r"[\t|](?!Translit=|LTranslit=|Gloss=)(\w+)=[BISU]-[A-Za-z]{3}")
_COLUMNS = 10

_Block = list[tuple[int, str]]


def _head_lines(file: InputFile) -> list[str]:
    return list(map(unquote_cells, file.head_lines)) if was_resaved(file.head_lines) else file.head_lines


def match(file: InputFile) -> Match:
    rows = [line.rstrip().split("\t") for line in _head_lines(file) if line.strip() and not line.startswith("#")]
    words = [row for row in rows if len(row) == _COLUMNS and _ID.fullmatch(row[0])]
    # With tags in a column of their own, it is plain CoNLL.
    in_a_column = any(2 * sum(map(looks_like_tag, column)) > len(words) for column in [*zip(*words, strict=True)][2:])
    return Match.EXACT if 2 * len(words) > len(rows) and not in_a_column else Match.NO


def _tag_key(file: InputFile) -> str:
    """The key in MISC that holds the tags. Entities may be rare, so the whole file is searched."""
    chosen = file.options.get("tag")
    for pattern in [re.compile(rf"[\t|]({re.escape(chosen)})=")] if chosen else [_USUAL_KEY, _TAGGED_KEY]:
        for _, line in file.lines(check=False):
            misc = line.rstrip().rpartition("\t")[2].strip('"')
            if not line.startswith("#") and (found := pattern.search(f"\t{misc}")):
                return found[1]
    if file.labelled:
        wanted = f"{chosen}=B-PER" if chosen else "name=B-PER or NER=B-PER"
        raise DataError(f"no word has an entity tag in its MISC column, such as {wanted}. Label it first.", file.name)
    return ""


def _blocks(file: InputFile) -> Iterator[tuple[int, _Block]]:
    resaved, block, size = was_resaved(file.head_lines), _Block(), 0
    for number, line in chain(file.lines(check=False), [(0, "")]):
        if (line := (unquote_cells(line) if resaved else line).strip()) and line.strip('"\t'):
            block.append((number, line))
            size += len(line)
            file.check_size(file.at(block[0][0]), size)
        elif block:
            yield block[0][0], block
            block, size = [], 0


def _merged_tag(tags: list[str]) -> str:
    """One tag for a token that stands for several words, as "del" does for "de el"."""
    named = [tag for tag in tags if tag != "O"] or ["O"]
    if named[-1][:2] in ("E-", "L-"):
        return "S" + named[0][1:] if named[0].startswith("B-") else named[-1]
    return named[0]


def _sentence(file: InputFile, key: str, block: _Block) -> Sentence | None:
    from conllu.exceptions import ParseException
    from conllu.parser import parse_token_and_metadata

    if not all(file.intact(line, number) for number, line in block):
        return None
    rows = [(number, line) for number, line in block if not line.startswith("#")]
    for number, line in rows:
        if (found := line.count("\t") + 1) != _COLUMNS:
            file.refuse("bad-record", f"this line has {found} columns, not 10. Part them with tabs.", number)
            return None
    try:
        parsed = parse_token_and_metadata("\n".join(line for _, line in block))
    except (ParseException, ValueError) as error:
        raise BadRecord(f"this sentence is not valid CoNLL-U ({error}). Correct it.") from error
    meta = {name: value for name, value in parsed.metadata.items() if value is not None}
    sentence = Sentence(id=meta.pop("sent_id", None), text=meta.pop("text", None), meta=meta)
    sentence.starts_document = bool({"newdoc", "newdoc id"} & parsed.metadata.keys())
    words = {word["id"]: word for word in parsed if isinstance(word["id"], int)}
    spelt, last = [], 0

    def misc(word: Any, name: str) -> str:
        return str((word["misc"] or {}).get(name) or "O")

    for (number, _), word in zip(rows, parsed, strict=True):
        match word["id"]:
            case (first, "-", last):
                parts = [word, *(words[id] for id in range(first, min(last, first + 99) + 1) if id in words)]
            case int(id) if id > last:
                parts = [word]
            case _:
                continue
        sentence.add(file, word["form"], _merged_tag([misc(part, key) for part in parts]), number)
        spelt += [word["form"], "" if misc(word, "SpaceAfter") == "No" else " "]
    sentence.text = sentence.text or "".join(spelt[:-1])
    return sentence if sentence.tokens else None


def read(file: InputFile) -> Iterator[Document]:
    key = _tag_key(file)
    sample = re.findall(rf"[\t|]{re.escape(key)}=([^|\s\"]+)", file.head)
    sentences = build_each(file, _blocks(file), lambda block, _: _sentence(file, key, block))
    return tagged_documents(file, TagReader(file, sample), sentences)


FORMAT = Format("conllu", "CoNLL-U with entity tags in MISC", match=match, read=read, options=("tag",))
