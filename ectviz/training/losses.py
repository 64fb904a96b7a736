"""Differentiable distances between batches of clouds."""

import torch
from torch import Tensor

from ectviz.evaluation.distances import nearest_indices


def take(points: Tensor, indices: Tensor) -> Tensor:
    return points.gather(1, indices[..., None].expand(-1, -1, points.shape[2]))


def squared_gaps(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    """Each point's squared distance to the other cloud's nearest: those of `a`, those of `b`."""
    with torch.no_grad():
        if a.device.type == "cpu":
            p, q = a.detach().numpy(), b.detach().numpy()
            in_b, in_a = (torch.from_numpy(nearest_indices(*pair)) for pair in ((p, q), (q, p)))
        else:
            distances = torch.cdist(a, b)
            in_b, in_a = distances.argmin(2), distances.argmin(1)
    return (a - take(b, in_b.long())).square().sum(2), (b - take(a, in_a.long())).square().sum(2)


def chamfer(a: Tensor, b: Tensor) -> Tensor:
    """For each pair of the batch."""
    there, back = squared_gaps(a, b)
    return there.mean(1) + back.mean(1)


def sliced_transport(a: Tensor, b: Tensor, slices: int = 16) -> Tensor:
    """The transport distance between the clouds' ECT curves along random directions."""
    directions = torch.nn.functional.normalize(torch.randn(slices, a.shape[2], device=a.device))
    ours, theirs = (_sorted(directions @ cloud.mT) for cloud in (a, b))
    ranks = (torch.arange(a.shape[1], device=a.device) * 2 + 1) * b.shape[1] // (2 * a.shape[1])
    return ((ours - theirs[..., ranks]).square().mean((1, 2)) + 1e-12).sqrt()


def matched_distance(a: Tensor, b: Tensor) -> Tensor:
    """The mean distance to the partners that a few annealed Sinkhorn rounds assign."""
    with torch.no_grad():
        cost = torch.cdist(a, b).square()
        price = cost.new_zeros(len(b), 1, b.shape[1])
        for blur in (0.2, 0.12, 0.07, 0.05):
            # The floor keeps the exponentials from becoming denormal numbers, which are slow.
            plan = ((price - cost) / blur**2).log_softmax(2).clamp_(min=-40).exp_()
            price = price - blur**2 * plan.sum(1, keepdim=True).log()
        partners = (cost - price).argmin(2)
    return ((a - take(b, partners)).square().sum(2) + 1e-6).sqrt().mean(1)


def _sorted(values: Tensor) -> Tensor:
    if values.device.type != "cpu":
        return values.sort(2).values
    return values.gather(2, torch.from_numpy(values.detach().numpy().argsort(2)))  # far faster


def kl_from_normal(mean: Tensor, log_variance: Tensor) -> Tensor:
    """For each of a VAE's posteriors, its KL divergence from the standard normal."""
    return (mean.square() + log_variance.exp() - 1 - log_variance).sum(1) / 2
