"""Messages, questions and file pickers."""

import traceback
from collections.abc import Iterable
from datetime import datetime
from functools import reduce
from math import ceil
from operator import or_
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSettings, Qt, qVersion
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QGridLayout,
    QLabel,
    QMessageBox,
    QWidget,
)

from bayes_gui.gui.look import app_icon
from bayes_gui.storage.atomic import stamp
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _
from bayes_gui.version import VERSION

_Button = QMessageBox.StandardButton


def preferences() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "bayes-gui", "window")


def _box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "bayes-gui", text, _Button.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def report(parent: QWidget, error: BaseException) -> None:
    """Bad input in its own words; anything else with details to copy. Work goes on either way."""
    if isinstance(error, InputError):
        _box(parent, QMessageBox.Icon.Warning, str(error)).open()
        return
    text = _("Something went wrong: {error}\n\nYour data and settings are unchanged.")
    box = _box(parent, QMessageBox.Icon.Critical, text.format(error=error))
    details = f"bayes-gui {VERSION}\n{''.join(traceback.format_exception(error))}"
    box.setDetailedText(details)
    copy = box.addButton(_("Copy details"), QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(details))
    box.open()


def _ask(parent: QWidget, text: str, default: _Button, *others: _Button, **labels: str) -> _Button:
    """The answer is Cancel if the box is closed any other way."""
    box = _box(parent, QMessageBox.Icon.Question, text)
    box.setStandardButtons(reduce(or_, others, default | _Button.Cancel))
    box.setDefaultButton(default)
    for name, label in labels.items():
        box.button(getattr(_Button, name)).setText(label)
    return _Button(box.exec()) or _Button.Cancel


def ask_about_unsaved_work(parent: QWidget) -> _Button:
    return _ask(parent, _("Your work is not saved."), _Button.Save, _Button.Discard)


def ask_about_unfinished_data(parent: QWidget, source: str) -> _Button:
    text = _("What you entered under “{source}” cannot be saved until it is complete and correct.")
    return _ask(parent, text.format(source=source), _Button.Cancel, _Button.Discard)


def ask_about_changed_file(parent: QWidget, path: Path) -> _Button:
    """Save means under another name, and Yes in its place."""
    text = _("“{name}” has been changed by another program. Replacing it loses those changes.")
    labels = {"Save": _("Save as…"), "Yes": _("Replace")}
    return _ask(parent, text.format(name=path.name), _Button.Save, _Button.Yes, **labels)


def ask_to_replace(parent: QWidget, path: Path) -> _Button:
    text = _("“{name}” already exists. Replace it?").format(name=path.name)
    return _ask(parent, text, _Button.Cancel, _Button.Yes, Yes=_("Replace"))


def ask_to_recover(parent: QWidget, kept_at: datetime) -> _Button:
    text = _("bayes-gui was stopped with work unsaved, last changed at {time}. Restore it?")
    text = text.format(time=f"{kept_at:%Y-%m-%d %H:%M}")
    labels = {"Yes": _("Restore"), "Cancel": _("Ask next time")}
    return _ask(parent, text, _Button.Yes, _Button.Discard, **labels)


def pick_file(parent: QWidget, title: str, kinds: str, save_as: str = "") -> Path | None:
    """A file to open or, given a suggested name, to write. It starts in the last folder used."""
    dialog = QFileDialog(parent, title, str(preferences().value("folder", "")), kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    if save_as:
        dialog.setFileMode(QFileDialog.FileMode.AnyFile)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(save_as)
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path is None:
        return None
    preferences().setValue("folder", str(path.parent))
    return _with_suffix(parent, path, Path(save_as).suffix) if save_as else path


def _with_suffix(parent: QWidget, typed: Path, suffix: str) -> Path | None:
    """Not left to Qt, which adds a suffix after GTK's dialog has looked for the name without."""
    if typed.suffix.lower() == suffix:
        return typed
    if typed.suffix:
        message = _("“{name}” must end in one of {kinds}.").format(name=typed.name, kinds=suffix)
        report(parent, InputError(message))
        return None
    path = typed.with_name(typed.name + suffix)
    return path if not stamp(path) or ask_to_replace(parent, path) == _Button.Yes else None


def show_shortcuts(parent: QWidget, actions: Iterable[QAction]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    rows = [(a.iconText(), keys) for a in actions if (keys := a.shortcut().toString(native))]
    rows += [(_("Zoom and pan"), _("Wheel, drag")), (_("Enlarge a plot"), _("Double click"))]
    rows += [(_("A plot's menu"), _("Right click"))]
    dialog = QDialog(parent)
    dialog.setWindowTitle(_("Keyboard shortcuts"))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    grid, height = QGridLayout(dialog), ceil(len(rows) / 3)
    grid.setContentsMargins(20, 16, 16, 12)
    for i, (name, keys) in enumerate(rows):
        column, row = divmod(i, height)
        grid.addWidget(QLabel(name), row, 2 * column)
        grid.addWidget(QLabel(f"<b>{keys}</b>&emsp;&emsp;"), row, 2 * column + 1)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    grid.addWidget(buttons, height, 0, 1, 6)
    dialog.open()


def show_about(parent: QWidget) -> None:
    purpose = _("Watch Bayesian Monte Carlo converge on the exact answer.")
    text = f"bayes-gui {VERSION}\n\n{purpose}\n\nQt {qVersion()}, numpy {np.__version__}"
    box = _box(parent, QMessageBox.Icon.NoIcon, text)
    box.setIconPixmap(app_icon().pixmap(64))
    box.open()
