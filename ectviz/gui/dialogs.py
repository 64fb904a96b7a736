"""Questions and messages. Each is shown without blocking, and answers through a callback."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QMessageBox,
    QSpinBox,
    QWidget,
)

Button = QMessageBox.StandardButton


def settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "ectviz", "ectviz")


def complain(parent: QWidget, message: str) -> None:
    _open(_message(parent, QMessageBox.Icon.Warning, message, Button.Ok))


def tell(parent: QWidget, message: str) -> None:
    _open(_message(parent, QMessageBox.Icon.Information, message, Button.Ok))


def ask(parent: QWidget, question: str, answers: dict[Button, Callable[[], object]]) -> None:
    box = _message(parent, QMessageBox.Icon.Question, question, Button.Cancel)
    for answer in answers:
        box.addButton(answer)
    box.finished.connect(
        lambda _: answers.get(box.standardButton(box.clickedButton()), lambda: None)()
    )
    _open(box)


def choose_files(
    parent: QWidget, title: str, suffixes: Sequence[str], chosen: Callable[[list[Path]], object]
) -> None:
    dialog = _file_dialog(parent, title, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    patterns = " ".join(f"*{form}" for suffix in suffixes for form in (suffix, suffix.upper()))
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.setNameFilters([f"Files that ectviz reads ({patterns})", "All files (*)"])
    _open(dialog)


def choose_folder(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, lambda paths: chosen(paths[0]))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    _open(dialog)


def choose_output(
    parent: QWidget,
    title: str,
    stem: str,
    suffixes: Sequence[str],
    chosen: Callable[[Path], object],
) -> None:
    """The dialog adds the ending itself, so its question about replacing is about the real name."""
    dialog = _file_dialog(parent, title, lambda paths: chosen(paths[0]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    filters = {f"{suffix[1:].upper()} (*{suffix})": suffix for suffix in suffixes}
    dialog.setNameFilters(list(filters))
    dialog.setDefaultSuffix(suffixes[0])
    dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(filters[name]))
    dialog.selectFile(stem + suffixes[0])
    _open(dialog)


def ask_options(
    parent: QWidget,
    title: str,
    fields: dict[str, bool | tuple[int, int, int] | list[str]],
    chosen: Callable[..., object],
) -> None:
    """A field is a tick, (least, usual, most), or words to pick from. Answers come in order."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    form = QFormLayout(dialog)
    answers: list[Callable[[], Any]] = []
    for name, field in fields.items():
        widget: QWidget
        if isinstance(field, bool):
            widget = tick = QCheckBox()
            tick.setChecked(field)
            answers.append(tick.isChecked)
        elif isinstance(field, tuple):
            widget = number = QSpinBox(minimum=field[0], maximum=field[2], value=field[1])
            answers.append(number.value)
        else:
            widget = words = QComboBox()
            words.addItems(field)
            answers.append(words.currentText)
        widget.setObjectName(name)
        form.addRow(name, widget)
    buttons = QDialogButtonBox(
        QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
    )
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    form.addRow(buttons)
    dialog.accepted.connect(lambda: chosen(*(answer() for answer in answers)))
    _open(dialog)


def _message(parent: QWidget, icon: QMessageBox.Icon, text: str, buttons: Button) -> QMessageBox:
    box = QMessageBox(icon, "ectviz", text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def _file_dialog(
    parent: QWidget, title: str, chosen: Callable[[list[Path]], object]
) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(settings().value("folder", "")))

    def accepted() -> None:
        settings().setValue("folder", dialog.directory().absolutePath())
        chosen([Path(name) for name in dialog.selectedFiles()])

    dialog.accepted.connect(accepted)
    return dialog


def _open(dialog: QDialog) -> None:
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
