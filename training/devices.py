"""Choosing the torch device to train on."""

import os
import warnings
from contextlib import AbstractContextManager, nullcontext

import torch

from salle.envs.errors import InputError


def device_named(name: str) -> torch.device:
    """A device that has been seen to work. "auto" is a CUDA GPU if one does, or else the CPU."""
    if name != "auto":
        return _tried(name)
    if torch.cuda.is_available():
        try:
            return _tried("cuda")
        except InputError as error:
            warnings.warn(f"{error} Training uses the CPU instead.", stacklevel=1)
    return torch.device("cpu")


def working_on(device: torch.device) -> AbstractContextManager[object]:
    """Each thread has a current GPU, and torch opens it even for some work on another."""
    return torch.cuda.device(device) if device.type == "cuda" else nullcontext()


def _tried(name: str) -> torch.device:
    """torch finds a GPU available even if it has no kernels for it, so only a product can tell."""
    try:
        device = _with_own_gpu(torch.device(name))
        with working_on(device):
            square = torch.ones(2, 2, device=device)
            (square @ square).cpu()
    except Exception as error:  # each of torch's backends fails in a way of its own
        reason = str(error).partition("\n")[0][:200].rstrip(". ")
        raise InputError(f"The device '{name}' cannot be used: {reason}.") from None
    return device


def _with_own_gpu(device: torch.device) -> torch.device:
    """The processes that torchrun starts on a machine are dealt its GPUs, unless one is named."""
    if device == torch.device("cuda") and "LOCAL_RANK" in os.environ and torch.cuda.device_count():
        return torch.device("cuda", int(os.environ["LOCAL_RANK"]) % torch.cuda.device_count())
    return device
