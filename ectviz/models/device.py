"""Where models run."""

from collections.abc import Callable

import torch

from ectviz.choices import Device, check_choice
from ectviz.errors import EctvizError


def pick_device(choice: Device = "auto") -> torch.device:
    """`auto` takes CUDA, then Apple's MPS, then the CPU."""
    check_choice(choice, Device, "device")
    available: dict[str, Callable[[], bool]] = {
        "cuda": torch.cuda.is_available,
        "mps": torch.backends.mps.is_available,
        "cpu": lambda: True,
    }
    if choice == "auto":
        return torch.device(next(name for name, here in available.items() if here()))
    if not available[choice]():
        raise EctvizError(f"the device {choice} is not available here; use auto or cpu")
    return torch.device(choice)


def has_bfloat16(device: torch.device) -> bool:
    """In hardware; emulated, it is far slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def device_name(device: torch.device) -> str:
    if device.type == "cuda":
        return f"CUDA ({torch.cuda.get_device_name(device)})"
    return device.type.upper()
