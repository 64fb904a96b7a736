"""A guard for formats that are zip archives."""

import zipfile
from pathlib import Path

from ectviz import limits
from ectviz.errors import EctvizError


def check_archive(path: Path, small: int, most_growth: int) -> None:
    """Refuse one that unpacks to more than `small` bytes and grows more than real data does."""
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > min(limits.MAX_FILE_BYTES, max(small, most_growth * path.stat().st_size)):
        raise EctvizError(f"it would unpack to {unpacked / 2**20:,.0f} MB, which is past the limit")
