"""Pictures and video from the window. A second process draws them, so the window stays live."""

import queue
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from ectviz.errors import EctvizError
from ectviz.formats.atomic import replacing
from ectviz.studio.state import State
from ectviz.studio.studio import Report
from ectviz.studio.workspace import SUFFIX, save_workspace


def film_apart(state: State, path: Path, flags: list[str], report: Report) -> None:
    """Run `ectviz render` with these flags on a copy of the State."""
    with (
        replacing(path) as partial,
        tempfile.TemporaryDirectory(prefix=".ectviz-", dir=partial.parent) as scratch,
    ):
        source, drawn = Path(scratch, f"state{SUFFIX}"), Path(scratch, path.name)
        save_workspace(state, source)
        command = [sys.executable, "-P", "-m", "ectviz", "render", str(source), "-o", str(drawn)]
        command += ["--print-progress", *flags]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
        ) as process:
            try:
                complaint = _follow(process, report)
            finally:
                process.kill()
        if not drawn.exists():
            raise EctvizError(
                complaint.removeprefix("ectviz: ").removeprefix(f"{drawn}: ") or "drawing failed"
            )
        drawn.replace(partial)


def _follow(process: "subprocess.Popen[str]", report: Report) -> str:
    """Pass on its progress, and look for a cancel even while it is silent. Gives its last words."""
    lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()

    def read() -> None:
        for line in iter(process.stdout.readline if process.stdout else str, ""):
            lines.put(line)
        lines.put(None)

    threading.Thread(target=read, daemon=True).start()
    doing, share, words = "Starting to draw", None, ""
    while True:
        report(doing, share)
        try:
            line = lines.get(timeout=0.1)
        except queue.Empty:
            continue
        if line is None:
            return words
        match line.rstrip().split("\t"):
            case ["progress", doing, fraction]:
                share = float(fraction)
            case _:
                words = line.strip() or words
