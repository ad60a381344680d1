"""Choosing the torch device to train on."""

import torch

from salle.envs.errors import InputError


def device_named(name: str) -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        torch.zeros(1, device=name).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).partition("\n")[0][:200]
        raise InputError(f"The device '{name}' cannot be used: {reason}") from None
    return torch.device(name)
