"""The menu bar. Every action has an entry and a shortcut."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from ectviz import __version__
from ectviz.choices import MorphBlend
from ectviz.gui import dialogs
from ectviz.gui.sample_controls import SampleControls
from ectviz.gui.store import Store
from ectviz.models.card import shipped_checkpoints
from ectviz.studio.samples import SAMPLES
from ectviz.studio.state import RESOLUTIONS, Mode

if TYPE_CHECKING:
    from ectviz.gui.window import Window

Entry = tuple[str, str, Callable[[], object]] | None
"""Text, shortcut and action; None is a separator."""
_ABOUT = f"""ectviz {__version__}

A viewer for the Euler Characteristic Transform.

The shipped models learned from ModelNet, which is for academic research only."""


def add_menus(window: "Window") -> None:
    store, documents, exporter = window.store, window.documents, window.exporter
    bar, toggle = window.menuBar(), window.player.toggle

    file = _fill(bar.addMenu("&File"), [("&Open…", "Ctrl+O", documents.choose_and_open)])
    recent = file.addMenu("Open &recent")
    recent.aboutToShow.connect(lambda: _fill_recent(recent, window))
    _fill(
        file.addMenu("Open a sa&mple"),
        [(name, "", partial(documents.open_sample, name)) for name in SAMPLES],
    )
    _fill(file, [
        None,
        ("&Save the workspace", "Ctrl+S", documents.save),
        ("Save the workspace &as…", "Ctrl+Shift+S", documents.save_as),
        None,
        ("Export the &cloud or shape…", "Ctrl+E", exporter.cloud),
        ("Export a series of s&hapes…", "Ctrl+Shift+E", exporter.series),
        ("Export the &ECT…", "Ctrl+T", exporter.ect),
        ("Export a &picture…", "Ctrl+P", exporter.picture),
        ("Export a &video…", "Ctrl+Shift+P", exporter.video),
        None,
        ("&Quit", "Ctrl+Q", window.close),
    ])  # fmt: skip

    edit = _fill(bar.addMenu("&Edit"), [
        ("&Undo", "Ctrl+Z", store.undo),
        ("&Redo", "Ctrl+Shift+Z", store.redo),
        None,
        ("&Keep the cloud or solid in the list", "Ctrl+K", window.keep),
        ("Make &solid", "Ctrl+M", window.make_solid),
        ("Re&move the shape", "Del", window.shapes.remove_selected),
        ("&Cancel, or release the probe", "Esc", window.escape),
    ])  # fmt: skip
    undo, redo = edit.actions()[:2]
    redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])

    def show_history() -> None:
        undo.setEnabled(store.history.can_undo)
        redo.setEnabled(store.history.can_redo)

    store.changed.connect(show_history)
    show_history()

    modes: list[Entry] = [
        (f"&{mode.title()}", f"Ctrl+{number}", partial(store.change, mode=mode))
        for number, mode in enumerate(get_args(Mode), 1)
    ]
    _fill(bar.addMenu("&View"), [
        *modes,
        None,
        ("Next &kind of ECT", "K", partial(_next_kind, store)),
        ("Next &size of ECT", "Shift+K", partial(_next_size, store)),
        ("Reset the &camera", "C", window.viewport.reset_camera),
        ("&Light or dark", "Ctrl+D", window.switch_theme),
    ])  # fmt: skip

    inspect, morph, generate = window.inspect, window.morph, window.generate
    _fill(bar.addMenu("&Inspect"), [
        ("Sweep the &threshold", "T", partial(toggle, "threshold")),
        ("Sweep the d&irection", "Shift+T", partial(toggle, "direction")),
        ("&Spin the shape", "S", partial(toggle, "spin")),
        None,
        ("D&ragging turns the shape", "R", inspect.toggle_turning),
        ("&Z is up", "U", inspect.toggle_upright),
        ("Turn the shape &back", "Shift+R", inspect.reset_turn),
        None,
        ("&Decode: beside, over, off", "D", inspect.cycle_rebuilt),
        ("&Compare with the next shape", "X", inspect.compare_with_next),
    ])  # fmt: skip
    _fill(bar.addMenu("&Morph"), [
        ("&Play or stop", "P", partial(toggle, "morph")),
        ("Next &blend", "B", partial(_next_blend, store)),
        ("&Add a shape", "Ctrl++", morph.add_stop),
        ("&Drop the last shape", "Ctrl+-", morph.drop_stop),
    ])  # fmt: skip

    def sample_controls() -> SampleControls:
        return (window.solids if store.state.mode == "solids" else generate).controls

    _fill(bar.addMenu("&Generate"), [
        ("&Next seed", "N", lambda: sample_controls().next_seed()),
        ("Next &page of seeds", "Shift+N", generate.gallery.turn_page),
        ("&More like this", "M", generate.more_like_this),
        ("&Variations of the selected shape", "V", generate.variations),
        ("&Reset the sliders", "Shift+M", lambda: sample_controls().reset()),
        None,
        ("Solid in a bo&x, or free", "Shift+B", window.solids.toggle_box),
    ])  # fmt: skip
    shipped: list[Entry] = [
        (f"Use {name}", "", partial(documents.use_model, name)) for name in shipped_checkpoints()
    ]
    _fill(
        bar.addMenu("M&odels"),
        [("&Open a model…", "Ctrl+Shift+O", documents.choose_model), None, *shipped],
    )
    _fill(bar.addMenu("&Help"), [("&About", "F1", lambda: dialogs.tell(window, _ABOUT))])


def _fill(menu: QMenu, entries: list[Entry]) -> QMenu:
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        else:
            action = menu.addAction(entry[0])
            action.setShortcut(QKeySequence(entry[1]))
            action.triggered.connect(lambda checked=False, act=entry[2]: act())
    return menu


def _fill_recent(menu: QMenu, window: "Window") -> None:
    menu.clear()
    paths = window.documents.recent()
    _fill(
        menu,
        [
            (path.replace("&", "&&"), "", partial(window.documents.open, [Path(path)]))
            for path in paths
        ],
    )


def _next_kind(store: Store) -> None:
    store.put(store.state.with_kind(_after(store.state.shown_kind, store.state.kinds)))


def _next_size(store: Store) -> None:
    store.change(resolution=_after(store.state.resolution, RESOLUTIONS))


def _next_blend(store: Store) -> None:
    store.change(mode="morph", blend=_after(store.state.blend, get_args(MorphBlend)))


def _after(value: Any, options: tuple[Any, ...]) -> Any:
    return options[(options.index(value) + 1) % len(options)]
