"""Measure, and rewrite the tables in docs/."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

SECTIONS = ("transform", "files", "models", "metrics", "commands", "window", "quality", "wrapping")


def measure(section: str, options: argparse.Namespace) -> None:
    from benchmarks.measure import ROWS

    print(f"\n{section}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        import_module(f"benchmarks.{section}").run(options)
    for page in Path(__file__).parents[1].glob("docs/*.md"):
        text = page.read_text("utf-8")
        # The marker, the table's two header lines, and then its rows.
        if table := re.search(rf"<!-- {section} -->\n.*\n.*\n((?:\|.*\n)*)", text):
            page.write_text(text[: table.start(1)] + "".join(ROWS) + text[table.end(1) :], "utf-8")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}")
parser.add_argument("--bunny", type=Path, help="the Stanford bunny; else a mesh of its size")
parser.add_argument("--meshes", type=Path, help="real meshes to score on; else the samples")
options = parser.parse_args()
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
if len(options.sections) == 1:
    measure(options.sections[0], options)
else:
    # A process each, or one section's imports would flatter the next.
    files = [f"--{name}={path}" for name, path in vars(options).items() if isinstance(path, Path)]
    for section in options.sections or SECTIONS:
        subprocess.run([sys.executable, "-m", "benchmarks", section, *files], check=True)
