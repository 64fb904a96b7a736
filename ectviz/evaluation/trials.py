"""Scoring decoders on rebuilding shapes, and generators on making new ones."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ectviz.choices import Device
from ectviz.errors import EctvizError
from ectviz.evaluation.datasets import Dataset, load_dataset
from ectviz.evaluation.distances import chamfer, emd
from ectviz.evaluation.generation import POINTS, Found, check_enough, set_scores
from ectviz.evaluation.solids import as_clouds, score_solids
from ectviz.evaluation.voxel_sets import load_voxels
from ectviz.models.card import find_checkpoint, read_card
from ectviz.models.checkpoint import load_model
from ectviz.models.decoding import decode, readable_ect, reconstruct
from ectviz.models.generating import sampler_for
from ectviz.models.latent_space import Sample, batch_of
from ectviz.shapes import Shape
from ectviz.shapes.manifolds import random_rotation

_BASELINES = {
    "solver": "reconstruction",
    "random-rotation": "reconstruction",
    "training-shapes": "generation",
}


@dataclass(frozen=True)
class Trial:
    contenders: tuple[str, ...]
    data: str
    task: str = "auto"
    classes: tuple[str, ...] = ()
    runs: int = 5
    limit: int = 100
    emd_points: int = 256
    split: str = "test"
    device: Device = "auto"


class Score(NamedTuple):
    class_name: str
    metric: str
    contender: str
    run: int
    shape: int | None
    """None for a score of the whole set."""
    value: float


@dataclass
class Results:
    scores: list[Score] = field(default_factory=list)
    clouds: dict[str, list[np.ndarray]] = field(default_factory=dict)
    """A few clouds to look at, by row of the sheet."""


def run_trial(
    trial: Trial, report: Callable[[str, float], None] = lambda doing, share: None
) -> Results:
    task = _task_of(trial.contenders[0]) if trial.task == "auto" else trial.task
    for contender in trial.contenders:
        if _BASELINES.get(contender) not in (None, "generation" if task == "solids" else task):
            raise EctvizError(f"{contender} is a baseline for {_BASELINES[contender]}, not {task}")
    data: Any
    if task == "solids":
        side = read_card(find_checkpoint(trial.contenders[0])).settings["voxels"]
        data = load_voxels(trial.data, side).only(trial.classes)
    else:
        data = load_dataset(trial.data).only(trial.classes)
    scored = data if trial.split == "all" else data.split(trial.split)
    if not len(scored):
        raise EctvizError(
            f"{trial.data}: it has no {trial.split} shapes; --split all scores every shape"
        )
    stems = [Path(contender).stem for contender in trial.contenders]
    names = stems if len(set(stems)) == len(stems) else trial.contenders

    results, shown = Results(), max(1, 8 // len(scored.class_names))
    rounds = list(
        product(scored.class_names, zip(names, trial.contenders, strict=True), range(trial.runs))
    )
    for done, (class_name, (name, contender), run) in enumerate(rounds):
        report(f"{class_name}: {name}", done / len(rounds))
        real = scored.only([class_name])
        real = real.where(np.arange(min(len(real), trial.limit)))
        train = data.where((data.classes == class_name) & (data.splits == "train"))
        if task == "reconstruction":
            clouds, found = _rebuild(trial, contender, real, run)
        elif task == "solids":
            model = None if contender in _BASELINES else load_model(contender, trial.device)
            clouds, found = score_solids(model, real, train, trial.emd_points, run)
        else:
            clouds, found = _generate(trial, contender, real, train, run)
        results.scores += [
            Score(class_name, metric, name, run, shape, value) for metric, shape, value in found
        ]
        if run == 0:
            if name == names[0]:
                some = real.where(np.arange(min(len(real), shown)))
                points = as_clouds(some) if task == "solids" else some.points[:, :POINTS]
                results.clouds.setdefault("real", []).extend(points)
            results.clouds.setdefault(name, []).extend(clouds[:shown])
    return results


def _task_of(contender: str) -> str:
    if contender in _BASELINES:
        return _BASELINES[contender]
    architecture = read_card(find_checkpoint(contender)).architecture
    if architecture.startswith("solid"):
        return "solids"
    return "generation" if architecture in ("point-vae", "ect-vae") else "reconstruction"


def _rebuild(
    trial: Trial, contender: str, real: Dataset, run: int
) -> tuple[list[np.ndarray], Found]:
    """Distances are in each shape's unit ball. Where a cloud has points to spare, the ECT is made
    from some and the score from others, which also gives the sampling floor."""
    clouds: list[np.ndarray] = []
    found: Found = []
    count = POINTS if real.dimension == 3 else 512
    for index in range(len(real)):
        random = np.random.default_rng([run, index])
        order = random.permutation(real.points.shape[1])
        spare = len(order) >= 2 * count
        given, truth = order[count:] if spare else order, real.points[index, order[:count]]
        shape = Shape(real.original(index)[given])
        if contender == "random-rotation":
            cloud = real.points[index, given[:count]] @ random_rotation(real.dimension, random)
        else:
            if contender == "solver":
                rebuilt = reconstruct(shape, count, device=trial.device)
            else:
                rebuilt = decode(
                    readable_ect(shape, contender), count, model=contender, device=trial.device
                )
            cloud = (rebuilt - real.centres[index]) / real.scales[index]
        clouds.append(cloud)
        distance = chamfer(cloud, truth)
        found.append(("Chamfer x 1e4", index, 1e4 * distance))
        if spare and (floor := chamfer(real.points[index, given[:count]], truth)):
            found.append(("Chamfer / floor", index, distance / floor))
        if size := min(trial.emd_points, len(truth)):
            found.append(
                ("EMD x 1e3", index, 1e3 * emd(random.permutation(cloud)[:size], truth[:size]))
            )
    return clouds, found


def _generate(
    trial: Trial, contender: str, real: Dataset, train: Dataset, run: int
) -> tuple[list[np.ndarray], Found]:
    """As many shapes as there are real ones, with as many points, each in its own unit ball."""
    count, random = len(real), np.random.default_rng(run)
    check_enough(real.classes[0], count, len(train) if contender == "training-shapes" else count)
    if contender == "training-shapes":
        made = train.points[random.permutation(len(train))[:count]]
    else:
        sampler = sampler_for(contender, trial.device)
        name = sampler.class_for(str(real.classes[0]))
        made = sampler.clouds(sampler.latents(batch_of(Sample(name, run * count), count)))
    if made.shape[2] != real.dimension:
        raise EctvizError(
            f"{contender} makes {made.shape[2]}D shapes, and the data is {real.dimension}D"
        )
    known = train.points[:0] if contender == "training-shapes" else train.points
    return set_scores(made, real.points, known, trial.emd_points, random)
