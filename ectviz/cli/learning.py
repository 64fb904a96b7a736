"""`models`, `train` and `evaluate`."""

import json
import signal
import threading
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from ectviz.choices import Ablation, Loss
from ectviz.cli.messages import complain, printable, progress, refuse_existing
from ectviz.cli.options import Force, OnDevice, Output, check_output
from ectviz.training.options import RECIPES, Options

if TYPE_CHECKING:
    from ectviz.models.card import Card

Classes = Annotated[
    list[str] | None, Option("--class", help="Use only this class; may be repeated.")
]
_DATA = "A folder of shapes, an .npz of clouds, voxels, ShapeNetCore15k, MNIST, or `manifolds`."
_RECIPES = "; ".join(f"{name}: {summary}" for name, (_, _, summary) in RECIPES.items())


def models(
    names: Annotated[
        list[str] | None, Argument(help="Checkpoints. [default: the shipped ones]")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Print the cards of models: what each is, and how it was made."""
    from ectviz.models.card import find_checkpoint, read_card, shipped_checkpoints

    cards = {name: read_card(find_checkpoint(name)) for name in names or shipped_checkpoints()}
    if as_json:
        print(json.dumps({name: asdict(card) for name, card in cards.items()}, indent=1))
        return
    for name, card in cards.items():
        _print_card(name, card)


def train(
    recipe: Annotated[str, Argument(help=_RECIPES)],
    output: Annotated[
        Path | None, Option("--output", "-o", help="[default: RECIPE.safetensors]")
    ] = None,
    data: Annotated[list[str] | None, Option(help=_DATA)] = None,
    classes: Classes = None,
    minutes: Annotated[float, Option(help="The time budget.")] = 10.0,
    steps: Annotated[int | None, Option(help="Stop after so many steps, if sooner.")] = None,
    start: Annotated[
        str | None, Option(help="A checkpoint or a shipped model to go on from.")
    ] = None,
    loss: Annotated[Loss, Option(help="What the paper's recipes add to Chamfer.")] = "topological",
    batch: Annotated[int | None, Option(help="Shapes a step.")] = None,
    seed: Annotated[int, Option(min=0, help="For the weights and the batches.")] = 0,
    terms: Annotated[str, Option(help="The data's terms of use, for the card.")] = Options.terms,
    voxels: Annotated[int | None, Option(help="solid-autoencoder: 64, 128 or 256.")] = None,
    grid: Annotated[int | None, Option(help="solid-autoencoder: 16 or 32 cells a side.")] = None,
    without: Annotated[
        Ablation | None, Option(help="solid-gan: leave out these discriminators.")
    ] = None,
    prior_only: Annotated[
        bool, Option("--prior-only", help="Keep the VAE of --start, and train only its prior.")
    ] = False,
    device: OnDevice = "auto",
    force: Force = False,
) -> None:
    """Train a model. Ctrl-C saves and stops; the same command then goes on."""
    options = Options(
        recipe,
        tuple(data or ()),
        tuple(classes or ()),
        start,
        loss,
        batch,
        seed,
        terms,
        minutes,
        steps,
        device,
        voxels,
        grid,
        without,
        prior_only,
    )
    output = output or Path(f"{recipe}.safetensors")
    check_output(output, (".safetensors",))

    from ectviz.training import loop

    if not loop.resume_path(output).exists():
        refuse_existing([output, loop.log_path(output)], force)
    stop, usual = threading.Event(), signal.getsignal(signal.SIGINT)
    with progress() as report:

        def after_a_step(share: float, losses: dict[str, float]) -> None:
            if not stop.is_set():  # until the first step there is nothing to save
                signal.signal(signal.SIGINT, lambda *_: stop.set())
            report("  ".join(f"{name} {value:.4g}" for name, value in losses.items()), share)

        try:
            card = loop.train(options, output, after_a_step, stop)
        finally:
            signal.signal(signal.SIGINT, usual)
    if card is None:
        complain(f"{output}: stopped and saved; run the same command to go on")
        raise typer.Exit(130)
    _print_card(str(output), card)


def evaluate(
    contenders: Annotated[
        list[str],
        Argument(
            metavar="MODEL...",
            help="Checkpoints or model names; `solver` and `random-rotation` for reconstruction; "
            "`training-shapes` for generation.",
        ),
    ],
    data: Annotated[str, Option(help=_DATA)],
    output: Output,
    task: Annotated[
        Literal["auto", "reconstruction", "generation"],
        Option(help="auto goes by the first model."),
    ] = "auto",
    classes: Classes = None,
    runs: Annotated[int, Option(min=1, max=100, help="Repeats, each with its own seed.")] = 5,
    limit: Annotated[int, Option(min=1, max=2000, help="The most shapes of each class.")] = 100,
    emd_points: Annotated[
        int, Option(min=0, max=4096, help="Points for the exact EMD; 0 skips it.")
    ] = 256,
    split: Annotated[
        Literal["test", "validation", "all"], Option(help="Which shapes to score.")
    ] = "test",
    device: OnDevice = "auto",
    force: Force = False,
) -> None:
    """Score decoders or generators; write tables, plots and a sheet of shapes into a folder."""
    from ectviz.evaluation import report as reports
    from ectviz.evaluation.trials import Trial, run_trial

    refuse_existing([output / name for name in reports.FILES], force)
    trial = Trial(
        tuple(contenders), data, task, tuple(classes or ()), runs, limit, emd_points, split, device
    )
    with progress() as report:
        results = run_trial(trial, report)
    rows = reports.write_report(results, output)
    cells = [
        [f"{cell:.4g}" if isinstance(cell, float) else printable(str(cell)) for cell in row]
        for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print(
            "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        )


def _print_card(name: str, card: "Card") -> None:
    lines = [f"{name}: {card.architecture}, format version {card.format_version}"]
    if reads := card.reads:
        size = f"{reads.resolution} x {reads.resolution}" if reads.resolution else "any resolution"
        lines.append(f"  reads    {reads.dimension}D {reads.kind} {reads.directions} ECTs, {size}")
    if card.classes:
        lines.append(f"  classes  {', '.join(card.classes)}")
    for run in card.runs:
        spent = f"{run.steps:,} steps, {run.seconds / 60:.0f} min ({run.device})"
        lines.append(f"  recipe   {run.recipe}: {spent}")
        lines += [f"    data   {run.data}", f"    terms  {run.terms}"]
    lines += [f"  score    {what}: {value:g}" for what, value in card.scores.items()]
    print("\n".join(map(printable, lines)))
