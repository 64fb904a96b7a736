"""Options that several commands share."""

import re
from pathlib import Path
from typing import Annotated

from typer import Option

from ectviz.choices import Device
from ectviz.errors import EctvizError, about
from ectviz.formats.suffixes import check_suffix

Output = Annotated[Path, Option("--output", "-o", help="Where to write.")]
Force = Annotated[bool, Option("--force", "-f", help="Replace files that exist.")]
Points = Annotated[int, Option(help="Points in each cloud, from 256 to 100,000.")]
Model = Annotated[str | None, Option(help="A checkpoint file, or a shipped model's name.")]
OnDevice = Annotated[Device, Option("--device", help="Where the model runs.")]
Label = Annotated[int | None, Option(help="The one label of a labelled volume to use.")]
Format = Annotated[str, Option("--format", help="The ending of the files in a folder.")]


def suffix_for(file_format: str, allowed: tuple[str, ...]) -> str:
    return check_suffix(Path(f"name.{file_format.lstrip('.')}"), allowed, "write")


def check_output(path: Path, allowed: tuple[str, ...]) -> None:
    """Before the work, and not after it."""
    with about(path):
        check_suffix(path, allowed, "write this to")


def two_sizes(text: str, what: str) -> tuple[int, int]:
    """`128` or `64x192`."""
    match = re.fullmatch(r"(\d{1,9})(?:[xX,](\d{1,9}))?", text.strip())
    if match is None:
        raise EctvizError(
            f"the {what} must be a whole number or two, such as 640x480, not {text!r}"
        )
    return int(match[1]), int(match[2] or match[1])
