"""Generate's controls: class, seed, temperature, the pad, the sliders and the gallery."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from ectviz.gui.gallery import Gallery
from ectviz.gui.inspect_tab import points_box
from ectviz.gui.pad import Pad
from ectviz.gui.store import Store
from ectviz.gui.widgets import Choice, Number, Slider, button, label, row
from ectviz.models.generating import MAX_SEED, MAX_TEMPERATURE, SLIDERS, Sample, class_names
from ectviz.studio.state import State
from ectviz.studio.studio import Report, Studio

InBackground = Callable[[str, Callable[[Report], Sample], Callable[[Sample], None]], None]


class GenerateTab(QWidget):
    def __init__(
        self, store: Store, studio: Studio, keep: Callable[[], None], in_background: InBackground
    ) -> None:
        super().__init__()
        self._store, self._studio, self._in_background = store, studio, in_background
        self._listed_for: object = ()
        self.classes = Choice("The kind of shape", self._choose_class).narrow(7)
        self.seed = Number(
            "Each seed is another shape",
            0,
            MAX_SEED,
            lambda seed: self._change(seed=seed, walk=(0.0, 0.0)),
        )
        self.seed.setMaximumWidth(80)
        self.temperature = Slider(
            store,
            "Low gives typical shapes, high gives odd ones",
            (0, MAX_TEMPERATURE),
            lambda t: self._change(temperature=t),
            200,
        )
        self.degrees = label()
        self.pad, self.gallery = Pad(store), Gallery(store, studio)
        self.sliders = [
            Slider(
                store,
                f"Direction {k + 1} of those that change this class most",
                (-2.5, 2.5),
                partial(self._slide, k),
            )
            for k in range(SLIDERS)
        ]
        self.more = button(
            "More like this", "Sample around the shape on screen", self.more_like_this
        )
        self.vary = button(
            "Variations", "Sample around the shape selected in the list", self.variations
        )
        self.reset = button(
            "Reset", "Centre the sliders, and sample from the whole class again", self.reset_sample
        )

        grid = QGridLayout()
        for number, slider in enumerate(self.sliders):
            grid.addLayout(row(str(number + 1), slider), number // 4, number % 4)
        keeper = button("Keep", "Add this cloud to the shape list", keep)
        grid.addLayout(row(self.more, self.vary, self.reset, None, keeper), 2, 0, 1, 4)
        middle = QHBoxLayout()
        middle.addWidget(self.pad)
        middle.addLayout(grid, 1)
        layout = QVBoxLayout(self)
        layout.setSpacing(3)
        layout.addLayout(
            row(
                self.classes,
                "Seed",
                self.seed,
                "Temperature",
                self.temperature,
                self.degrees,
                "Points",
                points_box(store),
            )
        )
        layout.addLayout(middle)
        layout.addLayout(
            row(self.gallery, button("›", "The next eight seeds", self.gallery.turn_page))
        )
        store.changed.connect(self._sync)
        self._sync()

    def more_like_this(self) -> None:
        self._sample_around(self._studio.more_like)

    def variations(self) -> None:
        self._sample_around(self._studio.variations_of)

    def reset_sample(self) -> None:
        now = self._store.state.sample
        self._store.change(sample=Sample(now.class_name, now.seed))

    def next_seed(self) -> None:
        state = self._store.state
        seed = (state.sample.seed + 1) % (MAX_SEED + 1)
        self._store.put(replace(state.with_sample(seed=seed, walk=(0.0, 0.0)), mode="generate"))

    def _sample_around(self, find: Callable[[State], Sample]) -> None:
        state = self._store.state

        def show(sample: Sample) -> None:
            if self._store.state.generator == state.generator:
                self._store.change(sample=sample, mode="generate")

        self._in_background("Encoding", lambda report: find(state), show)

    def _change(self, **changes: object) -> None:
        self._store.put(self._store.state.with_sample(**changes))

    def _choose_class(self, name: str) -> None:
        now = self._store.state.sample
        self._store.change(sample=Sample(name, now.seed, now.temperature))

    def _slide(self, number: int, value: float) -> None:
        sliders = self._store.state.sample.sliders
        self._change(sliders=(*sliders[:number], value, *sliders[number + 1 :]))

    def _sync(self) -> None:
        state, sample = self._store.state, self._store.state.sample
        if state.generator != self._listed_for:
            self._listed_for = state.generator
            self.classes.set_options({name: name for name in class_names(state.generator)})
        self.classes.show_value(sample.class_name)
        self.seed.show_value(sample.seed)
        self.temperature.show_value(sample.temperature)
        self.degrees.setText(f"{sample.temperature:.2f}")
        for slider, value in zip(self.sliders, sample.sliders, strict=True):
            slider.show_value(value)
