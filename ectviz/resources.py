"""Where the shipped samples and checkpoints are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries both folders inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent

ASSETS = _ROOT / "assets"
CHECKPOINTS = _ROOT / "checkpoints"
ICON = ASSETS / "ectviz.svg"
