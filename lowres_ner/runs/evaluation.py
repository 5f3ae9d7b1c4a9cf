"""Scoring one system on a gold corpus, perhaps against a second. A system is a model or its predictions."""

import logging
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lowres_ner.corpus.label_maps import LabelMap, refuse_unused, relabel
from lowres_ner.corpus.locating import CorpusLike
from lowres_ner.corpus.prediction_files import conlleval_formats, read_predictions
from lowres_ner.corpus.reading import read_gold
from lowres_ner.corpus.same_text import text_hash
from lowres_ner.errors import UsageError, unknown
from lowres_ner.plugin import Language, registry
from lowres_ner.report.run import render_evaluation
from lowres_ner.scoring.analysis import analyse
from lowres_ner.scoring.scores import score
from lowres_ner.scoring.significance import paired_test
from lowres_ner.tagging.hub import hub_id
from lowres_ner.tagging.loading import Model, load, local_model, own_model
from lowres_ner.tagging.tagger import Tagger
from lowres_ner.text import Document

log = logging.getLogger("lowres_ner")


@dataclass(frozen=True)
class Evaluation:
    """What to score, as `lowres_ner.evaluate` takes it."""

    gold: CorpusLike
    model: Model | None
    predictions: CorpusLike | None
    against: Model | CorpusLike | None
    train: CorpusLike | None
    lang: str | None
    format: str | None
    types: Sequence[str]
    label_map: LabelMap
    device: str | None

    @property
    def models(self) -> list[object]:
        """The systems that are models, as their folders where they are loaded."""
        named = (self.model, self.against if _is_model(self.against) else None)
        return [model.folder if isinstance(model, Tagger) else model for model in named if model is not None]

    def run(self, with_page: bool) -> tuple[dict[str, Any], str]:
        """The scores and, if asked for, their page."""
        with _collected_warnings() as warnings:
            tagger = None if self.model is None else load(self.model, self.lang, device=self.device)
            language = self._language(tagger)
            gold, first = self._gold_and_predictions(tagger, language)
            second = self._second_system(gold, language)
            known = _labels(gold, first, second or ()) | set(tagger.schema.labels if tagger else ())
            gold, first, second = self._chosen(known, gold, first, second or [])
            self._warn_of_other_types(gold, first, tagger)
            train = None if self.train is None else read_gold(self.train, self.format, language, "train")
        scores = analyse(gold, first, language, train)
        if second:
            f1 = score(gold, second, language)["f1"]
            scores["against"] = {"f1": f1, **paired_test(gold, first, second, language)}
        scores |= {"types": list(self.types), "label_map": dict(self.label_map), "warnings": warnings}
        return scores, self._page(scores, gold, first, language, tagger) if with_page else ""

    def _language(self, tagger: Tagger | None) -> Language:
        language = registry.languages.find(self.lang) if self.lang else registry.languages.default
        if tagger and self.lang and language.code != tagger.language.code:
            raise UsageError(f"this is a model of {tagger.language.name}. Leave out --lang.")
        return tagger.language if tagger else language

    def _gold_and_predictions(self, tagger: Tagger | None, language: Language) -> tuple[list[Document], list[Document]]:
        if tagger:
            gold = read_gold(self.gold, self.format, language)
            return gold, _tag(tagger, gold, "the model")
        predictions = self.gold if self.predictions is None else self.predictions
        formats = None if self.format and ":" in self.format else conlleval_formats(self.gold, predictions, language)
        if not formats and self.predictions is None:
            raise UsageError("give either --model or --predictions, or a file whose rows end in two tags.")
        gold_format, predicted_format = formats or (self.format, None)
        gold = read_gold(self.gold, gold_format, language)
        return gold, read_predictions(predictions, gold, language, predicted_format)

    def _second_system(self, gold: Sequence[Document], language: Language) -> list[Document] | None:
        against: Any = self.against
        if not _is_model(against):
            return None if against is None else read_predictions(against, gold, language)
        tagger = load(against, None if own_model(against) else language, device=self.device)
        return _tag(tagger, gold, "the second model")

    def _chosen(self, known: set[str], *sides: list[Document]) -> list[list[Document]]:
        """Each side with its labels mapped, and then without the types that were not chosen."""
        refuse_unused(self.label_map, known)
        mapped = {label for old in known if (label := self.label_map.get(old, old))}
        if missing := [label for label in self.types if label not in mapped]:
            raise unknown("type in --types", missing[0], mapped)
        dropped = dict.fromkeys(mapped - set(self.types) if self.types else ())
        return [[relabel(relabel(own, self.label_map), dropped) for own in side] for side in sides]

    def _warn_of_other_types(self, gold: list[Document], predicted: list[Document], tagger: Tagger | None) -> None:
        wanted, given = _labels(gold), _labels(predicted)
        offered = {self.label_map.get(label, label) for label in tagger.schema.labels} if tagger else wanted
        if not wanted:
            log.warning("the gold records have no entity, so every score is 0.")
        elif lacking := ", ".join(sorted(wanted - offered)):
            log.warning("the model does not know the gold types %s, so it misses them. See --map and --types.", lacking)
        elif given and not given & wanted:
            names = (", ".join(sorted(side)) for side in (given, wanted))
            log.warning("the predicted types (%s) and the gold types (%s) have none in common. See --map.", *names)
        elif extra := ", ".join(sorted(given - wanted)):
            log.warning("no gold entity has the predicted types %s, which count as errors. See --types.", extra)

    def _page(
        self,
        scores: dict[str, Any],
        gold: list[Document],
        predicted: list[Document],
        language: Language,
        tagger: Tagger | None,
    ) -> str:
        system = next((own for own in (self.model, self.predictions) if own is not None), None)
        given = {"system": system, "gold": self.gold, "against": self.against, "train": self.train}
        unnamed = {
            "system": "The predictions",
            "gold": "the data",
            "against": "The other",
            "train": "the training data",
        }
        names = {key: _name(own) or unnamed[key] for key, own in given.items()}
        # A page gets passed on, so it names files without the paths to them.
        warnings = scores["warnings"]
        for key, own in given.items():
            if isinstance(own, str | os.PathLike) and len(Path(own).parts) > 1:
                warnings = [warning.replace(str(Path(own)), names[key]) for warning in warnings]
        schema = tagger.schema if tagger else None
        return render_evaluation(scores | {"warnings": warnings}, names, gold, predicted, language, schema)


def _is_model(system: object) -> bool:
    if not isinstance(system, str | os.PathLike):
        return isinstance(system, Tagger)
    path = Path(system)
    return bool(local_model(path) or (path / "config.json").is_file() or (not path.exists() and hub_id(system)))


def _name(given: object) -> str:
    """A file's, a folder's or a Hub model's name. A run's model folder goes by the run's."""
    if isinstance(given, Tagger):
        return _name(given.folder) or "The model"
    if not isinstance(given, str | os.PathLike):
        return ""
    if not Path(given).exists():
        return str(given)
    path = Path(given).resolve()
    return path.parent.name if path.name == "model" else path.name


def _tag(tagger: Tagger, gold: Sequence[Document], name: str) -> list[Document]:
    hashes = tagger.manifest.text_hashes
    if hashes and (seen := sum(text_hash(tagger.language, tagger.script, own.text) in hashes for own in gold)):
        message = "%d of the %d gold texts were in %s's training or validation data, which flatters it."
        log.warning(message, seen, len(gold), name)
    return list(tagger.pipe(gold, any_script=True))


def _labels(*sides: Iterable[Document]) -> set[str]:
    return {span.label for side in sides for document in side for span in document.entities}


@contextmanager
def _collected_warnings() -> Iterator[list[str]]:
    """The warnings that this thread logs meanwhile. A filter sees them and, unlike a handler, changes no output."""
    found: list[str] = []
    thread = threading.get_ident()

    def collect(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.WARNING and record.thread == thread:
            found.append(record.getMessage())
        return True

    log.addFilter(collect)
    try:
        yield found
    finally:
        log.removeFilter(collect)
