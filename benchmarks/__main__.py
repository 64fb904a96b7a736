"""Measure, and rewrite the tables in docs/."""

import argparse
import os
import re
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.measure import ROWS

SECTIONS = ("transform", "files", "models", "metrics", "commands", "window", "quality", "wrapping")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}")
parser.add_argument("--bunny", type=Path, help="the Stanford bunny; else a mesh of its size")
parser.add_argument("--meshes", type=Path, help="real meshes to score on; else the samples")
options = parser.parse_args()
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
for section in options.sections or SECTIONS:
    print(f"\n{section}", flush=True)
    ROWS.clear()
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        import_module(f"benchmarks.{section}").run(options)
    for page in Path(__file__).parents[1].glob("docs/*.md"):
        text = page.read_text("utf-8")
        # The marker, the table's two header lines, and then its rows.
        if table := re.search(rf"<!-- {section} -->\n.*\n.*\n((?:\|.*\n)*)", text):
            page.write_text(text[: table.start(1)] + "".join(ROWS) + text[table.end(1) :], "utf-8")
