"""Every step of a run, laid out before it starts. The order follows from the seed, so a run can resume."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from lowres_ner.encoding.batches import group
from lowres_ner.encoding.targets import Targets
from lowres_ner.encoding.windows import Window, Windower
from lowres_ner.transformer.training.noise import Noise
from lowres_ner.transformer.training.schedule import Schedule
from lowres_ner.transformer.vocab.vocabulary import Vocabulary


@dataclass(frozen=True, slots=True)
class WindowExample:
    window: Window
    targets: NDArray[Any]


Step = list[list[WindowExample]]
"""One batch for each process."""
Epochs = list[list[Step]]


def windows_of(epochs: Epochs) -> Iterator[WindowExample]:
    return (item for steps in epochs for step in steps for batch in step for item in batch)


def plan_epochs(
    draw: Targets,
    windower: Windower,
    vocabulary: Vocabulary,
    schedule: Schedule,
    seed: int,
    processes: int,
) -> Epochs:
    epochs, noise = [], Noise(vocabulary, schedule.word_dropout, schedule.resplit)
    for epoch in range(schedule.epochs):
        rng = random.Random(f"{seed}/{epoch}")
        items = [
            WindowExample(window, targets[window.word : window.word + len(window.firsts)])
            for forms, targets in draw(rng)
            for window in windower.cut(noise(forms, rng))
        ]
        epochs.append(steps_of(items, schedule.batch_pieces, schedule.batch_size, rng, processes))
    return epochs


def steps_of(items: Sequence[WindowExample], pieces: int, size: int, rng: random.Random, processes: int) -> list[Step]:
    """One pass over the items, in batches of like length."""
    order = rng.sample(range(len(items)), len(items))
    groups = group(order, [len(item.window.ids) for item in items], pieces, size)
    rng.shuffle(groups)
    # Every process must take part in every step, so the last one is filled up with repeats.
    groups += rng.choices(groups, k=-len(groups) % processes)
    batches = [[items[index] for index in members] for members in groups]
    return [batches[first : first + processes] for first in range(0, len(batches), processes)]
