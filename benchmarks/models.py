"""Decoding and generating beside the paper's networks, whose time needs no trained weights."""

import multiprocessing
from argparse import Namespace
from pathlib import Path

import torch

import ectviz
from benchmarks.measure import row, seconds
from ectviz.models.decoding import polish, polishing_ect
from ectviz.models.paper import EctVae


def layer_cost(dense: bool) -> tuple[float, float]:
    """Seconds and extra megabytes for 32 clouds of 2048 points, both passes, at 32 x 32."""
    layer, thresholds = ectviz.EctLayer(32), torch.linspace(-1, 1, 32)[:, None, None]

    def work(points: torch.Tensor) -> None:
        if dense:
            heights = torch.einsum("bnk,cdk->bcnd", points, layer.directions)[:, :, None]
            values = torch.sigmoid(64 * (thresholds - heights)).mean(3)
        else:
            values = layer(points)
        values.square().sum().backward()

    def peak() -> float:
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024

    torch.set_flush_denormal(True)  # or the dense sigmoid's tails would slow it unfairly
    work(torch.rand(1, 8, 3, requires_grad=True))
    before, points = peak(), (torch.rand(32, 2048, 3) - 0.5).requires_grad_()
    return seconds(lambda: work(points), 2 if dense else 9), peak() - before


def run(options: Namespace) -> None:
    rabbit = ectviz.sample("rabbit")
    a, b = (ectviz.transform(s, kind="smooth") for s in (rabbit, ectviz.sample("knot")))
    paper, cloud, around = EctVae().eval(), ectviz.decode(a), polishing_ect(rabbit)
    with torch.inference_mode():
        mlp = seconds(lambda: paper.mlp.decode(a.values, 2048), 31)
        vae = seconds(lambda: paper.clouds(torch.randn(1, 256)), 31)
    row("Decode 2,048 points", seconds(lambda: ectviz.decode(a), 61), mlp, "ECT-MLP")
    row("Blend and decode", seconds(lambda: ectviz.decode(ectviz.interpolate(a, b, 0.4)), 61))
    row("The solver, after the network", seconds(lambda: polish(cloud, around), 15))
    row("Reconstruct 100,000 points", seconds(lambda: ectviz.reconstruct(rabbit, 100_000), 1))
    row(
        "Prepare a morph",
        seconds(lambda: ectviz.Morph([rabbit, ectviz.sample("knot")]).prepare(), 3),
    )
    row(
        "Generate one shape",
        seconds(lambda: ectviz.generate("chair"), 61),
        vae,
        "ECT-VAE + ECT-MLP",
    )
    for side in (64, 128, 256):
        seeds = iter(range(99))
        row(
            f"Seed to solid, {side}³",
            seconds(lambda n=side, s=seeds: ectviz.solid("chair", next(s), resolution=n), 9),
        )
    row("Make solid, 2,048 points", seconds(lambda: ectviz.make_solid(cloud), 3))
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        (ours, small), (theirs, large) = pool.map(layer_cost, [False, True], 1)
    row("Differentiable ECT, 32 × 2,048 points, both passes", ours, theirs, "dense sigmoid")
    row("… its extra memory", f"{small:.0f} MB", peer=f"{large:,.0f} MB (dense sigmoid)")
