"""The ECTs of many files, on all cores, carrying on past those that fail."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ectviz.choices import Kind
from ectviz.errors import EctvizError, about
from ectviz.formats.loading import load, shape_files
from ectviz.formats.saving import save
from ectviz.formats.suffixes import stem_of
from ectviz.parallel import CORES
from ectviz.shapes import Frame, Shape
from ectviz.shapes.poses import STAND_UP, principal_axes, turn_matrix
from ectviz.studio.studio import Report, unreported
from ectviz.transforms import Ect, transform
from ectviz.transforms.compute import check_resolution

Result = TypeVar("Result")
JOURNAL = ".ectviz-done.jsonl"


@dataclass(frozen=True)
class Measure:
    """How each shape is turned into an ECT."""

    kind: Kind = "exact"
    resolution: int | tuple[int, int] = 128
    directions: Any = "axis-pairs"
    scale: float | None = None
    """One radius for all shapes, so that size counts; each is still centred on itself."""
    align: bool = False
    z_up: bool = False
    label: int | None = None

    def __post_init__(self) -> None:
        check_resolution(self.resolution)  # once, and not again for every file

    def load(self, source: Any) -> Shape:
        return load(source, label=self.label)

    def ect(self, shape: Shape) -> Ect:
        rotation = turn_matrix(STAND_UP) if self.z_up and shape.dimension == 3 else None
        return transform(
            shape,
            kind=self.kind,
            resolution=self.resolution,
            directions=self.directions,
            frame=None if self.scale is None else Frame(shape.frame.centre, self.scale),
            rotation=principal_axes(shape) if self.align else rotation,
        )

    def of_file(self, path: Path) -> Ect:
        with about(path):
            return self.ect(self.load(path))

    def with_shared_scale(self, paths: Sequence[Path], report: Report = unreported) -> "Measure":
        radii = for_each(paths, lambda path: self.load(path).frame.scale, "Measuring sizes", report)
        return replace(self, scale=max((r for _, r in radii if isinstance(r, float)), default=1.0))


@dataclass
class Outcome:
    written: int = 0
    skipped: int = 0
    failures: list[str] = field(default_factory=list)


def gather(inputs: Sequence[Path], leave_out: Path | None = None) -> dict[Path, str]:
    """Each file, with folders opened, and a name for it that no other file has."""
    relative: dict[Path, Path] = {}
    for given in inputs:
        for path in shape_files(given) if given.is_dir() else [given]:
            inside = (
                leave_out is not None
                and given.is_dir()
                and path.resolve().is_relative_to(leave_out.resolve())
            )
            if not inside or leave_out and given.resolve().is_relative_to(leave_out.resolve()):
                relative[path] = path.relative_to(given) if given.is_dir() else Path(path.name)
    stems = {path: (name.parent / stem_of(name)).as_posix() for path, name in relative.items()}
    shared, taken = Counter(stem.casefold() for stem in stems.values()), set[str]()
    return {
        path: _unused(stem if shared[stem.casefold()] == 1 else relative[path].as_posix(), taken)
        for path, stem in stems.items()
    }


def for_each(
    paths: Sequence[Path], work: Callable[[Path], Result], doing: str, report: Report
) -> Iterator[tuple[Path, Result | EctvizError]]:
    """Each file's result, in order, or the error that it gave."""

    def attempt(path: Path) -> Result | EctvizError:
        try:
            return work(path)
        except EctvizError as error:
            return EctvizError(str(error))  # without the traceback, which holds the file's arrays

    pool = ThreadPoolExecutor(CORES)
    try:
        for done, pair in enumerate(zip(paths, pool.map(attempt, paths), strict=True), 1):
            yield pair
            report(doing, done / len(paths))
    finally:
        pool.shutdown(cancel_futures=True)


def transform_files(
    names: dict[Path, str],
    folder: Path,
    suffix: str,
    measure: Measure,
    force: bool = False,
    report: Report = unreported,
) -> Outcome:
    """Write each file's ECT into `folder`. A journal there lets a later run skip what is done."""
    with about(folder):
        folder.mkdir(parents=True, exist_ok=True)
        done = _read_journal(folder / JOURNAL, suffix)
        journal = (folder / JOURNAL).open("a", encoding="utf-8", buffering=1)
    settings = json.loads(json.dumps(asdict(measure), default=np.ndarray.tolist))
    sources = {path: os.path.relpath(path.resolve(), folder.resolve()) for path in names}
    ours = {(folder / (entry["name"] + suffix)).resolve() for entry in done.values()}
    paths = [path for path in names if path.resolve() not in ours]
    # A file keeps the name that an earlier run gave it, whatever has joined it since.
    taken = {entry["name"].casefold() for entry in done.values()}
    names = {
        p: done[sources[p]]["name"] if sources[p] in done else _unused(names[p], taken)
        for p in paths
    }

    def work(path: Path) -> bool:
        output, before = folder / (names[path] + suffix), done.get(sources[path])
        with about(path):
            stamp = [path.stat().st_size, path.stat().st_mtime_ns]
            if output.resolve() in inputs:
                raise EctvizError(f"its output, {output}, is an input; choose another folder")
            if output.exists() and not force:
                if before is None or before["settings"] != settings:
                    why = "was made with other options" if before else "already exists"
                    raise EctvizError(f"its output, {output}, {why}; --force replaces it")
                if before["stamp"] == stamp:
                    return False
        save(measure.of_file(path), output)
        entry = {"source": sources[path], "name": names[path], "suffix": suffix, "stamp": stamp}
        with about(folder):
            journal.write(json.dumps(entry | {"settings": settings}) + "\n")
        return True

    outcome, inputs = Outcome(), {path.resolve() for path in paths}
    with journal:
        for _, result in for_each(paths, work, "Transforming", report):
            if isinstance(result, EctvizError):
                outcome.failures.append(str(result))
            else:
                outcome.written += result
                outcome.skipped += not result
    return outcome


def _unused(name: str, taken: set[str]) -> str:
    """Letter case does not count, since some file systems ignore it."""
    free, number = name, 1
    while free.casefold() in taken:
        number += 1
        free = f"{name}-{number}"
    taken.add(free.casefold())
    return free


def _read_journal(path: Path, suffix: str) -> dict[str, dict[str, Any]]:
    entries = {}
    for line in path.read_bytes().splitlines() if path.exists() else ():
        try:
            entry = json.loads(line)
        except ValueError:
            continue  # the run that wrote it was killed in mid-line
        if entry["suffix"] == suffix:
            entries[entry["source"]] = entry
    return entries
