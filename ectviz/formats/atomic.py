"""Writing so that a file is either whole or as it was before."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ectviz.errors import about


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch name beside `path`, and move that file into place if all goes well."""
    with about(path):
        target = path.resolve()  # write through a link instead of replacing it
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".partial-{secrets.token_hex(6)}{path.suffix.lower()}")
        try:
            yield partial
            os.replace(partial, target)
        finally:
            partial.unlink(missing_ok=True)
