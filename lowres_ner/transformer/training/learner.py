"""An encoder with its widened vocabulary, through one or more rounds of training."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

from lowres_ner import cluster
from lowres_ner.encoding.examples import examples
from lowres_ner.encoding.windows import Windower, WindowScorer
from lowres_ner.plugin import Corpus
from lowres_ner.recipe import Recipe
from lowres_ner.transformer.encoder import Pretrained
from lowres_ner.transformer.torch_backend import TorchBackend
from lowres_ner.transformer.training.checkpoints import DEFAULTS_VERSION
from lowres_ner.transformer.training.embeddings import PartlyFrozenEmbedding
from lowres_ner.transformer.training.hardware import uses_bf16
from lowres_ner.transformer.training.loop import Trainer
from lowres_ner.transformer.training.objectives import Objective
from lowres_ner.transformer.training.plan import Epochs, Schedule, items_of, plan_epochs, settle
from lowres_ner.transformer.vocab.rows import fill_untrained
from lowres_ner.transformer.vocab.vocabulary import widen


class Learner:
    def __init__(self, corpus: Corpus, recipe: Recipe, version: int = DEFAULTS_VERSION) -> None:
        self.corpus, self.recipe = corpus, recipe
        self.encoder = encoder = Pretrained(recipe.encoder)
        torch.manual_seed(recipe.seed)
        layers = None if recipe.model.layers == "all" else recipe.model.layers
        self.model = model = encoder.classifier(corpus.tags, layers, recipe.train.attention_dropout)
        self.labelled = examples(corpus.train, corpus.language, corpus.script)
        self.widened = widen(
            encoder,
            self.labelled,
            corpus.text,
            corpus.language,
            corpus.script,
            corpus.schema,
            recipe,
            merge_anyway=version == 1,
        )
        self.widened.grow(model, recipe)
        pieces = self.widened.pieces
        self.schedule = settle(
            recipe, self.labelled, pieces, model.config.num_hidden_layers, encoder.longest_window, version
        )
        self.windower = Windower(pieces, self.schedule.window)
        self.bf16 = uses_bf16(recipe.train.precision)
        self.scorer = WindowScorer(self.windower, TorchBackend(model, self.bf16))
        self.history: list[dict[str, float]] = []
        self.steps, self.seconds, self.words = 0, 0.0, 0
        self._trained: set[int] = set()

    def plan(self, objective: Objective, schedule: Schedule) -> Epochs:
        return plan_epochs(objective, self.windower, self.widened, schedule, self.recipe.seed, cluster.size())

    @contextmanager
    def rows_in_use(self, ids: set[int]) -> Iterator[PartlyFrozenEmbedding]:
        """Within this, only the embedding rows of `ids` are trained."""
        model, widened = self.model, self.widened
        embeddings = PartlyFrozenEmbedding(model.get_input_embeddings().cpu(), ids | {self.encoder.unknown})
        model.set_input_embeddings(embeddings)
        for weight in model.parameters():  # Lets go of the weights file, which is mapped into memory.
            weight.data = weight.data.clone()
        yield embeddings
        model.set_input_embeddings(table := embeddings.merged())
        self._trained.update(embeddings.ids.tolist())
        if widened.expansion and widened.init == "random" and not widened.word_list:
            fill_untrained(table.weight.data, widened.expansion, self._trained)

    def fit(self, epochs: Epochs, checkpoints: Path, to_beat: float | None = None) -> None:
        """End with the weights of the best epoch, or with the present ones if none reaches `to_beat`."""
        with self.rows_in_use({id for item in items_of(epochs) for id in item.window.ids}):
            trainer = Trainer(self.model, self.recipe.train, self.schedule.rate, self.recipe.seed)
            position = trainer.fit(epochs, checkpoints, lambda: self.corpus.validate(self.scorer), to_beat)
        steps, passes = self.steps, len(self.history)
        self.history += [
            own | {"step": own["step"] + steps, "epoch": own["epoch"] + passes} for own in position.history
        ]
        self.steps += position.step
        self.seconds += position.seconds
        self.words += sum(len(item.targets) for item in items_of(epochs))
