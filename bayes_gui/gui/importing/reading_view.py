"""Values as they were read: their summary, a dot plot, and what was skipped."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtWidgets import (
    QGridLayout,
    QHeaderView,
    QLabel,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from bayes_gui.datafiles import (
    Reading,
)
from bayes_gui.experiment.data import summarise
from bayes_gui.gui.importing.dot_plot import DotPlot, Stacks
from bayes_gui.text.language import _

_ROOT = QModelIndex()
_Index = QModelIndex | QPersistentModelIndex


class Digest:
    """A reading with all that is slow to work out about it, for the worker's thread to make."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.summary = summarise(reading.values)
        self.stacks = Stacks.of(reading.values)


class ReadingView(QWidget):
    """The summary, the dot plot, the values and the skipped cells."""

    def __init__(self) -> None:
        super().__init__()
        self.title, self.summary, self.remarks = (
            plain_label(bold=True),
            plain_label(),
            plain_label(),
        )
        font = self.title.font()
        font.setPointSizeF(font.pointSizeF() * 1.3)
        self.title.setFont(font)
        self.plot = DotPlot()
        self.values, self.skipped = _table(_("Values as read")), _table(_("Skipped cells"))
        self._skipped_title = plain_label(bold=True)
        tables = QGridLayout()
        tables.addWidget(plain_label(_("Values as read"), bold=True), 0, 0)
        tables.addWidget(self._skipped_title, 0, 1)
        tables.addWidget(self.values, 1, 0)
        tables.addWidget(self.skipped, 1, 1)
        tables.setColumnStretch(0, 2)
        tables.setColumnStretch(1, 3)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(8)
        for widget in (self.title, self.summary, self.plot, self.remarks):
            layout.addWidget(widget)
        layout.addLayout(tables, 1)

    def show_digest(self, digest: Digest) -> None:
        reading, summary = digest.reading, digest.summary
        name = reading.name or _("Values")
        self.title.setText((f"{name} ({reading.unit})" if reading.unit else name)[:120])
        figures = [
            _("Count {count:,}").format(count=summary.n),
            _("Mean {mean:.10g}").format(mean=summary.mean),
        ]
        if summary.sd is not None:
            figures.append(_("SD {sd:.6g}").format(sd=summary.sd))
        self.summary.setText("   ·   ".join(figures))
        self.plot.show_stacks(digest.stacks)
        self.remarks.setText("\n".join([*_far_out(digest), *reading.remarks]))
        self.remarks.setVisible(bool(self.remarks.text()))

        def value(index: int) -> Sequence[str]:
            return str(reading.rows[index]), f"{reading.values[index]:.15g}"

        def skipped(index: int) -> Sequence[str]:
            cell = reading.skipped[index]
            return cell.address, cell.text, cell.reason.label

        count, listed = sum(reading.skipped_counts.values()), len(reading.skipped)
        title = (
            _("Skipped cells: {count:,}")
            if count == listed
            else _("Skipped cells: {count:,} ({listed} listed)")
        )
        self._skipped_title.setText(title.format(count=count, listed=listed))
        _fill(self.values, _Rows([_("Row"), _("Value")], summary.n, value))
        _fill(self.skipped, _Rows([_("Cell"), _("Content"), _("Reason")], listed, skipped))


def _far_out(digest: Digest) -> list[str]:
    reading, far = digest.reading, digest.stacks.far_indices
    places = [
        _("{value:g} in row {row}").format(value=reading.values[index], row=reading.rows[index])
        for index in far[:3]
    ]
    listed = ", ".join(places + ["…"] * (len(far) > 3))
    return [_("Far from the rest, but included: {values}").format(values=listed)] if far else []


class _Rows(QAbstractTableModel):
    """Text made only for the rows on show, so a million cost no more than ten."""

    def __init__(
        self, headings: list[str], count: int, row: Callable[[int], Sequence[str]]
    ) -> None:
        super().__init__()
        self._headings, self._count, self._row = headings, count, row

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self._headings)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        shown = role == Qt.ItemDataRole.DisplayRole
        return self._row(index.row())[index.column()] if shown else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        shown = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self._headings[section] if shown else None


def _table(name: str) -> QTableView:
    table = QTableView(showGrid=False, wordWrap=False)
    table.setAccessibleName(name)
    table.setAlternatingRowColors(True)
    table.setTabKeyNavigation(False)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.verticalHeader().hide()
    table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 6)
    heading = table.horizontalHeader()
    heading.setStretchLastSection(True)
    heading.setHighlightSections(False)
    heading.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    heading.setDefaultSectionSize(table.fontMetrics().horizontalAdvance("0" * 10))
    return table


def _fill(table: QTableView, rows: _Rows) -> None:
    previous = table.model()
    rows.setParent(table)
    table.setModel(rows)
    if previous:
        previous.deleteLater()


def plain_label(text: str = "", bold: bool = False) -> QLabel:
    """A label that never takes its text for HTML."""
    label = QLabel(text, wordWrap=True, textFormat=Qt.TextFormat.PlainText)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    font = label.font()
    font.setBold(bold)
    label.setFont(font)
    return label
