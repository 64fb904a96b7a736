"""Opening shapes, workspaces and models, and saving workspaces."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ectviz.errors import EctvizError
from ectviz.formats.suffixes import READERS
from ectviz.gui import dialogs
from ectviz.shapes import Shape
from ectviz.studio import workspace
from ectviz.studio.opening import Opened, open_model, open_shapes
from ectviz.studio.samples import sample, starting_state
from ectviz.studio.state import State
from ectviz.studio.studio import Report

if TYPE_CHECKING:
    from ectviz.gui.window import Window

_RECENT, _MOST_FAILURES = 10, 8


class Documents:
    def __init__(self, window: "Window") -> None:
        self._window, self._store = window, window.store
        self.path: Path | None = None

    @staticmethod
    def recent() -> list[str]:
        saved: Any = dialogs.settings().value("recent", [], list)
        return list(saved)

    def choose_and_open(self) -> None:
        dialogs.choose_files(self._window, "Open", [*READERS, workspace.SUFFIX], self.open)

    def open(self, paths: Sequence[Path], at_start: bool = False) -> None:
        """A workspace replaces what is open; shapes join it."""
        shapes = [path for path in paths if not workspace.is_workspace(path)]
        for path in [path for path in paths if workspace.is_workspace(path)][:1]:
            self.after_saving(lambda path=path: self._open_workspace(path, shapes))  # type: ignore[misc]
            return
        self._window.in_background(
            "Opening",
            lambda report: open_shapes(shapes, report),
            lambda opened: self._add(opened, at_start),
        )

    def open_sample(self, name: str) -> None:
        self._window.in_background("Opening", lambda report: sample(name), self.add_shape)

    def add_shape(self, shape: Shape) -> None:
        self._store.put(replace(self._store.state.with_shape(shape), mode="inspect"))

    def choose_model(self) -> None:
        dialogs.choose_files(
            self._window,
            "Open a model",
            [".safetensors"],
            lambda paths: self.use_model(str(paths[0])),
        )

    def use_model(self, model: str) -> None:
        device = self._window.studio.device
        self._window.in_background(
            "Loading the model",
            lambda report: open_model(model, device),
            lambda put: self._store.put(put(self._store.state)),
        )

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self.path is None:
            self.save_as(then)
        else:
            self._write(self.path, then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        stem = self.path.stem if self.path else "workspace"
        dialogs.choose_output(
            self._window,
            "Save the workspace",
            stem,
            [workspace.SUFFIX],
            lambda path: self._write(path, then),
        )

    def after_saving(self, then: Callable[[], object]) -> None:
        """Go on at once if nothing would be lost; otherwise ask."""
        if not self._store.history.unsaved:
            then()
            return
        answers = {dialogs.Button.Save: lambda: self.save(then), dialogs.Button.Discard: then}
        dialogs.ask(self._window, "Save this workspace first?", answers)

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        state, framed = self._store.state, self._window.framed_state()

        def write(report: Report) -> None:
            if not workspace.is_workspace(path):
                raise EctvizError(f"{path}: a workspace's name must end in {workspace.SUFFIX}")
            workspace.save_workspace(framed, path)

        def saved(_: None) -> None:
            self._store.history.mark_saved(state)
            self._remember([path])
            self.path = path
            self._window.show_title()
            then()

        self._window.in_background("Saving", write, saved)

    def _open_workspace(self, path: Path, shapes: list[Path]) -> None:
        def show(loaded: tuple[State, list[str]]) -> None:
            self.path = path
            self._remember([path])
            self._window.start_over(loaded[0])
            self._tell(loaded[1])
            if shapes:
                self.open(shapes)

        self._window.in_background("Opening", lambda report: workspace.load_workspace(path), show)

    def _add(self, opened: Opened, at_start: bool) -> None:
        state = self._store.state
        if at_start and opened.shapes and not self._store.history.can_undo:
            self._window.start_over(starting_state(opened.shapes))
        elif opened.shapes:
            for shape in opened.shapes:
                state = state.with_shape(shape)
            self._store.put(replace(state, mode="morph" if state.mode == "morph" else "inspect"))
        self._remember(opened.paths)
        self._tell(opened.failures)

    def _tell(self, failures: list[str]) -> None:
        if failures:
            more = len(failures) - _MOST_FAILURES
            dialogs.complain(
                self._window,
                "\n\n".join(failures[:_MOST_FAILURES] + [f"and {more} more"] * (more > 0)),
            )

    def _remember(self, paths: list[Path]) -> None:
        newest = [str(path.resolve()) for path in reversed(paths)]
        dialogs.settings().setValue("recent", list(dict.fromkeys(newest + self.recent()))[:_RECENT])
