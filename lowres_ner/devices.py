"""Which device torch computes on. Nothing here imports torch on a machine that has only a CPU."""

import logging
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from lowres_ner.errors import UsageError

log = logging.getLogger("lowres_ner")
_chosen = ContextVar("device", default="auto")


@contextmanager
def using_device(name: str | None) -> Iterator[None]:
    """Within this, models are loaded and trained on "cpu", "cuda", "cuda:N", "mps" or, by default, "auto"."""
    name = (name or _chosen.get()).lower()
    if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", name):
        raise UsageError(f'unknown device "{name}". Give auto, cpu, cuda, cuda:N or mps.')
    if name not in ("auto", "cpu") and (fault := _fault(name)):
        raise UsageError(f"the device {name} cannot be used ({fault}). Pass --device cpu.")
    token = _chosen.set(name)
    try:
        yield
    finally:
        _chosen.reset(token)


def device() -> str:
    """The chosen device. Unless one was named, it is a CUDA card that works, or else the CPU."""
    name = _automatic() if _chosen.get() == "auto" else _chosen.get()
    if name == "cuda":
        import torch

        return f"cuda:{int(os.environ.get('LOCAL_RANK', 0)) % torch.cuda.device_count()}"
    return name


@cache
def _automatic() -> str:
    # Importing torch takes seconds, so it is asked only on a machine that has a GPU driver.
    if not (shutil.which("nvidia-smi") or shutil.which("rocm-smi")):
        return "cpu"
    import torch

    if not torch.cuda.is_available():
        return "cpu"
    if fault := _fault("cuda"):
        log.warning("the GPU cannot be used (%s), so the CPU is.", fault)
    return "cpu" if fault else "cuda"


def _fault(name: str) -> str:
    """Why the device cannot compute, if it cannot. An old card counts as available, and fails at its first kernel."""
    import torch

    try:
        ones = torch.ones(2, 2, device=name)
        (ones @ ones).sum().item()
    except Exception as error:  # torch raises AssertionError, RuntimeError and others, by build.
        return str(error).strip().partition("\n")[0].partition(". ")[0] or type(error).__name__
    return ""
