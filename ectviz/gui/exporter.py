"""The File menu's exports."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from ectviz.choices import Motion
from ectviz.formats.saving import save
from ectviz.formats.suffixes import CLOUD_SUFFIXES, ECT_SUFFIXES, PICTURE_SUFFIXES, VIDEO_SUFFIXES
from ectviz.gui import dialogs
from ectviz.gui.filming import film_apart
from ectviz.models.generating import batch_of
from ectviz.scene.theme import DARK
from ectviz.studio import exports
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

        dialogs.choose_output(
            self._window, "Export the cloud", self._stem(), CLOUD_SUFFIXES, chosen
        )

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
        """In Generate, a batch of seeds from the present one; otherwise the morph's steps."""
        state, studio = self._window.store.state, self._studio

        def write(count: int, suffix: str, folder: Path) -> None:
            if state.mode == "generate":
                samples = batch_of(state.sample, count)
                paths = exports.batch_paths(folder, samples, suffix)
                self._unless_kept(
                    [*paths, exports.record_path(paths)],
                    folder,
                    lambda report: exports.write_samples(
                        studio.sampler(state), samples, state.points, paths, report
                    ),
                )
            else:
                paths = exports.morph_paths(folder, count, suffix)
                self._unless_kept(
                    exports.earlier_morph(folder, suffix),
                    folder,
                    lambda report: exports.write_morph(studio.morph(state, report), paths, report),
                )

        def chosen(count: int, suffix: str) -> None:
            dialogs.choose_folder(self._window, title, lambda folder: write(count, suffix, folder))

        title = (
            "Export a batch of seeds" if state.mode == "generate" else "Export the morph's steps"
        )
        dialogs.ask_options(
            self._window,
            title,
            {"Clouds": (2, 16, exports.MAX_STEPS), "Format": list(CLOUD_SUFFIXES)},
            chosen,
        )

    def _stem(self) -> str:
        state = self._window.store.state
        if state.mode == "generate":
            return exports.file_name(f"{state.sample.class_name}_{state.sample.seed}")
        return (
            "morph"
            if state.mode == "morph"
            else exports.file_name(
                f"{state.item.shape.name}_{'shape' if state.rebuilt == 'off' else 'rebuilt'}"
            )
        )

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
