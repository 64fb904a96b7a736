"""The `ectviz` command."""

import atexit
import gc
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from ectviz import __version__
from ectviz.cli import creating, learning, measuring, viewing
from ectviz.cli.messages import complain
from ectviz.errors import EctvizError

COMMANDS: dict[str, Callable[..., None]] = {
    "view": viewing.view,
    "info": measuring.info,
    "ect": measuring.ect,
    "compare": measuring.compare,
    "reconstruct": creating.reconstruct,
    "morph": creating.morph,
    "generate": creating.generate,
    "solid": creating.solid,
    "render": viewing.render,
    "models": learning.models,
    "train": learning.train,
    "evaluate": learning.evaluate,
}
_OWN_OPTIONS = (
    "-h", "--help", "--version", "--install-completion", "--show-completion",
    "--install-desktop-entry",
)  # fmt: skip

app = typer.Typer(
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for name, command in COMMANDS.items():
    app.command(name)(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"ectviz {__version__}")
        raise typer.Exit


def _install_entry(wanted: bool) -> None:
    if wanted:
        from ectviz.cli.desktop import install_desktop_entry

        print(f"Wrote {install_desktop_entry()}")
        raise typer.Exit


@app.callback()
def ectviz(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
    desktop_entry: Annotated[
        bool,
        typer.Option(
            "--install-desktop-entry", callback=_install_entry, help="Add ectviz to the Linux menu."
        ),
    ] = False,
) -> None:
    """See, invert and morph the Euler Characteristic Transform.

    `ectviz [FILE...]` opens the window.
    """


def run(arguments: list[str]) -> int:
    """Run a command line, and give its exit status."""
    if not arguments or arguments[0] not in (*COMMANDS, *_OWN_OPTIONS):
        arguments = ["view", *arguments]
    try:
        return int(app(arguments, prog_name="ectviz", standalone_mode=False) or 0)
    except EctvizError as error:
        complain(str(error))
    except typer.TyperException as error:
        complain(getattr(error, "format_message", error.__str__)())
        return 2
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        complain("there is not enough memory for this job")
    return 1


def prepare_process() -> None:
    """Settings for a process that is ectviz's alone, which the library may not assume."""
    # Idle OpenMP threads would otherwise spin, and take the cores from the kernels.
    os.environ.setdefault("GOMP_SPINCOUNT", "30000")
    # A thread that waits for the GIL asks for it after this long; the default stalls the window.
    sys.setswitchinterval(0.001)
    # A full collection walks all that numba, Qt and torch have made, and stops every thread.
    gc.set_threshold(7000, 3, 3000)
    atexit.register(gc.freeze)


def main() -> None:
    # A file name that the terminal cannot show must not stop the command.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    prepare_process()
    sys.exit(run(sys.argv[1:]))
