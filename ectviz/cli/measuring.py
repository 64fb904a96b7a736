"""`info`, `ect` and `compare`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ectviz.choices import Framing, Kind
from ectviz.cli.messages import fail_if_any, printable, progress, refuse_existing
from ectviz.cli.options import Force, Format, Label, Output, check_output, suffix_for, two_sizes
from ectviz.errors import EctvizError
from ectviz.formats.suffixes import ECT_SUFFIXES

if TYPE_CHECKING:
    from ectviz.studio.folders import Measure

Files = Annotated[list[Path], Argument(help="Shape files, or folders of them.")]
OfKind = Annotated[Kind, Option("--kind", help="The kind of transform.")]
Resolution = Annotated[str, Option(help="N, or THRESHOLDSxDIRECTIONS.")]
Directions = Annotated[str, Option(help="axis-pairs, sphere, or a table or .npy of vectors.")]
InFrame = Annotated[
    Framing, Option("--frame", help="shared gives all shapes one radius, so size counts.")
]
Align = Annotated[bool, Option("--align", help="Turn each shape to its principal axes.")]
ZUp = Annotated[bool, Option("--z-up", help="Stand Z-up shapes on the y axis first.")]


def info(
    file: Annotated[Path, Argument(help="A shape file.")],
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    label: Label = None,
) -> None:
    """Print a shape's kind, cells, Euler characteristic and extent."""
    from ectviz.formats.loading import load

    facts = load(file, label=label).describe()
    if as_json:
        print(json.dumps(facts))
        return
    facts["extent"] = " x ".join(f"{size:.7g}" for size in facts["extent"])
    facts["notes"] = "; ".join(facts["notes"]) or "nothing welded or dropped"
    for name, value in facts.items():
        print(f"{name:<11} {value}")


def ect(
    files: Files,
    output: Output,
    kind: OfKind = "exact",
    resolution: Resolution = "128",
    directions: Directions = "axis-pairs",
    frame: InFrame = "own",
    align: Align = False,
    z_up: ZUp = False,
    label: Label = None,
    file_format: Format = "npz",
    force: Force = False,
) -> None:
    """Write a shape's ECT as .npz, .npy, .csv or .png; for many shapes, into a folder."""
    from ectviz.formats.saving import save
    from ectviz.studio.folders import gather, transform_files

    measure = _measure(kind, resolution, directions, align, z_up, label)
    if len(files) == 1 and not files[0].is_dir() and output.suffix and not output.is_dir():
        check_output(output, ECT_SUFFIXES)
        refuse_existing([output], force)
        save(measure.of_file(files[0]), output)
        return
    if output.suffix.lower() in ECT_SUFFIXES and not output.is_dir():
        raise EctvizError(f"{output}: several ECTs need a folder, not one file")
    suffix, names = suffix_for(file_format, ECT_SUFFIXES), gather(files, leave_out=output)
    with progress() as report:
        if frame == "shared":
            measure = measure.with_shared_scale(list(names), report)
        outcome = transform_files(names, output, suffix, measure, force, report)
    counts = (
        f"{outcome.written} written, {outcome.skipped} done before, {len(outcome.failures)} failed"
    )
    print(printable(f"{output}: {counts}"))
    fail_if_any(outcome.failures)


def compare(
    files: Files,
    output: Output,
    kind: OfKind = "exact",
    resolution: Resolution = "128",
    directions: Directions = "axis-pairs",
    frame: InFrame = "own",
    align: Align = False,
    z_up: ZUp = False,
    label: Label = None,
    force: Force = False,
) -> None:
    """Write the matrix of ECT distances as CSV, with a clustered heat map and a 2D map."""
    from ectviz.studio.comparison import compare_files, comparison_paths
    from ectviz.studio.folders import gather

    measure, paths = (
        _measure(kind, resolution, directions, align, z_up, label),
        comparison_paths(output),
    )
    refuse_existing(paths, force)
    names = {
        p: name for p, name in gather(files).items() if p.resolve() not in map(Path.resolve, paths)
    }
    with progress() as report:
        if frame == "shared":
            measure = measure.with_shared_scale(list(names), report)
        failures = compare_files(names, measure, output, report)
    fail_if_any(failures)


def _measure(
    kind: Kind, resolution: str, directions: str, align: bool, z_up: bool, label: int | None
) -> "Measure":
    from ectviz.formats.loading import load
    from ectviz.studio.folders import Measure

    along: Any = directions
    if directions not in ("axis-pairs", "sphere"):
        if not Path(directions).suffix:
            raise EctvizError(
                f"unknown directions {directions!r}; use axis-pairs, sphere or a file"
            )
        along = load(directions).vertices
    return Measure(kind, two_sizes(resolution, "resolution"), along, None, align, z_up, label)
