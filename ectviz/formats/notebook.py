"""The pictures that a notebook shows for a shape and for an ECT."""

from io import BytesIO

from PIL import Image

from ectviz.formats.figures import MOST_PANELS, ect_figure
from ectviz.formats.thumbnail import thumbnail
from ectviz.shapes import Shape
from ectviz.shapes.sampling import sample
from ectviz.transforms import Ect

_POINTS = 150_000


def picture(what: Shape | Ect) -> bytes | None:
    """A PNG, or None for what has too many dimensions to draw."""
    file = BytesIO()
    if isinstance(what, Ect) and len(what.values) <= MOST_PANELS:
        ect_figure(what).savefig(file, format="png", dpi=80)
    elif isinstance(what, Shape) and what.dimension <= 3:
        count = min(len(what.vertices), _POINTS) if what.kind == "cloud" else _POINTS
        points = what.frame.to_unit(sample(what, count))
        Image.fromarray(thumbnail(points, 320, 2 if count > 10_000 else 4)).save(file, "png")
    return file.getvalue() or None
