"""Three X-ray pictures of a shape, from its smooth axis-pair ECT.

Each channel is the cumulative Radon transform of the shape's shadow on one axis plane, so
filtered back-projection, as in a CT scanner, recovers that shadow. No weights are involved.
"""

import numpy as np

from ectviz.compiling import loose_kernel

PIXELS = 64
SIZES = (32, 64, 128, 256)
"""The ECT resolutions that the decoder is trained on; others are resampled to the nearest."""


def at_nearest_size(values: np.ndarray) -> np.ndarray:
    size = min(SIZES, key=lambda size: abs(np.log(size / values.shape[1])))
    return resample(values, size)


def resample(values: np.ndarray, size: int) -> np.ndarray:
    """(channel, size, size) by linear interpolation; directions wrap around."""
    _, thresholds, directions = values.shape
    if thresholds != size:
        row, part = np.divmod(np.linspace(0, thresholds - 1, size), 1)
        rows, weight = row.astype(int), part[:, None]
        values = (1 - weight) * values[:, rows] + weight * values.take(rows + 1, 1, mode="clip")
    if directions != size:
        column, part = np.divmod(np.arange(size) * (directions / size), 1)
        columns = column.astype(int)
        values = (1 - part) * values[..., columns] + part * values.take(columns + 1, 2, mode="wrap")
    return np.ascontiguousarray(values, np.float32)


@loose_kernel
def back_project(values: np.ndarray) -> np.ndarray:
    """(3, size, size) -> (3, PIXELS, PIXELS) of mean 1. Columns follow the pair's first axis."""
    bins, half = values.shape[1] - 1, values.shape[2] // 2
    step = 2 / bins
    ramp = np.empty(2 * bins, np.float32)  # the Shepp-Logan filter, centred on `bins`
    for k in range(2 * bins):
        ramp[k] = -8 / (np.pi * half * step**2 * (4 * (k - bins) ** 2 - 1))
    pictures = np.zeros((3, PIXELS, PIXELS), np.float32)
    filtered = np.empty((3, bins), np.float32)
    for direction in range(half):
        filtered[:] = 0
        for channel in range(3):
            ahead, behind = values[channel, :, direction], values[channel, :, direction + half]
            profile = filtered[channel]
            for k in range(bins):
                # The opposite direction sees the same profile, mirrored.
                mass = (ahead[k + 1] - ahead[k] + behind[bins - k] - behind[bins - k - 1]) / 2
                response = ramp[bins - k :]
                for i in range(bins):
                    profile[i] += np.float32(mass) * response[i]
        cos, sin = np.cos(np.pi * direction / half), np.sin(np.pi * direction / half)
        stride = np.float32(2 / PIXELS * cos / step)
        for row in range(PIXELS):
            y = (2 * row + 1) / PIXELS - 1
            outside = int(np.ceil((1 - np.sqrt(1 - y * y)) * PIXELS / 2 - 0.5))
            first = np.float32(((1 / PIXELS - 1) * cos + y * sin + 1) / step - 0.5)
            for column in range(np.uint32(outside), np.uint32(PIXELS - outside)):
                at = first + np.float32(column) * stride
                at = min(max(at, np.float32(0)), np.float32(bins - 1.001))
                low = np.uint32(at)
                part = at - np.float32(low)
                for channel in range(3):
                    near = filtered[channel, low]
                    pictures[channel, row, column] += near + part * (
                        filtered[channel, low + 1] - near
                    )
    return pictures
