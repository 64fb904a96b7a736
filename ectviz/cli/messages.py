"""What commands say: one-line errors, and progress on a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from ectviz.errors import EctvizError


def printable(text: str) -> str:
    """On one line, and with nothing that a terminal would obey."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def complain(message: str) -> None:
    print(f"ectviz: {printable(message)}", file=sys.stderr)


def fail_if_any(failures: list[str]) -> None:
    for failure in failures:
        complain(failure)
    if failures:
        raise typer.Exit(1)


def refuse_existing(paths: Iterable[Path], force: bool) -> None:
    for path in () if force else paths:
        if path.exists():
            raise EctvizError(f"{path}: it already exists; --force replaces it")


@contextmanager
def progress() -> Iterator[Callable[[str, float | None], None]]:
    """A bar with the time left on a terminal; in a log, a line every half minute."""
    if not sys.stderr.isatty():
        from time import monotonic

        last = monotonic()

        def now_and_then(doing: str, share: float | None) -> None:
            nonlocal last
            if monotonic() - last > 30:
                last = monotonic()
                print(printable(f"{share or 0:4.0%} {doing}"), file=sys.stderr, flush=True)

        yield now_and_then
        return

    from rich import progress as bars
    from rich.console import Console

    words = bars.TextColumn("{task.description}", markup=False)
    columns = words, bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeRemainingColumn()
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda doing, share: bar.update(task, description=printable(doing), completed=share)
