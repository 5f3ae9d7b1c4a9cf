"""The mean and deviation of a language's word vectors. Standardising by them makes languages look alike to a head."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lowres_ner.tagging.frozen_encoder import Vectors

# Earlier statistics count as this many words. From fewer, a language's own are noisier than other languages'.
PRIOR_WORDS = 500
LEAST_DEVIATION = 1e-3


@dataclass(frozen=True)
class Statistics:
    mean: NDArray[np.float32]
    deviation: NDArray[np.float32]

    @classmethod
    def measure(cls, vectors: Sequence[Vectors], prior: "Statistics | None" = None) -> "Statistics":
        """The statistics of these passages, drawn towards `prior` where they are few."""
        words = sum(map(len, vectors))
        if prior and not words:
            return prior
        mean = sum(own.sum(axis=0, dtype=np.float64) for own in vectors) / words
        variance = sum(np.square(own - np.float32(mean)).sum(axis=0, dtype=np.float64) for own in vectors) / words
        if prior:
            own_share = words / (words + PRIOR_WORDS)
            mean = own_share * mean + (1 - own_share) * prior.mean
            variance = own_share * variance + (1 - own_share) * prior.deviation**2
        return cls(np.asarray(mean, np.float32), np.maximum(np.sqrt(variance), LEAST_DEVIATION).astype(np.float32))

    def standardised(self, vectors: Vectors) -> Vectors:
        return ((vectors - self.mean) / self.deviation).clip(-1e4, 1e4).astype(np.float16)
