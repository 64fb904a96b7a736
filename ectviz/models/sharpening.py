"""Thinning a foggy shell of points into a surface."""

import numpy as np

GUIDES, _NEIGHBOURS = 2048, 28


def sharpened(cloud: np.ndarray, rounds: int) -> np.ndarray:
    """Each round moves the points onto their neighbours' best plane."""
    from scipy.spatial import KDTree

    for _ in range(rounds):
        guides = cloud[:GUIDES]
        tree = KDTree(guides)
        near = guides[tree.query(guides, _NEIGHBOURS)[1]]
        centres = near.mean(axis=1)
        near -= centres[:, None]
        normals = np.linalg.eigh(near.transpose(0, 2, 1) @ near)[1][..., 0]
        guide = np.concatenate([np.arange(len(guides)), tree.query(cloud[GUIDES:])[1]])
        off = ((cloud - centres[guide]) * normals[guide]).sum(axis=1, keepdims=True)
        cloud = cloud - off * normals[guide]
    return cloud
