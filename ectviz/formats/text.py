"""Lines of numbers, as every text format has them."""

import re
from codecs import BOM_UTF8
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NoReturn

import numpy as np

from ectviz.compiling import kernel
from ectviz.errors import EctvizError

# What a field turned out to be. The first three are numbers; _HARD ones are left to numpy.
WHOLE, POINTED, COMMAED, WORD, BLANK, _HARD = 0, 1, 2, 3, 4, 8
_POWERS, _LONGEST = 10.0 ** np.arange(23), 9 * 10**18
_TAB, _LINE_FEED, _RETURN, _SPACE, _QUOTE, _HASH = b'\t\n\r "#'
_PLUS, _COMMA, _MINUS, _POINT, _SLASH, _ZERO, _NINE, _BACKSLASH, _E = b"+,-./09\\e"
_NAN, _INF, _NA = (int.from_bytes(word, "big") for word in (b"nan", b"inf", b"na"))


def read_text(path: Path) -> bytes:
    data = path.read_bytes().removeprefix(BOM_UTF8)
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise EctvizError("it is UTF-16 text; save it as UTF-8")
    return data


@dataclass(frozen=True)
class Rows:
    """The fields of the lines that are not blank or comments."""

    text: bytes
    values: np.ndarray
    kinds: np.ndarray
    starts: np.ndarray
    """where each row's fields start in `values`, and where the last one's end"""
    offsets: np.ndarray
    """where each row starts in the text"""
    keywords: np.ndarray
    """which of the keywords each row starts with"""

    def __len__(self) -> int:
        return len(self.offsets)

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.starts)

    def columns(self, rows: np.ndarray, columns: list[int]) -> np.ndarray:
        """These fields of these rows, as a table. Each must be there, and be a number or blank."""
        first = self.starts[rows]
        short = self.starts[rows + 1] - first <= max(columns)
        if short.any():
            self.refuse(rows[short.argmax()], "has too few numbers; is the file cut off?")
        table = np.empty((len(rows), len(columns)))
        for place, column in enumerate(columns):
            table[:, place] = self.numbers_at(first + column)
        return table

    def runs(self, first: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """`sizes` numbers from each of the fields `first`, end to end."""
        return self.numbers_at(run_positions(first, sizes))

    def counted_runs(self, rows: np.ndarray, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The lists in these rows whose length stands at the fields `at`, and those lengths."""
        ends = self.starts[rows + 1]
        sizes = self.values.take(at, mode="clip")
        bad = ~((sizes >= 0) & (at + sizes < ends) & (sizes == np.floor(sizes)))
        if bad.any():
            self.refuse(rows[bad.argmax()], "is not a whole face; is the file cut off?")
        return self.runs(at + 1, sizes.astype(np.int64)), sizes.astype(np.int64)

    def line(self, row: int) -> str:
        start = self.offsets[row]
        return self.text[start : start + 4096].splitlines()[0].decode(errors="replace")

    def refuse(self, row: int, why: str) -> NoReturn:
        number = len(self.text[: self.offsets[row] + 1].splitlines())
        raise EctvizError(f"line {number} ({self.line(row).strip()[:60]!r}) {why}")

    def numbers_at(self, fields: np.ndarray) -> np.ndarray:
        words = self.kinds[fields] == WORD
        if words.any():
            row = np.searchsorted(self.starts, fields[words.argmax()], side="right") - 1
            grouped = re.search(r"\d[.,\xa0\u202f']\d{3}[.,]\d+[\"\t;]", self.line(int(row)) + ";")
            why = (
                "thousands separators; save it without"
                if grouped
                else "something that is not a number"
            )
            self.refuse(int(row), f"has {why}")
        return np.asarray(self.values[fields])


def run_positions(first: np.ndarray, sizes: np.ndarray, stride: int = 1) -> np.ndarray:
    """`first[i]`, `first[i] + stride` and so on, `sizes[i]` of each."""
    before = (np.cumsum(sizes) - sizes) * stride
    return np.asarray(np.repeat(first - before, sizes) + np.arange(0, sizes.sum() * stride, stride))


def scan(text: bytes, start: int = 0, keywords: tuple[str, ...] = (), delimiter: str = " ") -> Rows:
    """Split the text into fields. With `keywords`, keep only the lines that start with one.

    A comma inside a field is a decimal comma, and `#` starts a comment. After a keyword, a field
    ends at a slash, as OBJ's corners do.
    """
    wanted = np.array([int.from_bytes(word.encode(), "big") for word in keywords], np.int64)
    values, kinds, starts, offsets, found, hard = _scan(
        np.frombuffer(text, np.uint8), start, wanted, ord(delimiter)
    )
    if len(hard):
        pending = kinds >= _HARD
        values[pending] = np.fromstring(hard.tobytes(), sep=" ")
        kinds[pending] -= _HARD
    return Rows(text, values, kinds, starts, offsets, found)


def write_rows(file: BinaryIO, table: np.ndarray, prefix: str = "", delimiter: str = " ") -> None:
    """One line a row, with as many digits as give the same numbers back."""
    line = prefix + delimiter.join(["%r"] * table.shape[1]) + "\n"
    for start in range(0, len(table), 2048):
        block = table[start : start + 2048]
        file.write((line * len(block) % tuple(block.ravel().tolist())).encode())


@kernel
def _word(text: np.ndarray, start: int, stop: int) -> int:
    """Up to seven letters, in lower case, as one integer."""
    packed = 0
    for at in range(start, min(stop, start + 7)):
        packed = packed << 8 | text[at] | 32
    return packed


@kernel
def _halves(value: float) -> tuple[float, float]:
    """Two numbers of 26 bits that add up to it, so that their products are exact (Dekker)."""
    spread = value * (2.0**27 + 1)
    high = spread - (spread - value)
    return high, value - high


@kernel
def _long_quotient(mantissa: int, power: float) -> float:
    """The double nearest to the quotient, or NaN if that is too close to call."""
    rounded = float(mantissa)
    guess = rounded / power
    (a, b), (c, d), product = _halves(guess), _halves(power), guess * power
    lost = a * c - product + a * d + b * c + b * d
    mend = (rounded - product - lost + (mantissa - int(rounded))) / power
    return guess + mend if guess + 0.999 * mend == guess + 1.001 * mend else np.nan


@kernel
def _number(text: np.ndarray, at: int, stop: int) -> tuple[float, int]:
    """A field's value and kind. Digits that fit a double are scaled by one exact operation."""
    if at == stop:
        return np.nan, BLANK
    sign = -1.0 if text[at] == _MINUS else 1.0
    at += text[at] == _MINUS or text[at] == _PLUS
    first, digits, exponent, mantissa, kind = at, 0, 0, 0, WHOLE
    while at < stop:
        byte = text[at]
        if _ZERO <= byte <= _NINE:
            mantissa = min(mantissa, _LONGEST // 10) * 10 + int(byte - _ZERO)
            digits += 1
            exponent -= kind != WHOLE
        elif kind == WHOLE and (byte == _POINT or byte == _COMMA):  # noqa: SIM109
            kind = POINTED if byte == _POINT else COMMAED
        else:
            break
        at += 1
    if digits == 0:
        word = _word(text, first, stop)
        missing = word == _NAN or word == _INF or word == _NA  # noqa: SIM109
        return np.nan, WHOLE if missing else WORD
    if at + 1 < stop and text[at] | 32 == _E:
        negative = text[at + 1] == _MINUS
        at += 1 + (at + 2 < stop and (negative or text[at + 1] == _PLUS))
        power = 0
        while at < stop and _ZERO <= text[at] <= _NINE:
            power = min(power * 10 + text[at] - _ZERO, 9999)
            at += 1
        exponent += -power if negative else power
    if at < stop:
        return np.nan, WORD
    if abs(exponent) > 22 or mantissa >= (_LONGEST if exponent <= 0 else 2**53):
        return np.nan, kind + _HARD
    if mantissa >= 2**53:
        scaled = _long_quotient(mantissa, _POWERS[-exponent])
        return sign * scaled, kind + _HARD * np.isnan(scaled)
    scaled = mantissa * _POWERS[exponent] if exponent >= 0 else mantissa / _POWERS[-exponent]
    return sign * scaled, kind


@kernel
def _field(text: np.ndarray, at: int, delimiter: int) -> tuple[int, int, int]:
    """The next field's start and stop, and where the delimiter or line end after it is."""
    while at < len(text) and (text[at] == _SPACE or (text[at] == _TAB and delimiter != _TAB)):
        at += 1
    start, quoted = at, False
    while at < len(text):
        byte = text[at]
        if byte <= _HASH or byte == delimiter:
            quoted ^= byte == _QUOTE
            if byte == _LINE_FEED or byte == _RETURN:  # noqa: SIM109
                break
            if not quoted and (byte == delimiter or (byte < _SPACE and delimiter == _SPACE)):
                break
        at += 1
    stop = at
    while stop > start and (text[stop - 1] <= _SPACE or text[stop - 1] == _QUOTE):
        stop -= 1
    while start < stop and (text[start] <= _SPACE or text[start] == _QUOTE):
        start += 1
    return start, stop, at


@kernel
def _scan(
    text: np.ndarray, at: int, keywords: np.ndarray, delimiter: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    most_rows = most_fields = 2
    for byte in text:
        most_rows += (byte == _LINE_FEED) | (byte == _RETURN)
        most_fields += (byte <= _SPACE) | (byte == delimiter)
    values, kinds = np.empty(most_fields), np.empty(most_fields, np.uint8)
    starts, offsets = np.zeros(most_rows, np.int64), np.empty(most_rows, np.int64)
    found, hard = np.empty(most_rows, np.int8), np.empty(len(text) + 1, np.uint8)
    rows = fields = hard_size = 0
    while at < len(text):
        offsets[rows], keyword, filled = at, -1, False
        while True:
            start, stop, at = _field(text, at, delimiter)
            if start < stop and text[start] == _HASH and (delimiter == _SPACE or not filled):
                break
            if stop == start + 1 and text[start] == _BACKSLASH:  # the line goes on
                while at < len(text) and text[at] <= _SPACE:
                    at += 1
                continue
            if len(keywords) and keyword < 0:
                for number in range(len(keywords)):
                    keyword = number if keywords[number] == _word(text, start, stop) else keyword
                if keyword < 0:
                    break
                filled = True
            elif start < stop or delimiter != _SPACE:
                for cut in range(start + 1, stop if len(keywords) else start):
                    if text[cut] == _SLASH or text[cut] == _HASH:
                        stop = cut
                        break
                values[fields], kinds[fields] = _number(text, start, stop)
                if kinds[fields] >= _HARD:
                    for cut in range(start, stop):
                        hard[hard_size] = _POINT if text[cut] == _COMMA else text[cut]
                        hard_size += 1
                    hard[hard_size] = _SPACE
                    hard_size += 1
                filled |= start < stop
                fields += 1
            if at >= len(text) or text[at] == _LINE_FEED or text[at] == _RETURN:
                break
            at += 1
        while at < len(text) and text[at] != _LINE_FEED and text[at] != _RETURN:
            at += 1
        at += 1
        if filled:
            found[rows], starts[rows + 1] = keyword, fields
            rows += 1
        fields = starts[rows]
    return (
        values[:fields],
        kinds[:fields],
        starts[: rows + 1],
        offsets[:rows],
        found[:rows],
        hard[:hard_size],
    )
