"""Running a recipe for a budget of time: logging, saving, stopping and resuming."""

import csv
import json
import threading
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save

from ectviz.errors import EctvizError, about, damaged
from ectviz.formats.atomic import replacing
from ectviz.models.card import Card, Run
from ectviz.models.checkpoint import save_checkpoint
from ectviz.models.device import device_name
from ectviz.training.options import Options
from ectviz.training.recipe import Recipe

RESUME_VERSION = 1
_SAVE_EVERY, _LOG_EVERY = 120.0, 5.0  # seconds
_MAY_CHANGE_ON_RESUME = ("minutes", "steps", "device")


@dataclass
class Spent:
    steps: int = 0
    seconds: float = 0.0
    processor_seconds: float = 0.0

    def share_of(self, options: Options) -> float:
        by_steps = self.steps / options.steps if options.steps else 0.0
        return min(1.0, max(self.seconds / (60 * options.minutes), by_steps))


def resume_path(output: Path) -> Path:
    return output.with_name(output.name + ".resume")


def log_path(output: Path) -> Path:
    return output.with_suffix(".log.csv")


def train(
    options: Options,
    output: Path,
    report: Callable[[float, dict[str, float]], None] = lambda progress, losses: None,
    stop: threading.Event | None = None,
) -> Card | None:
    """Train until the budget is spent, and return the card; or until `stop`, and return None.

    A run that stopped early goes on when it is started again with the same options.
    """
    resuming = resume_path(output).exists()
    spent = _spent_before(options, output) if resuming else Spent()
    recipe = options.build()
    if resuming:
        _restore(recipe, output, spent)
    with about(output):
        output.parent.mkdir(parents=True, exist_ok=True)
        log = log_path(output).open("a" if resuming else "w", newline="", buffering=1)
    with log:
        rows = csv.writer(log)
        if not resuming:
            rows.writerow(["step", "seconds", "name", "value"])
        saved, logged = spent.seconds, -_LOG_EVERY
        while spent.share_of(options) < 1:
            if stop is not None and stop.is_set():
                _save_unfinished(recipe, output, spent)
                return None
            losses = _timed_step(recipe, spent)
            report(spent.share_of(options), losses)
            if spent.seconds >= logged + _LOG_EVERY or spent.share_of(options) == 1:
                logged = spent.seconds
                rows.writerows([spent.steps, f"{logged:.1f}", *loss] for loss in losses.items())
            if spent.seconds >= saved + _SAVE_EVERY:
                saved = spent.seconds
                _save_unfinished(recipe, output, spent)

    save_checkpoint(output, recipe.network, _card(recipe, spent, {}))  # safe, should scoring fail
    with torch.no_grad():
        recipe.network.eval()
        card = _card(recipe, spent, {name: round(v, 4) for name, v in recipe.scores().items()})
    save_checkpoint(output, recipe.network, card)
    resume_path(output).unlink(missing_ok=True)
    return card


def _timed_step(recipe: Recipe, spent: Spent) -> dict[str, float]:
    started, processor = time.monotonic(), time.process_time()
    torch.set_flush_denormal(True)  # dying gradients would otherwise slow the processor tenfold
    try:
        losses = recipe.step(spent.share_of(recipe.options))
    finally:
        torch.set_flush_denormal(False)
    spent.steps += 1
    spent.seconds += time.monotonic() - started
    spent.processor_seconds += time.process_time() - processor
    return losses


def _card(recipe: Recipe, spent: Spent, scores: dict[str, float]) -> Card:
    options = recipe.options
    chosen: dict[str, Any] = {"batch": recipe.batch, "seed": options.seed}
    if recipe.architecture.startswith("ect-"):
        chosen["loss"] = options.loss
    if options.prior_only:
        chosen["prior_only"] = True
    device = device_name(recipe.device)
    if recipe.device.type == "cpu":
        device += f", threads: {torch.get_num_threads()}"
    times = round(spent.seconds, 1), round(spent.processor_seconds, 1)
    run = Run(
        options.recipe, recipe.data_description, options.terms, spent.steps, *times, device, chosen
    )
    return recipe.card(run, scores)


def _identity(options: Options) -> dict[str, Any]:
    fields = json.loads(json.dumps(asdict(options)))
    return {name: value for name, value in fields.items() if name not in _MAY_CHANGE_ON_RESUME}


def _save_unfinished(recipe: Recipe, output: Path, spent: Spent) -> None:
    tensors = {f"network/{name}": value for name, value in recipe.network.state_dict().items()}
    for number, optimiser in enumerate(recipe.optimisers):
        for weight, state in optimiser.state_dict()["state"].items():
            tensors |= {f"{number}/{weight}/{name}": value for name, value in state.items()}
    about_run = {
        "version": RESUME_VERSION,
        "options": _identity(recipe.options),
        "spent": asdict(spent),
    }
    with replacing(resume_path(output)) as partial:
        on_host = {name: value.cpu().contiguous() for name, value in tensors.items()}
        partial.write_bytes(save(on_host, {"ectviz-resume": json.dumps(about_run)}))
    save_checkpoint(output, recipe.network, _card(recipe, spent, {}))


def _spent_before(options: Options, output: Path) -> Spent:
    with about(resume_path(output)), damaged("resume"):
        with safe_open(resume_path(output), "numpy") as file:
            saved = json.loads(file.metadata()["ectviz-resume"])
        if saved["version"] > RESUME_VERSION:
            raise EctvizError("it was saved by a newer ectviz; upgrade to go on with it")
        for name, value in _identity(options).items():
            if saved["options"].get(name, value) != value:
                raise EctvizError(
                    f"this unfinished run has {name} = {saved['options'][name]}; "
                    "repeat its options, or delete the file to start afresh"
                )
        return Spent(**saved["spent"])


def _restore(recipe: Recipe, output: Path, spent: Spent) -> None:
    with about(resume_path(output)), damaged("resume"):
        weights = {}
        states: list[dict[int, dict[str, torch.Tensor]]] = [{} for _ in recipe.optimisers]
        for key, value in load_file(resume_path(output)).items():
            owner, *place = key.split("/")
            if owner == "network":
                weights[place[0]] = value
            else:
                states[int(owner)].setdefault(int(place[0]), {})[place[1]] = value
        recipe.network.load_state_dict(weights)
        for optimiser, state in zip(recipe.optimisers, states, strict=True):
            optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    # New random numbers, so that the batches already seen do not come again.
    recipe.random = np.random.default_rng([recipe.options.seed, 2, spent.steps])
    torch.manual_seed(int(recipe.random.integers(2**31)))
