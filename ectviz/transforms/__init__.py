"""The Euler Characteristic Transform in its four kinds, and blends of two transforms."""

from ectviz.transforms.blend import interpolate
from ectviz.transforms.compute import transform
from ectviz.transforms.ect import Ect

__all__ = ["Ect", "interpolate", "transform"]
