"""The loop that trains a head. It keeps the last epoch, so it needs no validation labels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from lowres_ner.encoding.batches import group
from lowres_ner.encoding.marginals import tag_marginals
from lowres_ner.encoding.windows import Scores
from lowres_ner.progress import progress
from lowres_ner.transformer.frozen.network import Network, Sample

WARMUP_SHARE = 0.05
LARGEST_GRADIENT = 1.0
# Self-training raises a head's own probabilities to this power, and learns from the result.
SHARPENING = 3
History = list[dict[str, float]]


def train(network: Network, samples: Sequence[Sample], epochs: int, rate: float, title: str = "Training") -> History:
    """Train with AdamW, at a learning rate that rises to `rate` and then falls to zero. Returns each epoch's loss."""
    lengths, rng = [len(sample) for sample in samples], network.rng
    # A small corpus gets small batches, or an epoch would hold too few steps.
    batch_words = int(np.clip(4 * sum(lengths) ** 0.5, 120, 600))
    plan = [group(rng.permutation(len(samples)).tolist(), lengths, batch_words) for _ in range(epochs)]
    steps, step = sum(map(len, plan)), 0
    optimiser = torch.optim.AdamW(network.parameters(), rate, fused=True)
    history: History = []
    network.train()
    with progress(title, steps) as advance:
        for epoch, batches in enumerate(plan, 1):
            total = 0.0
            for number in rng.permutation(len(batches)):
                optimiser.param_groups[0]["lr"] = rate * min((step + 1) / (WARMUP_SHARE * steps + 1), 1 - step / steps)
                batch = [samples[index] for index in batches[number]]
                loss = sequence_loss(network(batch), batch)
                optimiser.zero_grad()
                (loss / batch_words).backward()
                torch.nn.utils.clip_grad_norm_(network.parameters(), LARGEST_GRADIENT)
                optimiser.step()
                total, step = total + loss.item(), step + 1
                advance()
            history.append({"step": step, "epoch": epoch, "loss": total / sum(lengths)})
    network.eval()
    return history


def sequence_loss(scores: Tensor, batch: Sequence[Sample]) -> Tensor:
    """The negative log-likelihood of whole tag sequences, which suits few labels better than that of single words.

    With marked tags it is that of all the legal sequences that they allow. With a teacher's, it is the cross-entropy.
    """
    logits, lengths = scores.detach().numpy(), [len(sample) for sample in batch]
    expected, log_total = tag_marginals(logits, lengths)
    wanted = np.concatenate([sample.targets for sample in batch], dtype=np.float32)
    is_marked = np.array([sample.targets.dtype == np.bool_ for sample in batch])
    marked = np.repeat(is_marked, lengths)
    log_wanted = float((wanted * logits)[~marked].sum())
    if marked.any():
        allowed = np.where(wanted > 0, logits, -np.inf)[marked]
        wanted[marked], log_allowed = tag_marginals(allowed, np.compress(is_marked, lengths).tolist())
        log_wanted += log_allowed
    # The gradient is the expected tags less the wanted ones. `linear` has that gradient, and adds no value.
    linear = (scores * torch.from_numpy(expected - wanted)).sum()
    return log_total - log_wanted + (linear - linear.detach())


def predict(network: Network, samples: Sequence[Sample], power: float = 1) -> Iterator[tuple[Sample, Scores]]:
    """Each sample, in any order, with its words' probabilities once each tag sequence's is raised to `power`."""
    network.eval()
    lengths = [len(sample) for sample in samples]
    for numbers in group(range(len(samples)), lengths, 2000):
        batch = [samples[number] for number in numbers]
        with torch.no_grad():
            scores = power * network(batch).numpy()
        sizes = [len(sample) for sample in batch]
        yield from zip(batch, np.split(tag_marginals(scores, sizes)[0], np.cumsum(sizes)[:-1]), strict=True)


def self_labelled(network: Network, samples: Sequence[Sample]) -> list[Sample]:
    """The samples with the head's own sharpened probabilities as their targets."""
    return [replace(sample, targets=rows) for sample, rows in predict(network, samples, SHARPENING)]
