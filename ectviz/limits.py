"""The sizes past which ectviz refuses a job instead of running out of memory."""

from ectviz.errors import EctvizError

MAX_VERTICES = 64_000_000
MAX_CELLS = 32_000_000
MAX_VOXELS = 2**29
MAX_DIMENSION = 32
MAX_RESOLUTION = 4096
MAX_ECT_VALUES = 64_000_000
MAX_FILE_BYTES = 8 * 2**30
MIN_POINTS, MAX_POINTS = 256, 100_000
MIN_SOLID_RESOLUTION, MAX_SOLID_RESOLUTION = 16, 256


def at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise EctvizError(f"{count:,} {what} are past the limit of {limit:,}")


def check_solid_resolution(resolution: int) -> None:
    if resolution not in range(MIN_SOLID_RESOLUTION, MAX_SOLID_RESOLUTION + 1):
        raise EctvizError(
            f"a solid's resolution must be from {MIN_SOLID_RESOLUTION} "
            f"to {MAX_SOLID_RESOLUTION}, not {resolution}"
        )
