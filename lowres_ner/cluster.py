"""The processes of one `torchrun` or `accelerate launch`. A lone process never imports torch for this."""

import atexit
import os
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import cache
from typing import Any, TypeVar

from lowres_ner.devices import device
from lowres_ner.errors import LowresNerError

T = TypeVar("T")
R = TypeVar("R")


def size() -> int:
    return int(os.environ.get("WORLD_SIZE", 1))


def rank() -> int:
    return int(os.environ.get("RANK", 0)) if size() > 1 else 0


def cores() -> int:
    """The cores that this process may keep busy. OMP_NUM_THREADS lowers it, as it does for torch."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(allowed, int(limit)) if limit.isdigit() else allowed)


@cache
def join() -> None:
    from accelerate import PartialState

    # Without a GPU, Accelerate must be told so, or each process takes itself for the only one.
    # The timeout is long because the others wait while the first scores and writes.
    state = PartialState(cpu=device() == "cpu", timeout=timedelta(days=7))
    # A group's threads can abort a process that ends while they still hold tensors.
    atexit.register(state.destroy_process_group)
    if (joined := state.num_processes) != size():
        raise LowresNerError(
            f"WORLD_SIZE is {size()}, but {joined} processes joined. Start it with torchrun, or unset WORLD_SIZE."
        )


def gather(value: T) -> list[T]:
    """Every process's value, in rank order, once all have arrived."""
    if size() == 1:
        return [value]
    from accelerate.utils import gather_object

    join()
    return list(gather_object([value]))


def on_first(action: Callable[[], T]) -> T:
    """Run an action in the first process alone. All get its result, or its error."""
    outcome: Any = None
    if rank() == 0:
        try:
            outcome = action()
        except LowresNerError as error:
            outcome = error
    outcome = gather(outcome)[0]
    if isinstance(outcome, LowresNerError):
        raise outcome
    return outcome  # type: ignore[no-any-return]


def shared_map(work: Callable[[Sequence[T]], list[R]], items: Sequence[T]) -> list[R]:
    """Give each process every n-th item, so that each is done exactly once. All get every result."""
    shares = gather(work(items[rank() :: size()]))
    return [shares[index % size()][index // size()] for index in range(len(items))]
