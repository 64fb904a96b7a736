"""The colours of the light and the dark look."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Theme:
    window: str
    panel: str
    backdrop: tuple[str, str]
    """The 3D pane, bottom and top."""
    text: str
    muted: str
    line: str
    accent: str
    shape: str
    other: str
    unlit: str
    """What lies above the probe's plane."""
    warning: str


LIGHT = Theme(
    window="#f2f4f7",
    panel="#ffffff",
    backdrop=("#e3e9f1", "#ffffff"),
    text="#1c2430",
    muted="#5f6b7a",
    line="#d3d9e1",
    accent="#2368c4",
    shape="#62a3e0",
    other="#e59a6b",
    unlit="#dfe3e9",
    warning="#b3261e",
)
DARK = Theme(
    window="#1b1f26",
    panel="#242a33",
    backdrop=("#12151a", "#29313d"),
    text="#e6eaf0",
    muted="#9aa6b5",
    line="#39424f",
    accent="#5aa5f5",
    shape="#62a8ea",
    other="#eba273",
    unlit="#6b7482",
    warning="#ff9b93",
)
HEIGHT_COLOURS = ("#5b4fd1", "#3b8ee8", "#2ec4c0", "#8fdc6e", "#ffd45c")
ERROR_COLOURS = ("#2f8fe0", "#57cdb8", "#ffd45c", "#f07b3c", "#d4213d")
LIT_COLOURS = ("#c2372e", "#e8612c", "#f59a32", "#ffd45c")
"""What lies below the probe's plane, from far below up to it."""
