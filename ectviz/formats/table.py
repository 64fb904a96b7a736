"""Tables of points: XYZ, PTS, CSV, TSV and TXT, as scanners and spreadsheets save them."""

import csv
import re
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ectviz.errors import EctvizError
from ectviz.formats.text import BLANK, COMMAED, POINTED, WORD, Rows, read_text, scan, write_rows
from ectviz.shapes import Shape
from ectviz.shapes.shape import pad_to_3d
from ectviz.shapes.welding import clean

_DELIMITERS = ";\t|, "
_AXIS_NAMES = (
    {"x", "easting", "east", "points:0"},
    {"y", "northing", "north", "points:1"},
    {"z", "elevation", "height", "altitude", "points:2"},
)
_NOT_POSITIONS = {"n", "normal", "normals", "velocity", "scale", "error"}
_ROW_NAMES = {"", "#", "id", "index", "no", "nr", "n", "point", "name", "label"}
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?![\d,.eE])")
_MISSING = re.compile(rb"#(?:N/A|DIV/0!|VALUE!|REF!|NUM!|NAME\?)|n/a|N/A")
_SUMMARY = re.compile(r"\W*(grand total|total|sum|mean|average|median|min|max|std|sd)s?\b", re.I)


def read(path: Path) -> Shape:
    text = _as_typed(read_text(path))
    delimiter = max(_DELIMITERS, key=lambda candidate: _fit(text[:65_536], candidate))
    rows = scan(text, delimiter=delimiter)
    numbers, words = _per_row(rows, rows.kinds < WORD), _per_row(rows, rows.kinds == WORD)
    if not (numbers >= 2).any():
        raise EctvizError("it has no rows of two or more numbers")
    typical = _typical_row(rows, numbers, words)
    # A title may hold numbers too, but fewer than a row of data, and beside words.
    like_data = (numbers >= 2) & ((words <= words[typical]) | (numbers >= numbers[typical]))
    like_data |= (
        (numbers >= 2)
        & (rows.sizes == rows.sizes[typical])
        & (words == words[typical] + 1)
        & (delimiter != " ")
    )
    first = int(like_data.argmax())
    is_count = (numbers == 1) & (words == 0) & (rows.sizes == 1)
    is_data = (np.arange(len(rows)) >= first) & (numbers > 0) & ~is_count
    _check_counts(rows, np.flatnonzero(is_count), is_data, first)

    data = np.flatnonzero(is_data)
    summaries = _summary_rows(rows, data)
    data = data[: len(data) - summaries]
    header = _header(rows, first, delimiter)
    _check_widths(rows, data, typical, header, delimiter)
    columns = _named_columns(header) or _leading_columns(rows, data, typical, header)
    points = rows.columns(data, columns)
    _check_decimals(rows, data, columns, delimiter)
    shape = clean(points)
    if skipped := np.count_nonzero(numbers[first:] == 0):
        shape.notes += (f"skipped {skipped:,} of the lines, which hold no numbers",)
    if summaries:
        shape.notes += (f"skipped {summaries} of the last lines, which sum up the others",)
    return shape


def write_xyz(shape: Shape, file: BinaryIO) -> None:
    write_rows(file, pad_to_3d(shape.vertices))


def write_csv(shape: Shape, file: BinaryIO) -> None:
    file.write(",".join("xyz"[: shape.dimension]).encode() + b"\n")
    write_rows(file, shape.vertices, delimiter=",")


def _as_typed(text: bytes) -> bytes:
    """Without a spreadsheet's minus signs and error cells; the latter would pass for comments."""
    if not text.isascii():
        text = text.replace("−".encode(), b"-")
    return _MISSING.sub(b"nan", text) if b"#" in text or b"/" in text else text


def _summary_rows(rows: Rows, data: np.ndarray) -> int:
    """How many rows at the end are named Total, Mean or the like, and so are no points."""
    last = [bool(_SUMMARY.match(rows.line(row))) for row in data[:-10:-1]]
    return last.index(False) if False in last else 0


def _per_row(rows: Rows, marked: np.ndarray) -> np.ndarray:
    return np.add.reduceat(marked, rows.starts[:-1], dtype=np.int32) if len(rows) else marked


def _fit(sample: bytes, delimiter: str) -> tuple[int, int]:
    """How well a delimiter splits the text: into many rows of numbers, with few words left."""
    rows = scan(sample, delimiter=delimiter)
    usable = _per_row(rows, rows.kinds < WORD) >= 2
    words = _per_row(rows, rows.kinds == WORD)[usable]
    # Rounded, so that a title that happens to split does not outvote the data.
    return round(np.log2(1 + usable.sum()) / 2 + 0.49), -int(np.median(words)) if len(words) else 0


def _typical_row(rows: Rows, numbers: np.ndarray, words: np.ndarray) -> int:
    early = np.flatnonzero(numbers >= 2)[:1000][::-1]
    layouts = np.stack([words[early], -numbers[early], rows.sizes[early]], axis=1)
    _, where, often = np.unique(layouts, axis=0, return_index=True, return_counts=True)
    return int(early[where[often.argmax()]])


def _check_counts(rows: Rows, counts: np.ndarray, is_data: np.ndarray, first: int) -> None:
    """A lone number says how many points follow, as in PTS."""
    counts = counts[counts >= first - 1]
    following = np.add.reduceat(is_data, counts, dtype=np.int64) if len(counts) else counts
    wrong = rows.values[rows.starts[counts]] != following
    if wrong.any():
        found = following[wrong.argmax()]
        rows.refuse(
            counts[wrong.argmax()], f"is a count, but {found:,} points follow; is the file cut off?"
        )


def _header(rows: Rows, first: int, delimiter: str) -> list[str]:
    """The column names in the lines above the data, comments included."""
    above = rows.text[: rows.offsets[first]][-8192:].decode(errors="replace").splitlines()
    candidates = []
    for line in reversed(above):
        line = re.sub(r"^\s*(//|#(?![,;\t])|%)\s*|\s*[(\[][^)\]]*[)\]]", "", line.lower())
        names = (
            line.split() if delimiter == " " else next(csv.reader([line], delimiter=delimiter), [])
        )
        if sum(bool(re.search(r"[^\W\d]", name)) for name in names) >= 2:
            candidates.append([name.strip(' "') for name in names])
    width = rows.sizes[first]
    named = [names for names in candidates if _named_columns(names)]
    return next(iter(named or [names for names in candidates[:1] if len(names) == width]), [])


def _named_columns(header: list[str]) -> list[int]:
    columns = []
    for names in _AXIS_NAMES:
        parts = [set(re.split(r"[ _.\-/]", name)) for name in header]
        exact = [at for at, name in enumerate(header) if name in names]
        within = [at for at, part in enumerate(parts) if part & names and not part & _NOT_POSITIONS]
        exact.sort(key=lambda at: len(header[at]))  # "z" before "height"
        if not exact + within:
            break
        columns.append((exact + within)[0])
    return columns if len(set(columns)) == len(columns) >= 2 else []


def _leading_columns(rows: Rows, data: np.ndarray, typical: int, header: list[str]) -> list[int]:
    kinds = rows.kinds[rows.starts[typical] : rows.starts[typical + 1]]
    columns = np.flatnonzero(kinds < WORD).tolist()
    if header and header[0] in _ROW_NAMES and columns[0] == 0 and len(columns) > 2:
        return list(columns[1:4])
    if len(columns) > 3 and len(data) >= 5:
        leading = rows.columns(data[:100], columns[:1])[:, 0]
        if (np.diff(leading) == 1).all():
            raise EctvizError(
                "its first column counts up, so it could be x or the point's number; "
                "add a header line that names x, y and z"
            )
    return list(columns[:3])


def _check_widths(
    rows: Rows, data: np.ndarray, typical: int, header: list[str], delimiter: str
) -> None:
    sizes, width = rows.sizes[data], rows.sizes[typical]
    if delimiter == ",":
        filled = _per_row(rows, rows.kinds != BLANK)[data]
        over = filled > (len(header) if _named_columns(header) else width)
        if over.any():
            why = "has more fields than the others; commas cannot mark both columns and decimals"
            rows.refuse(data[over.argmax()], why)
    if len(sizes) > 1 and sizes[-1] < sizes[:-1].min():
        rows.refuse(data[-1], "has too few numbers; is the file cut off?")
    if width == 2 and not header and sizes.max() > 2 and delimiter == " ":
        rows.refuse(data[sizes.argmax()], "has more numbers than the other lines")


def _check_decimals(rows: Rows, data: np.ndarray, columns: list[int], delimiter: str) -> None:
    """Refuse numbers in which a comma or a point might group thousands."""
    kinds = rows.kinds[rows.starts[data][:, None] + columns]
    commas = data[(kinds == COMMAED).any(axis=1)]
    if len(commas) and (kinds == POINTED).any():
        rows.refuse(
            commas[0],
            "has a decimal comma, but others have points; use one, without thousands separators",
        )
    if len(commas) and delimiter in ",\t":
        fields = [
            f
            for row in commas[:200]
            for f in next(csv.reader([rows.line(row)], delimiter=delimiter))
        ]
        if all(_GROUPED.search(field) for field in fields if "," in field):
            rows.refuse(
                commas[0], "has a comma that could mark decimals or thousands; use decimal points"
            )
