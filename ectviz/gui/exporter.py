"""The File menu's exports."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from ectviz.choices import Motion
from ectviz.formats.saving import save
from ectviz.formats.suffixes import (
    CLOUD_SUFFIXES,
    ECT_SUFFIXES,
    MESH_SUFFIXES,
    PICTURE_SUFFIXES,
    VIDEO_SUFFIXES,
)
from ectviz.gui import dialogs
from ectviz.gui.filming import film_apart
from ectviz.models.latent_space import MAX_SEED, batch_of
from ectviz.models.solids import designs_of, solid_sampler
from ectviz.scene.theme import DARK
from ectviz.studio import exports
from ectviz.studio.solids import FINE
from ectviz.studio.state import State
from ectviz.studio.studio import Report

if TYPE_CHECKING:
    from ectviz.gui.window import Window

_SIZES = ["1280x720", "1920x1080", "3840x2160", "800x450"]


class Exporter:
    """Each export is of the State at the moment it was asked for."""

    def __init__(self, window: "Window") -> None:
        self._window, self._studio = window, window.studio

    def cloud(self) -> None:
        state = self._window.store.state

        def chosen(path: Path) -> None:
            if state.mode != "generate":
                self._write(path, lambda report: save(self._studio.shape(state, report), path))
                return
            self._unless_kept(
                [exports.record_path([path])] * (not path.exists()),
                path,
                lambda report: exports.write_samples(
                    self._studio.sampler(state), [state.sample], state.points, [path]
                ),
            )

        whole = state.mode == "inspect" and state.rebuilt == "off"
        mesh = state.mode == "solids" or (whole and state.item.shape.kind in ("mesh", "volume"))
        title = "Export the mesh" if mesh else "Export the cloud"
        suffixes = MESH_SUFFIXES if mesh else CLOUD_SUFFIXES
        dialogs.choose_output(self._window, title, self._stem(), suffixes, chosen)

    def ect(self) -> None:
        state = self._window.store.state

        def chosen(path: Path) -> None:
            self._write(
                path, lambda report: save(self._studio.view(state, report=report).ect, path)
            )

        dialogs.choose_output(
            self._window, "Export the ECT", f"{self._stem()}_ect", ECT_SUFFIXES, chosen
        )

    def picture(self) -> None:
        def chosen(size: str, panes: bool) -> None:
            self._film("Export a picture", PICTURE_SUFFIXES, size, panes, [])

        dialogs.ask_options(
            self._window, "Export a picture", {"Size": _SIZES, "ECT panes": True}, chosen
        )

    def video(self) -> None:
        def chosen(motion: str, frames: int, size: str, ping_pong: bool, panes: bool) -> None:
            flags = ["--motion", motion, "--frames", str(frames), *["--ping-pong"] * ping_pong]
            self._film("Export a video", VIDEO_SUFFIXES, size, panes, flags)

        morphing = self._window.store.state.mode == "morph"
        motions = sorted(
            get_args(Motion), key=lambda motion: motion != ("morph" if morphing else "turntable")
        )
        dialogs.ask_options(
            self._window,
            "Export a video",
            {
                "Motion": motions,
                "Frames": (2, 60, 3600),
                "Size": _SIZES,
                "There and back": morphing,
                "ECT panes": True,
            },
            chosen,
        )

    def series(self) -> None:
        """In Generate and Solids, a batch of seeds from the present one; else the morph's steps."""
        state = self._window.store.state
        write = {"generate": self._clouds, "solids": self._solids}.get(state.mode, self._steps)
        title = "Export the morph's steps" if write == self._steps else "Export a batch of seeds"
        suffixes = MESH_SUFFIXES if state.mode == "solids" else CLOUD_SUFFIXES

        def chosen(count: int, suffix: str) -> None:
            dialogs.choose_folder(self._window, title, partial(write, state, count, suffix))

        options: Any = {"Shapes": (2, 16, exports.MAX_STEPS), "Format": list(suffixes)}
        dialogs.ask_options(self._window, title, options, chosen)

    def _steps(self, state: State, count: int, suffix: str, folder: Path) -> None:
        paths = exports.morph_paths(folder, count, suffix)
        self._unless_kept(
            exports.earlier_morph(folder, suffix),
            folder,
            lambda report: exports.write_morph(self._studio.morph(state, report), paths, report),
        )

    def _clouds(self, state: State, count: int, suffix: str, folder: Path) -> None:
        samples = batch_of(state.sample, min(count, MAX_SEED + 1 - state.sample.seed))
        paths = exports.batch_paths(folder, samples, suffix)
        self._unless_kept(
            [*paths, exports.record_path(paths)],
            folder,
            lambda report: exports.write_samples(
                self._studio.sampler(state), samples, state.points, paths, report
            ),
        )

    def _solids(self, state: State, count: int, suffix: str, folder: Path) -> None:
        designs = designs_of(state.design, min(count, MAX_SEED + 1 - state.design.sample.seed))
        paths = exports.batch_paths(folder, [design.sample for design in designs], suffix)
        self._unless_kept(
            paths,
            folder,
            lambda report: exports.write_solids(
                solid_sampler(state.solids, self._studio.device), designs, FINE, paths, report
            ),
        )

    def _stem(self) -> str:
        state = self._window.store.state
        names = {
            "inspect": state.item.shape.name + (" shape" if state.rebuilt == "off" else " rebuilt"),
            "morph": "morph",
            "generate": f"{state.sample.class_name} {state.sample.seed}",
            "solids": state.design.name,
        }
        return exports.file_name(names[state.mode])

    def _film(
        self, title: str, suffixes: tuple[str, ...], size: str, panes: bool, flags: list[str]
    ) -> None:
        window = self._window
        state = window.framed_state()
        flags = [*flags, "--size", size, "--device", self._studio.device]
        flags += ["--no-panes"] * (not panes) + ["--dark"] * (window.theme is DARK)
        dialogs.choose_output(
            window,
            title,
            self._stem(),
            suffixes,
            lambda path: self._write(path, lambda report: film_apart(state, path, flags, report)),
        )

    def _unless_kept(
        self, replaced: list[Path], shown: Path, work: Callable[[Report], None]
    ) -> None:
        if present := exports.existing(replaced):
            question = f"This replaces {present[0].name}" + f" and {len(present) - 1} more" * (
                len(present) > 1
            )
            dialogs.ask(
                self._window,
                f"{question}. Go on?",
                {dialogs.Button.Yes: lambda: self._write(shown, work)},
            )
        else:
            self._write(shown, work)

    def _write(self, shown: Path, work: Callable[[Report], None]) -> None:
        status = self._window.status
        self._window.in_background(
            f"Writing {shown.name}", work, lambda _: status.showMessage(f"Wrote {shown}", 6000)
        )
