"""The transform that lies between two others."""

from dataclasses import replace

import numpy as np

from ectviz.choices import Blend, check_choice
from ectviz.compiling import kernel
from ectviz.errors import EctvizError
from ectviz.parallel import in_parts
from ectviz.transforms.ect import Ect, from_curves


def interpolate(a: Ect, b: Ect, amount: float, blend: Blend = "transport") -> Ect:
    """The ECT that lies `amount` of the way from `a` to `b`, in the blend of their frames.

    `transport` moves mass along each direction, so parts of the shape move. `linear` blends
    pixel by pixel, so they fade out and in.

    >>> import ectviz
    >>> a, b = (ectviz.transform(ectviz.sample(name), kind="smooth") for name in ("cube", "torus"))
    >>> ectviz.interpolate(a, b, 0.5)
    <Ect smooth, axis-pairs, (3, 128, 128)>
    """
    check_choice(blend, Blend, "blend")
    _check_alike(a, b)
    if not 0 <= amount <= 1:
        raise EctvizError(f"the amount of a blend must be from 0 to 1, not {amount}")
    if blend == "transport" and a.kind == "sect":
        raise EctvizError("a sect has no mass to transport; use the linear blend")
    if blend == "linear" or amount in (0, 1):
        values = (1 - amount) * a.values + amount * b.values
    else:
        values = from_curves(_transport(a, b, float(amount)), len(a.values))
    values = values.astype(np.result_type(a.values, np.float32))
    return replace(a, values=values, frame=a.frame.blend(b.frame, amount))


def _check_alike(a: Ect, b: Ect) -> None:
    if not (isinstance(a, Ect) and isinstance(b, Ect)):
        raise EctvizError("only ECTs can be blended; transform the shapes first")
    if a.kind != b.kind:
        raise EctvizError(f"the ECTs are of different kinds: {a.kind} and {b.kind}")
    if a.values.shape != b.values.shape:
        raise EctvizError(f"the ECTs differ in size: {a.values.shape} and {b.values.shape}")
    if a.dimension != b.dimension or np.abs(a.directions - b.directions).max() > 1e-9:
        raise EctvizError("the ECTs look along different directions")


def _transport(a: Ect, b: Ect, amount: float) -> np.ndarray:
    def moved(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        out = np.empty_like(first)
        in_parts(
            lambda i, j: _move_mass(first[i:j], second[i:j], amount, out[i:j]),
            len(out),
            16 * out.shape[1],
        )
        return out

    ends = [np.array(ect.curves(), np.float64, order="C") for ect in (a, b)]
    if a.kind == "density":
        return np.diff(moved(*(end.cumsum(1) for end in ends)), prepend=0)
    if a.kind == "smooth":  # one more column takes the mass beyond the last threshold
        return moved(*(np.pad(end, ((0, 0), (0, 1)), constant_values=1) for end in ends))[:, :-1]
    # An Euler curve also falls. Its rises and its falls are moved apart.
    rises = [np.diff(end, prepend=0).clip(min=0).cumsum(1) for end in ends]
    return np.asarray(moved(*rises) - moved(rises[0] - ends[0], rises[1] - ends[1]))


@kernel
def _move_mass(first: np.ndarray, second: np.ndarray, amount: float, out: np.ndarray) -> None:
    """Blend rising curves by the heights at which they reach each share of their totals.

    Both are straight between thresholds, so walking their steps together is exact.
    """
    size = first.shape[1]
    for row in range(len(first)):
        a, b = first[row], second[row]
        total = (1 - amount) * a[-1] + amount * b[-1]
        if a[-1] <= 0 or b[-1] <= 0:
            for k in range(size):
                out[row, k] = (1 - amount) * a[k] + amount * b[k]
            continue
        to_share_a, to_share_b = 1 / a[-1], 1 / b[-1]
        i = j = k = 0
        share, at_a, at_b = 0.0, -1.0, -1.0
        while i < size and j < size:
            next_a, next_b = max(a[i] * to_share_a, share), max(b[j] * to_share_b, share)
            start, reached = (1 - amount) * at_a + amount * at_b, min(next_a, next_b)
            if next_a <= next_b:
                at_b += (j - at_b) * (reached - share) / max(next_b - share, 1e-300)
                at_a, i = float(i), i + 1
            else:
                at_a += (i - at_a) * (reached - share) / (next_a - share)
                at_b, j = float(j), j + 1
            stop = (1 - amount) * at_a + amount * at_b
            while k < size and k <= stop:
                part = (k - start) / (stop - start) if stop > start else 1.0
                out[row, k] = total * (share + part * (reached - share))
                k += 1
            share = reached
        for rest in range(k, size):
            out[row, rest] = total
