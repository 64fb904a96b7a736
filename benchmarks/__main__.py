"""Print the tables of docs/speed.md."""

import argparse
import tempfile
from importlib import import_module
from pathlib import Path

SECTIONS = ("transform", "models", "files", "commands", "window", "quality")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}")
parser.add_argument("--bunny", type=Path, help="the Stanford bunny; else a mesh of its size")
parser.add_argument("--meshes", type=Path, help="real meshes to score the decoders on")
options = parser.parse_args()
for section in options.sections or SECTIONS:
    print(f"\n## {section}\n\n| Work | ectviz | Peer | Ratio |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        import_module(f"benchmarks.{section}").run(options)
