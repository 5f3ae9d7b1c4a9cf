"""The BiLSTM, with the character CNN and CRF layer of Ma and Hovy (2016) as an option."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from lowres_ner.plugin import Scorer
from lowres_ner_baselines.batching import Passages, in_batches
from lowres_ner_baselines.chain import Floats, log_marginals, posterior
from lowres_ner_baselines.features import plain
from lowres_ner_baselines.storing import Keys, key, read_arrays, rows

FILE = "bilstm.safetensors"
WORD_SIZE, LETTER_SIZE, FILTERS, DROPOUT = 100, 30, 64, 0.5
# The CNN reads this many letters from each end of a word.
LETTERS_AN_END = 12


class Batch(NamedTuple):
    """`words` and `letters` have a row for each distinct word; `kinds` gives each running word's row."""

    words: Tensor
    letters: Tensor
    kinds: Tensor
    lengths: list[int]


def word_keys(words: Sequence[str]) -> Keys:
    return np.array([key(plain(word)) for word in words], dtype=np.int64)


class Network(nn.Module):
    """`words` and `letters` are the sorted keys that it knows. With `letters`, it is the BiLSTM-CNN-CRF."""

    known_words: Tensor
    known_letters: Tensor

    def __init__(self, words: Keys, letters: Keys | None, hidden: int, tags: int) -> None:
        super().__init__()
        self.register_buffer("known_words", torch.tensor(words))
        self.words = nn.Embedding(len(words) + 1, WORD_SIZE)
        nn.init.normal_(self.words.weight, std=0.1)
        self.full = letters is not None
        if letters is not None:
            self.register_buffer("known_letters", torch.tensor(letters))
            self.letters = nn.Embedding(len(letters) + 2, LETTER_SIZE, padding_idx=0)
            self.convolution = nn.Conv1d(LETTER_SIZE, FILTERS, 3, padding=1)
            self.transitions = nn.Parameter(torch.zeros(tags, tags))
        size = WORD_SIZE + FILTERS * self.full
        # Two one-way LSTMs keep padding out of the result without packing, which has no fast CPU kernel.
        self.rightward, self.leftward = nn.LSTM(size, hidden), nn.LSTM(size, hidden)
        self.dropout = nn.Dropout(DROPOUT)
        self.output = nn.Linear(2 * hidden, tags)

    def batch(self, passages: Passages) -> Batch:
        numbers: dict[str, int] = {}
        kinds = [numbers.setdefault(word, len(numbers)) for passage in passages for word in passage]
        words = rows(self.known_words.numpy(), word_keys(list(numbers)))
        letters = self._spell(list(numbers)) if self.full else np.zeros(0, dtype=np.int64)
        lengths = [len(passage) for passage in passages]
        return Batch(torch.from_numpy(words), torch.from_numpy(letters), torch.tensor(kinds), lengths)

    def _spell(self, words: Sequence[str]) -> Keys:
        """0 is padding and 1 an unknown letter."""
        ends = [word[:LETTERS_AN_END] + word[LETTERS_AN_END:][-LETTERS_AN_END:] for word in words]
        points = np.array(ends).view(np.uint32).reshape(len(ends), -1).astype(np.int64)
        return np.where(points == 0, 0, rows(self.known_letters.numpy(), points) + 1)

    def forward(self, batch: Batch) -> Tensor:
        """A row of tag scores for each running word."""
        vectors = self.words(batch.words)
        if self.full:
            patterns = self.convolution(self.letters(batch.letters).transpose(1, 2)).relu()
            vectors = torch.cat([vectors, (patterns * (batch.letters > 0)[:, None]).max(dim=2).values], dim=1)
        vectors = self.dropout(vectors.index_select(0, batch.kinds))

        lengths, width = torch.tensor(batch.lengths), len(batch.lengths)
        passage = torch.repeat_interleave(lengths)
        position = torch.arange(len(passage)) - (lengths.cumsum(0) - lengths)[passage]
        states = []
        for lstm, time in ((self.rightward, position), (self.leftward, lengths[passage] - 1 - position)):
            cells = time * width + passage
            padded = vectors.new_zeros(max(batch.lengths) * width, vectors.shape[1]).index_copy(0, cells, vectors)
            states.append(lstm(padded.unflatten(0, (-1, width)))[0].flatten(0, 1).index_select(0, cells))
        scores: Tensor = self.output(self.dropout(torch.cat(states, dim=1)))
        return scores

    def loss(self, batch: Batch, tags: Tensor) -> Tensor:
        """The negative log-likelihood of the tags, summed over the batch."""
        scores = self(batch)
        if not self.full:
            return nn.functional.cross_entropy(scores, tags, reduction="sum")
        follows = torch.ones(len(tags) - 1, dtype=torch.bool)
        follows[np.cumsum(batch.lengths)[:-1] - 1] = False
        gold = scores.gather(1, tags[:, None]).sum() + self.transitions[tags[:-1], tags[1:]][follows].sum()
        # The gradient of the log partition sum is the expected counts, which forward-backward gives
        # without an autograd node for every word. `linear` has that gradient and adds no value.
        chain = posterior(scores.detach().numpy(), batch.lengths, self.transitions.detach().numpy())
        linear = (scores * torch.from_numpy(chain.marginals)).sum()
        linear = linear + (self.transitions * torch.from_numpy(chain.transitions)).sum()
        loss: Tensor = chain.log_total + (linear - linear.detach()) - gold
        return loss

    def score(self, passages: Passages) -> list[Floats]:
        """The Scorer, once the network is in evaluation mode."""
        return in_batches(self._score, passages)

    @torch.inference_mode()
    def _score(self, passages: Passages) -> Floats:
        batch = self.batch(passages)
        scores: Floats = self(batch).numpy()
        return log_marginals(scores, batch.lengths, self.transitions.detach().numpy()) if self.full else scores


def load(folder: Path) -> Scorer:
    with read_arrays(folder / FILE) as arrays, torch.random.fork_rng(devices=[]):
        tags, states = arrays["output.weight"].shape
        network = Network(arrays["known_words"], arrays.get("known_letters"), states // 2, tags)
        network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
    return network.eval().score
