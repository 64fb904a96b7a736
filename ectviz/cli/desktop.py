"""ectviz in the applications menu of a Linux desktop."""

import os
import re
import sys
from pathlib import Path

from ectviz.errors import EctvizError
from ectviz.formats.atomic import replacing
from ectviz.resources import ICON

_ENTRY = """[Desktop Entry]
Type=Application
Name=ectviz
Comment=See, invert and morph the Euler Characteristic Transform
Exec="{python}" -P -m ectviz view %F
Icon={icon}
Terminal=false
Categories=Science;Math;
MimeType=model/obj;model/stl;model/gltf-binary;model/gltf+json;model/3mf;
StartupWMClass=ectviz
"""


def install_desktop_entry() -> Path:
    if sys.platform != "linux":
        raise EctvizError("desktop entries are for Linux")
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    # The entry is unescaped twice: as a string, then as a command line.
    python = re.sub(r'["`$\\]', r"\\\g<0>", sys.executable).replace("\\", "\\\\").replace("%", "%%")
    path = data / "applications" / "ectviz.desktop"
    with replacing(path) as partial:
        partial.write_text(_ENTRY.format(python=python, icon=ICON), encoding="utf-8")
    return path
