"""The window, and `render`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ectviz.choices import Kind, Motion
from ectviz.cli.messages import progress, refuse_existing
from ectviz.cli.options import Force, OnDevice, Output, check_output, two_sizes
from ectviz.errors import about
from ectviz.formats.suffixes import PICTURE_SUFFIXES, VIDEO_SUFFIXES


def view(
    files: Annotated[list[Path] | None, Argument(help="Shapes, folders or a workspace.")] = None,
    model: Annotated[list[str] | None, Option(help="A decoder or a generator to use.")] = None,
    device: OnDevice = "auto",
) -> None:
    """Open the window. This is what `ectviz` does without a command."""
    for file in files or ():
        with about(file):
            file.stat()
    from ectviz.gui.launch import run

    run(files or (), model or (), device)


def render(
    file: Annotated[Path, Argument(help="A shape or a workspace.")],
    output: Output,
    motion: Annotated[
        Motion | None, Option(help="What moves in a video. [default: morph or turntable]")
    ] = None,
    frames: Annotated[int, Option(help="Frames in one pass of the motion.")] = 60,
    rate: Annotated[int, Option(help="Frames a second.")] = 25,
    ping_pong: Annotated[bool, Option("--ping-pong", help="Play there and back.")] = False,
    size: Annotated[str, Option(help="WIDTHxHEIGHT in pixels.")] = "1280x720",
    panes: Annotated[bool, Option(help="Draw the ECT panes too.")] = True,
    kind: Annotated[Kind | None, Option(help="The kind of ECT in the panes.")] = None,
    dark: Annotated[bool, Option("--dark", help="Use the dark look.")] = False,
    device: OnDevice = "auto",
    force: Force = False,
    print_progress: Annotated[bool, Option(hidden=True)] = False,
) -> None:
    """Draw the window's view without a window: .png, .jpg, .gif or .mp4."""
    check_output(output, VIDEO_SUFFIXES if motion else PICTURE_SUFFIXES + VIDEO_SUFFIXES)
    refuse_existing([output], force)
    pixels = two_sizes(size, "size")

    from ectviz.scene.film import Shot, film
    from ectviz.studio.opening import state_of_file
    from ectviz.studio.studio import Studio

    state = state_of_file(file)
    if output.suffix.lower() in VIDEO_SUFFIXES:
        motion = motion or ("morph" if state.mode == "morph" else "turntable")
    state = replace(state, mode="morph") if motion == "morph" else state
    state = state.with_kind(kind) if kind else state
    shot = Shot(motion, frames, rate, ping_pong, pixels, panes, dark)
    with progress() as report:
        film(Studio(device), state, shot, output, _for_the_window if print_progress else report)


def _for_the_window(doing: str, share: float | None) -> None:
    print("progress", doing, share or 0, sep="\t", flush=True)
