"""The controls that Generate and Solids share: class, seed, temperature and latent sliders."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout

from ectviz.gui.store import Store
from ectviz.gui.widgets import Choice, Number, Slider, label, row
from ectviz.models.generating import class_names
from ectviz.models.latent_space import MAX_SEED, MAX_TEMPERATURE, SLIDERS, Sample


class SampleControls:
    def __init__(self, store: Store, chosen: Callable[[Sample], None]) -> None:
        self._chosen, self._sample, self._model = chosen, Sample(""), ""
        self.classes = Choice("The kind of shape", self._choose_class).narrow(7)
        self.seed = Number("Each seed is another shape", 0, MAX_SEED, self._choose_seed)
        self.seed.setMaximumWidth(80)
        self.temperature = Slider(
            store,
            "Low gives typical shapes, high gives odd ones",
            (0, MAX_TEMPERATURE),
            lambda temperature: chosen(replace(self._sample, temperature=temperature)),
            200,
        )
        self._degrees = label()
        self.top = row(
            self.classes, "Seed", self.seed, "Temperature", self.temperature, self._degrees
        )
        self.sliders, self.grid = [], QGridLayout()
        for number in range(SLIDERS):
            tip = f"Direction {number + 1} of those that change this class most"
            self.sliders.append(Slider(store, tip, (-2.5, 2.5), partial(self._slide, number)))
            self.grid.addLayout(row(str(number + 1), self.sliders[-1]), number // 4, number % 4)

    def show(self, sample: Sample, model: str) -> None:
        self._sample = sample
        if model != self._model:
            self._model = model
            self.classes.set_options({name: name for name in class_names(model)})
        self.classes.show_value(sample.class_name)
        self.seed.show_value(sample.seed)
        self.temperature.show_value(sample.temperature)
        self._degrees.setText(f"{sample.temperature:.2f}")
        for slider, value in zip(self.sliders, sample.sliders, strict=True):
            slider.show_value(value)

    def next_seed(self) -> None:
        self._choose_seed((self._sample.seed + 1) % (MAX_SEED + 1))

    def reset(self) -> None:
        self._chosen(Sample(self._sample.class_name, self._sample.seed))

    def _choose_class(self, name: str) -> None:
        self._chosen(Sample(name, self._sample.seed, self._sample.temperature))

    def _choose_seed(self, seed: int) -> None:
        self._chosen(replace(self._sample, seed=seed, walk=(0.0, 0.0)))

    def _slide(self, number: int, value: float) -> None:
        now = self._sample.sliders
        self._chosen(replace(self._sample, sliders=(*now[:number], value, *now[number + 1 :])))
