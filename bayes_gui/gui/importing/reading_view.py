"""What was read: its summary, a dot plot, and how much was left out."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from bayes_gui.datafiles import Reading, Undecided
from bayes_gui.datafiles.reading import excerpt, listing
from bayes_gui.gui.controls import Note
from bayes_gui.gui.importing.dot_plot import DotPlot
from bayes_gui.gui.importing.preview import Preview
from bayes_gui.models.base.data import Summary
from bayes_gui.text.language import _
from bayes_gui.text.numbers import with_unit


class ReadingView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.summary = plain_label(bold=True), plain_label()
        font = self.title.font()
        font.setPointSizeF(font.pointSizeF() * 1.3)
        self.title.setFont(font)
        self.remarks, self.mistake = Note(), Note(mistake=True)
        self.plot = DotPlot()
        policy = self.plot.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # The sheet must not jump under the mouse.
        self.plot.setSizePolicy(policy)
        self.plot.hide()
        text = QVBoxLayout()
        text.setSpacing(4)
        for label in (self.title, self.summary, self.mistake, self.remarks):
            text.addWidget(label)
        text.addStretch()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(18)
        layout.addLayout(text, 1)
        layout.addWidget(self.plot, 1)

    def show_preview(self, preview: Preview) -> None:
        reading, error = preview.reading, preview.error
        is_asking = isinstance(error, Undecided) or getattr(error, "field", "") == "success"
        self.mistake.say(str(error) if error and not is_asking else "")
        self.plot.setVisible(bool(preview.stacks))
        if reading and preview.stacks:
            self.plot.show_stacks(preview.stacks, [name for name, _size in reading.groups])
            self.title.setText(_title(reading))
            self.summary.setText("\n".join(_summaries(reading, preview)))
            lines = [*_left_out(reading), *_far_out(reading, preview), *reading.remarks]
            if pooled := reading.extras.get("pooled"):
                lines.insert(0, _("The groups of “{column}” were pooled.").format(column=pooled))
            self.remarks.say("\n".join(lines))
        else:
            self.title.setText(_("No values yet"))
            self.summary.setText(_("Answer the questions above the sheet.") if is_asking else "")
            self.remarks.say("")
        self.summary.setVisible(bool(self.summary.text()))


def _title(reading: Reading) -> str:
    name = reading.name or _("Values")
    title = excerpt(with_unit(name, reading.unit), 80)
    if reading.is_difference:
        names = (excerpt(name, 20) for name, _size in reading.groups)
        return _("{0} − {1}, independent groups").format(*names)
    return _("Paired differences: ") + title if reading.extras.get("paired") else title


def _summaries(reading: Reading, preview: Preview) -> Iterator[str]:
    """A line for each group."""
    for index, (summary, part) in enumerate(zip(preview.summaries, preview.parts, strict=True)):
        line = " · ".join(_figures(reading, summary, part))
        yield f"{excerpt(reading.groups[index][0], 20)}:  {line}" if reading.groups else line


def _figures(reading: Reading, summary: Summary, part: slice) -> list[str]:
    figures = [_("Count {count:,}").format(count=summary.n)]
    if success := _success(reading):
        successes = _("“{word}” {count:,} ({share:.1%})")
        count = int(reading.values[part].sum())
        return [*figures, successes.format(word=excerpt(success), count=count, share=summary.mean)]
    figures.append(_("Mean {mean:.10g}").format(mean=summary.mean))
    if "exposures" in reading.extras:
        total = reading.extras["exposures"][part].sum()
        figures.append(_("Total exposure {total:.10g}").format(total=total))
    elif summary.sd is not None:
        figures.append(_("SD {sd:.6g}").format(sd=summary.sd))
    return figures


def _success(reading: Reading) -> str:
    """The word for a 1, if the values will be taken for outcomes."""
    may_be = not reading.extras.keys() & {"model", "paired", "exposures"}
    is_binary = may_be and ((reading.values == 0) | (reading.values == 1)).all()
    return str(reading.extras.get("success") or ("1" if is_binary else ""))


def _left_out(reading: Reading) -> list[str]:
    return [
        _("Skipped {count:,}: {reason}").format(count=count, reason=reason.label.lower())
        for reason, count in reading.skipped.items()
    ]


def _far_out(reading: Reading, preview: Preview) -> list[str]:
    groups = zip(preview.stacks, preview.parts, strict=True)
    indices = [part.start + index for stacks, part in groups for index in stacks.far_indices]
    places = [
        _("{value:g} in row {row}").format(value=reading.values[index], row=reading.rows[index])
        for index in indices
    ]
    message = _("Far from the rest, but included: {values}")
    return [message.format(values=listing(places, 3))] if places else []


def plain_label(text: str = "", bold: bool = False) -> QLabel:
    """A label that never takes its text for HTML."""
    label = QLabel(text, wordWrap=True, textFormat=Qt.TextFormat.PlainText)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    font = label.font()
    font.setBold(bold)
    label.setFont(font)
    return label
