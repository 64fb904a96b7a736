"""Shapes as simplicial complexes: their cells, their frame, and the welding rule."""

from ectviz.shapes.frame import Frame
from ectviz.shapes.shape import Shape

__all__ = ["Frame", "Shape"]
