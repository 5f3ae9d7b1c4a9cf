"""The head as torch trains it. `tagging.frozen.Head` computes the same scores from its arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from lowres_ner.tagging.frozen import Arrays
from lowres_ner.tagging.frozen_encoder import Vectors
from lowres_ner.tagging.frozen_features import WordFeatures

PROJECTED, HIDDEN = 192, 128
VECTOR_DROPOUT, INNER_DROPOUT = 0.4, 0.4
# So many words hide the lists that hold them, so that a head still works when an export leaves a list out.
LIST_DROPOUT = 0.3


@dataclass(frozen=True, slots=True)
class Sample:
    """One passage to learn from, a row a word.

    `vectors` are standardised, and `features` are rows of the table of features. `targets` marks with booleans the
    tags that a word may have, or gives a teacher's probabilities as floats.
    """

    vectors: Vectors
    features: NDArray[np.int32]
    targets: NDArray[Any]

    def __len__(self) -> int:
        return len(self.vectors)


class _Dropout:
    """Dropout whose masks are cut from one long mask. Drawing them anew would take half of a CPU's training time."""

    def __init__(self, share: float, rng: np.random.Generator) -> None:
        self._share, self._rng, self._mask = share, rng, torch.empty(0)

    def __call__(self, x: Tensor) -> Tensor:
        if len(self._mask) < 2 * x.numel():
            kept = self._rng.random(3 * x.numel(), np.float32) >= self._share
            self._mask = torch.from_numpy(kept) / (1 - self._share)
        start = int(self._rng.integers(len(self._mask) - x.numel()))
        return x * self._mask[start : start + x.numel()].view(x.shape)


class Network(nn.Module):
    """A head for vectors of `width`, with `features` known features and `tags` tags.

    All its chance comes from `rng`, so that other threads cannot change what it learns.
    """

    def __init__(self, width: int, features: int, tags: int, rng: np.random.Generator) -> None:
        super().__init__()
        with torch.random.fork_rng(devices=[]):
            self.projection = nn.Linear(width, PROJECTED)
            self.features = nn.EmbeddingBag(features + 1, PROJECTED, mode="sum", padding_idx=0)
            # Two one-way LSTMs keep padding out of the result without packing, which has no fast CPU kernel.
            self.rightward, self.leftward = nn.LSTM(PROJECTED, HIDDEN), nn.LSTM(PROJECTED, HIDDEN)
            self.output = nn.Linear(2 * HIDDEN + PROJECTED, tags)
        sizes = {"projection": width, "output": self.output.in_features}
        for name, weights in self.state_dict().items():
            bound = sizes.get(name.split(".")[0], HIDDEN) ** -0.5
            weights.copy_(torch.from_numpy(rng.uniform(-bound, bound, weights.shape)))
        nn.init.zeros_(self.features.weight)
        self.rng, self._outer, self._inner = rng, _Dropout(VECTOR_DROPOUT, rng), _Dropout(INNER_DROPOUT, rng)

    def forward(self, batch: Sequence[Sample]) -> Tensor:
        """A row of tag scores for each word of the batch."""
        outer, inner = (self._outer, self._inner) if self.training else (nn.Identity(), nn.Identity())
        vectors = torch.from_numpy(np.concatenate([sample.vectors for sample in batch])).float()
        features = np.concatenate([sample.features for sample in batch])
        if self.training:
            WordFeatures.listed(features)[self.rng.random(len(features)) < LIST_DROPOUT] = 0
        x = self.projection(outer(vectors)) + self.features(torch.from_numpy(features))
        x = inner(nn.functional.gelu(x, approximate="tanh"))

        lengths = torch.tensor([len(sample) for sample in batch])
        passage = torch.repeat_interleave(lengths)
        position = torch.arange(len(passage)) - (lengths.cumsum(0) - lengths)[passage]
        states = []
        for lstm, time in ((self.rightward, position), (self.leftward, lengths[passage] - 1 - position)):
            cells = time * len(batch) + passage
            padded = x.new_zeros(int(lengths.max()) * len(batch), PROJECTED).index_copy(0, cells, x)
            states.append(lstm(padded.unflatten(0, (-1, len(batch))))[0].flatten(0, 1).index_select(0, cells))
        scores: Tensor = self.output(torch.cat([inner(torch.cat(states, dim=1)), x], dim=1))
        return scores

    def arrays(self) -> dict[str, NDArray[np.float32]]:
        return {name: weights.numpy().copy() for name, weights in self.state_dict().items()}

    def take(self, arrays: Arrays) -> None:
        """Overwrite the weights that `arrays` has."""
        for name, weights in self.state_dict().items():
            if name in arrays:
                weights.copy_(torch.tensor(arrays[name]))
