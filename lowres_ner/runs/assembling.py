"""Joining a job's trained models into one, and choosing its weights and its threshold on validation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lowres_ner.encoding.examples import examples
from lowres_ner.plugin import Scorer
from lowres_ner.runs.job import Job
from lowres_ner.tagging.ensemble import Ensemble, cached_scorer, fit_weights
from lowres_ner.tagging.manifest import MEMBERS
from lowres_ner.text import Document


@dataclass(frozen=True)
class Candidate:
    """One trained model of a run. Its `place` has its `model/` and its training record."""

    name: str
    job: Job
    place: Path

    @property
    def folder(self) -> Path:
        return self.place / "model"

    @property
    def title(self) -> str:
        recipe = self.job.recipe
        return f"{recipe.method} on {recipe.encoder}" if recipe.encoder else recipe.method

    @cached_property
    def loaded(self) -> Scorer:
        return self.job.method.load(self.folder)

    def reopened(self) -> Scorer:
        reopen = self.job.method.reopen
        return reopen(self.job.corpus, self.job.recipe, self.folder) if reopen else self.loaded


def candidates(job: Job, work: Path) -> list[Candidate]:
    """The job's own model, and then the ensemble's other members."""
    others = (Candidate(name, member, work / MEMBERS / name) for name, member in job.member_jobs().items())
    return [Candidate(job.recipe.method, job, work), *others]


class Assembly:
    """The candidates' scorers, each of which reads a passage once however often it is scored."""

    def __init__(self, job: Job, work: Path, weights: Sequence[float] | None = None) -> None:
        self.job, self.candidates = job, candidates(job, work)
        self.scorers = [cached_scorer(own.reopened()) for own in self.candidates]
        if weights is None and job.members:
            weights = fit_weights(
                self.scorers, examples(job.splits.valid, job.language, job.script), job.corpus.tag_set
            )
        self.weights = list(weights or [1.0])
        self.scorer = self.joined(self.scorers)

    def joined(self, scorers: Sequence[Scorer]) -> Scorer:
        kept = [(scorer, weight) for scorer, weight in zip(scorers, self.weights, strict=True) if weight]
        members, weights = zip(*kept, strict=True)
        return Ensemble(members, weights, geometric=True) if len(kept) > 1 else scorers[0]

    @cached_property
    def _thresholds(self) -> list[float]:
        pairs = zip(self.candidates, self.scorers, strict=True)
        return [candidate.job.validator.validate(scorer)[1] for candidate, scorer in pairs]

    def tag_alone(self, number: int, documents: Sequence[Document]) -> list[Document]:
        """Tag with one candidate, at the threshold that suits it."""
        return self.candidates[number].job.validator.tag(self.scorers[number], documents, self._thresholds[number])
