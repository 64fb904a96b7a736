"""The named options that the library, the commands and the window share.

Nothing heavy is imported here, so `--help` can list them at once.
"""

from typing import Any, Literal, get_args

from ectviz.errors import EctvizError

Kind = Literal["exact", "smooth", "density", "sect"]
Layout = Literal["axis-pairs", "sphere", "custom"]
Blend = Literal["transport", "linear"]
MorphBlend = Literal["transport", "linear", "latent"]
Device = Literal["auto", "cpu", "cuda", "mps"]
Framing = Literal["own", "shared"]
Motion = Literal["morph", "threshold", "direction", "spin", "turntable"]
Loss = Literal["chamfer", "topological", "transport"]
Ablation = Literal["patches", "fine", "middle", "coarse"]


def check_choice(value: object, choices: Any, what: str) -> None:
    if value not in get_args(choices):
        raise EctvizError(f"unknown {what} {value!r}; choose from {', '.join(get_args(choices))}")
