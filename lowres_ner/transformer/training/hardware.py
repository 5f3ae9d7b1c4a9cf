"""Getting the most from the machine while training."""

import ctypes
import gc
import os
import platform
from typing import Any

import torch
from torch import nn

from lowres_ner.devices import device


def uses_bf16(precision: str) -> bool:
    """For "auto", whether bf16 arithmetic is in the hardware. Emulated, it is slower than float32."""
    if precision != "auto":
        return precision == "bf16"
    if device() != "cpu":
        return device().startswith("cuda") and bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())


def tune_memory() -> None:
    # oneDNN keeps a kernel and its buffers for each shape, which grows to gigabytes on batches of like length.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
    if platform.libc_ver()[0] == "glibc":
        # By default glibc hands each step's tensors back to the kernel, and the next step faults them in again.
        trim_threshold, mmap_threshold = -1, -3
        libc = ctypes.CDLL(None)
        libc.mallopt(mmap_threshold, 32 << 20)
        libc.mallopt(trim_threshold, 1 << 30)


def release_memory() -> None:
    """Hand back what `tune_memory` has let the process keep."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


class ByteDropout(nn.Dropout):
    """Dropout that cuts eight decisions from each random number. On a CPU, torch draws one for each."""

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        dropped = min(round(self.p * 256), 255)
        if not self.training or not dropped:
            return input
        count = input.numel()
        draws = torch.empty((count + 7) // 8, dtype=torch.int64).random_(-(2**63), None)
        kept = draws.view(torch.uint8)[:count].view(input.shape) >= dropped
        return input * kept.to(input.dtype).mul_(256 / (256 - dropped))


def use_byte_dropout(model: Any) -> None:
    for module in list(model.modules()):
        for name, child in module.named_children():
            if type(child) is nn.Dropout:
                setattr(module, name, ByteDropout(child.p))
