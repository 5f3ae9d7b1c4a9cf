"""The BiLSTM as torch trains it, with the character CNN and the CRF layer of Ma and Hovy (2016) as options."""

import numpy as np
import torch
from torch import Tensor, nn

from lowres_ner_baselines.chain import posterior
from lowres_ner_baselines.lstm import Batch
from lowres_ner_baselines.storing import Arrays, Keys

WORD_SIZE, LETTER_SIZE, FILTERS = 100, 30, 64
IMPOSSIBLE = -100.0


class Network(nn.Module):
    """`words` and `letters` are the sorted keys that it knows. With `letters` it has the CNN."""

    def __init__(self, words: Keys, letters: Keys | None, hidden: int, tags: int, crf: bool) -> None:
        super().__init__()
        self.register_buffer("known_words", torch.tensor(words))
        self.words = nn.Embedding(len(words) + 1, WORD_SIZE)
        nn.init.normal_(self.words.weight, std=0.1)
        self.cnn, self.crf = letters is not None, crf
        if letters is not None:
            self.register_buffer("known_letters", torch.tensor(letters))
            self.letters = nn.Embedding(len(letters) + 2, LETTER_SIZE, padding_idx=0)
            self.convolution = nn.Conv1d(LETTER_SIZE, FILTERS, 3, padding=1)
        if crf:
            self.transitions = nn.Parameter(torch.zeros(tags, tags))
        size = WORD_SIZE + FILTERS * self.cnn
        # Two one-way LSTMs keep padding out of the result without packing, which has no fast CPU kernel.
        self.rightward, self.leftward = nn.LSTM(size, hidden), nn.LSTM(size, hidden)
        self.output = nn.Linear(2 * hidden, tags)

    def arrays(self) -> Arrays:
        return {name: tensor.numpy().copy() for name, tensor in self.state_dict().items()}

    def dropout(self, vectors: Tensor) -> Tensor:
        """Half of the values, by one random bit each. torch's own dropout draws a whole number for each."""
        if not self.training:
            return vectors
        count = vectors.numel()
        bits = np.unpackbits(torch.randint(256, ((count + 7) // 8,), dtype=torch.uint8).numpy(), count=count)
        return vectors * torch.from_numpy(bits * np.float32(2)).view_as(vectors)

    def forward(self, batch: Batch) -> Tensor:
        """A row of tag scores for each running word."""
        vectors = self.words(torch.from_numpy(batch.words))
        if self.cnn:
            letters = torch.from_numpy(batch.letters)
            patterns = self.convolution(self.letters(letters).transpose(1, 2)).relu()
            vectors = torch.cat([vectors, (patterns * (letters > 0)[:, None]).max(dim=2).values], dim=1)
        vectors = self.dropout(vectors.index_select(0, torch.from_numpy(batch.kinds)))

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

    def loss(self, batch: Batch, targets: Tensor) -> Tensor:
        """The negative log-likelihood, summed over the batch. Targets are tags, allowed tags or probabilities."""
        scores = self(batch)
        if targets.dtype == torch.bool:
            return self._log_total(scores, batch) - self._log_total(scores.masked_fill(~targets, IMPOSSIBLE), batch)
        if not self.crf:
            return nn.functional.cross_entropy(scores, targets, reduction="sum")
        follows = torch.ones(len(targets) - 1, dtype=torch.bool)
        follows[np.cumsum(batch.lengths)[:-1] - 1] = False
        gold = scores.gather(1, targets[:, None]).sum() + self.transitions[targets[:-1], targets[1:]][follows].sum()
        loss: Tensor = self._log_total(scores, batch) - gold
        return loss

    def _log_total(self, scores: Tensor, batch: Batch) -> Tensor:
        """The log of the summed weight of all tag sequences."""
        if not self.crf:
            return scores.logsumexp(1).sum()
        # Its gradient is the expected counts, which forward-backward gives without an autograd node for every word.
        # `linear` has that gradient and adds no value.
        chain = posterior(scores.detach().numpy(), batch.lengths, self.transitions.detach().numpy())
        linear = (scores * torch.from_numpy(chain.marginals)).sum()
        linear = linear + (self.transitions * torch.from_numpy(chain.transitions)).sum()
        return chain.log_total + (linear - linear.detach())
