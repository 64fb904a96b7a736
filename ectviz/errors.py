"""The one exception that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class EctvizError(ValueError):
    """Bad input or an impossible request. The message is one line that gives the cause."""


class FileError(EctvizError):
    """An EctvizError whose message already starts with the file's name."""


@contextmanager
def about(path: object) -> Iterator[None]:
    """Put the file's name in front of any refusal raised inside."""
    try:
        yield
    except FileError:
        raise
    except EctvizError as error:
        raise FileError(f"{path}: {error}") from error
    except OSError as error:
        raise FileError(f"{path}: {error.strerror or error}") from error
    except MemoryError as error:
        raise FileError(f"{path}: there is not enough memory for it") from error


@contextmanager
def damaged(what: str) -> Iterator[None]:
    """Turn whatever another library's parser raises into a refusal."""
    try:
        yield
    except (EctvizError, MemoryError):
        raise
    except Exception as error:
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:120]
        raise EctvizError(f"not a whole {what} file; it is damaged or cut off ({cause})") from error
