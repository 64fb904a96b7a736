"""Frames as a PNG, a JPEG, a GIF or an MP4."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image

from ectviz import limits
from ectviz.errors import EctvizError, about
from ectviz.formats.atomic import replacing
from ectviz.formats.suffixes import PICTURE_SUFFIXES, VIDEO_SUFFIXES, check_suffix

_MOST_GIF_PIXELS = 2**29  # a GIF's frames are all held until it is written


def write_frames(
    path: Path, frames: Iterator[np.ndarray], count: int, size: tuple[int, int], rate: int
) -> None:
    with about(path):
        what = (
            ("write a picture to", PICTURE_SUFFIXES)
            if count == 1
            else ("write a video to", VIDEO_SUFFIXES)
        )
        suffix = check_suffix(path, what[1], what[0])
    with replacing(path) as partial:
        if suffix == ".mp4":
            _write_mp4(partial, frames, size, rate)
        elif suffix == ".gif":
            limits.at_most(
                count * size[0] * size[1], _MOST_GIF_PIXELS, "pixels in a GIF (an MP4 takes more)"
            )
            first, *rest = (
                Image.fromarray(frame).quantize(255, Image.Quantize.MEDIANCUT) for frame in frames
            )
            first.save(
                partial, save_all=True, append_images=rest, duration=max(20, 1000 / rate), loop=0
            )
        else:
            (frame,) = frames
            Image.fromarray(frame).save(partial, quality=95)


def _write_mp4(path: Path, frames: Iterator[np.ndarray], size: tuple[int, int], rate: int) -> None:
    program = shutil.which("ffmpeg")
    if program is None:
        raise EctvizError("an MP4 needs the ffmpeg program; install it, or write a .gif")
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{size[0]}x{size[1]}", "-r", str(rate)]
    playable = [
        "-vf",
        "pad=ceil(iw/2)*2:ceil(ih/2)*2",
        "-pix_fmt",
        "yuv420p",
        "-movflags",
        "+faststart",
    ]
    command = [program, "-v", "error", *source, "-i", "-", *playable, f"file:{path}"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    try:
        assert process.stdin is not None
        with suppress(BrokenPipeError):  # ffmpeg has stopped, and says why below
            for frame in frames:
                process.stdin.write(frame.tobytes())
    except BaseException:
        process.kill()
        raise
    finally:
        complaint = process.communicate()[1].decode(errors="replace").strip()
    if process.returncode or complaint:
        raise EctvizError(
            f"ffmpeg failed: {complaint.splitlines()[0] if complaint else process.returncode}"
        )
