"""Shapes with classes and splits, as an .npz or a tree of folders gives them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from ectviz.errors import EctvizError

_SHAPENET_CLASSES = {"02691156": "airplane", "03001627": "chair", "02958343": "car"}
_SPLIT_FOLDERS = {"train": "train", "val": "validation", "test": "test"}


@dataclass(frozen=True)
class Labelled:
    """Every array, a subclass's too, has one entry for each shape."""

    name: str
    classes: np.ndarray
    """each shape's class name"""
    splits: np.ndarray
    """each shape's split: train, validation or test"""

    def __len__(self) -> int:
        return len(self.classes)

    @property
    def class_names(self) -> list[str]:
        return list(dict.fromkeys(self.classes.tolist()))

    def where(self, chosen: np.ndarray) -> Self:
        columns = {name: column for name, column in vars(self).items() if name != "name"}
        return replace(self, **{name: column[chosen] for name, column in columns.items()})

    def split(self, name: str) -> Self:
        return self.where(self.splits == name)

    def only(self, classes: Sequence[str]) -> Self:
        """The shapes of these classes, or all of them if none is named."""
        for name in set(classes) - set(self.class_names):
            known = ", ".join(self.class_names)
            raise EctvizError(f"{self.name} has no class {name!r}; it has {known}")
        return self.where(np.isin(self.classes, classes)) if classes else self


def with_validation(classes: np.ndarray, splits: np.ndarray) -> np.ndarray:
    """Hold out every twentieth training shape of a class, unless the data does so itself."""
    splits = splits.astype("U10")
    if "validation" not in splits:
        for name in np.unique(classes):
            splits[np.flatnonzero((classes == name) & (splits == "train"))[9::20]] = "validation"
    return splits


def labels_in_npz(file: Mapping[str, Any], count: int, stem: str) -> tuple[np.ndarray, np.ndarray]:
    """Each shape's class and split."""
    labels = file.get("labels", np.full(count, stem))
    classes = file["class_names"][labels] if "class_names" in file else labels
    is_test = file.get("is_test", np.zeros(count, bool))
    if not classes.shape == is_test.shape == (count,):
        raise EctvizError("`labels` and `is_test` need one entry for each shape")
    return classes.astype(str), np.where(is_test, "test", "train")


def labels_in_folder(folder: Path, paths: list[Path]) -> tuple[np.ndarray, np.ndarray]:
    """Subfolders are classes, except `train`, `val` and `test`, which are splits."""
    classes, splits = [], []
    for path in paths:
        parts = path.relative_to(folder).parts[:-1]
        split = [_SPLIT_FOLDERS[part.lower()] for part in parts if part.lower() in _SPLIT_FOLDERS]
        named = [part for part in parts if part.lower() not in _SPLIT_FOLDERS]
        name = named[0] if named else folder.resolve().name
        classes.append(_SHAPENET_CLASSES.get(name, name))
        splits.append(split[0] if split else "train")
    return np.array(classes), np.array(splits)
