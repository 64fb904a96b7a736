"""Thinning a foggy shell of points into a surface."""

import numpy as np

GUIDES, _NEIGHBOURS, _JOSTLING = 2048, 28, 8


def sharpened(cloud: np.ndarray, rounds: int, spread: bool = False) -> np.ndarray:
    """Each round moves the points onto their neighbours' best plane.

    With `spread`, crowded points also push each other along it, which closes bald patches.
    """
    from scipy.spatial import KDTree

    for _ in range(rounds):
        guides = cloud[:GUIDES]
        tree = KDTree(guides)
        gaps, neighbours = tree.query(guides, _NEIGHBOURS)
        near = guides[neighbours]
        guide = np.concatenate([np.arange(len(guides)), tree.query(cloud[GUIDES:])[1]])
        if spread:
            others = slice(1, _JOSTLING + 1)
            cloud = cloud + _pushes(guides[:, None] - near[:, others], gaps[:, others])[guide]
        centres = near.mean(axis=1)
        near -= centres[:, None]
        normals = np.linalg.eigh(near.transpose(0, 2, 1) @ near)[1][..., 0]
        off = ((cloud - centres[guide]) * normals[guide]).sum(axis=1, keepdims=True)
        cloud = cloud - off * normals[guide]
    return cloud


def _pushes(away: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """Springs as long as the usual gap to the last neighbour."""
    squeeze = (np.median(gaps[:, -1]) - gaps).clip(min=0)
    return 0.35 * np.einsum("pn,pnk->pk", squeeze / gaps.clip(min=1e-9), away)
