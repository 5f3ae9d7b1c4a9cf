"""An encoder with its expanded vocabulary, through the rounds of its training."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

from lowres_ner import cluster
from lowres_ner.encoding.examples import training_examples
from lowres_ner.encoding.windows import Windower, WindowScorer
from lowres_ner.plugin import Corpus
from lowres_ner.recipe import Recipe
from lowres_ner.tagging.distillation import training_targets
from lowres_ner.transformer.encoder import Pretrained
from lowres_ner.transformer.torch_backend import TorchBackend
from lowres_ner.transformer.training.embeddings import PartlyFrozenEmbedding
from lowres_ner.transformer.training.layers import freeze_first
from lowres_ner.transformer.training.loop import Trainer
from lowres_ner.transformer.training.plan import Epochs, plan_epochs, windows_of
from lowres_ner.transformer.training.schedule import Schedule
from lowres_ner.transformer.training.tracking import Track
from lowres_ner.transformer.vocab.rows import fill_untrained
from lowres_ner.transformer.vocab.vocabulary import corpus_words, expand


class FineTuning:
    """`recipe` must be settled."""

    def __init__(self, corpus: Corpus, recipe: Recipe) -> None:
        self.corpus, self.recipe = corpus, recipe
        self.schedule = schedule = Schedule.of(recipe)
        self.encoder = encoder = Pretrained(recipe.encoder, corpus)
        torch.manual_seed(recipe.seed)
        self.model = encoder.classifier(corpus.tags, schedule.layers, recipe.train.attention_dropout)
        self.examples = training_examples(corpus)
        self.words = corpus_words(corpus, recipe)
        self.vocabulary = expand(encoder, self.words, corpus, recipe)
        self.vocabulary.grow(self.model, recipe)
        self.windower = Windower(self.vocabulary.pieces, schedule.window)
        self.scorer = WindowScorer(self.windower, TorchBackend(self.model, recipe.train.precision == "bf16"))
        self.history: list[dict[str, float]] = []
        self.steps, self.seconds, self.words_seen = 0, 0.0, 0
        self._trained: set[int] = set()

    def plan(self) -> Epochs:
        targets = training_targets(self.corpus, self.recipe, self.examples)
        return plan_epochs(targets, self.windower, self.vocabulary, self.schedule, self.recipe.seed, cluster.size())

    @contextmanager
    def rows_in_use(self, ids: set[int]) -> Iterator[PartlyFrozenEmbedding]:
        """Within this, only the embedding rows of `ids` are trained."""
        model, vocabulary = self.model, self.vocabulary
        embeddings = PartlyFrozenEmbedding(model.get_input_embeddings().cpu(), ids | {self.encoder.unknown})
        model.set_input_embeddings(embeddings)
        for weight in model.parameters():  # Lets go of the weights file, which is mapped into memory.
            weight.data = weight.data.clone()
        yield embeddings
        model.set_input_embeddings(table := embeddings.merged())
        self._trained.update(embeddings.ids.tolist())
        if vocabulary.expansion and self.recipe.vocab.init == "random" and not vocabulary.word_list:
            fill_untrained(table.weight.data, vocabulary.expansion, self._trained)

    def fit(self, epochs: Epochs, checkpoints: Path, track: Track) -> None:
        """End with the weights of the epoch that is best on validation."""
        with self.rows_in_use({id for example in windows_of(epochs) for id in example.window.ids}):
            freeze_first(self.model, self.schedule.frozen_layers)
            trainer = Trainer(self.model, self.recipe.train, self.schedule.rate, self.recipe.seed, track)
            state = trainer.fit(epochs, checkpoints, lambda: self.corpus.validate(self.scorer))
        self.history, self.steps = state.history, state.step
        self.seconds += state.seconds
        self.words_seen += sum(len(example.targets) for example in windows_of(epochs))
