"""The sheet itself, with what is read highlighted and what is in doubt marked."""

from bisect import bisect_left
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from bayes_gui.datafiles import Decisions, Reason
from bayes_gui.datafiles.measure import INDEPENDENT
from bayes_gui.datafiles.numerals import is_number
from bayes_gui.datafiles.reading import excerpt
from bayes_gui.datafiles.scan import CODES, TWO_WAYS, VALUE
from bayes_gui.datafiles.sheet import Cell, cell_at, letters
from bayes_gui.gui.importing.preview import Choices, Preview
from bayes_gui.gui.look import current_theme
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

_ROOT = QModelIndex()
_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_REASONS = {code: reason for reason, code in CODES.items()}
_TICKABLE = (VALUE, TWO_WAYS, CODES[Reason.UNTICKED])
_LONGEST_TEXT = 200
_MEASURED_COLUMNS = 60


class SheetModel(QAbstractTableModel):
    """Text is made only for the cells on show, so a million rows cost no more than ten."""

    toggled = Signal(int, int)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.preview = Preview(Choices())
        self.decisions = Decisions()
        self.dragged = range(0)

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return self.preview.sheet.height if self.preview.sheet and not parent.isValid() else 0

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return self.preview.width

    def flags(self, index: _Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled
        return flags | Qt.ItemFlag.ItemIsUserCheckable if self._has_box(index) else flags

    def setData(self, index: _Index, value: Any, role: int = _Role.EditRole) -> bool:
        self.toggled.emit(index.row(), index.column())
        return True

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        reason = _REASONS.get(self._state(index))
        match role:
            case _Role.DisplayRole:
                return self._text(index)
            case _Role.TextAlignmentRole:
                is_figure = is_number(self._text(index)) or self._state(index) >= VALUE
                is_figure |= self._is_name(index) and self._is_measured(index.column())
                side = Qt.AlignmentFlag.AlignRight if is_figure else Qt.AlignmentFlag.AlignLeft
                return side | Qt.AlignmentFlag.AlignVCenter
            case _Role.CheckStateRole if self._has_box(index):
                is_ticked = self.tick_of(index.row(), index.column()) not in self.decisions.unticked
                return Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked
            case _Role.BackgroundRole:
                return self._tint(index)
            case _Role.ForegroundRole if not self._stands_out(index):
                return QColor(current_theme().muted)
            case _Role.FontRole:
                font = QFont()
                font.setBold(self._is_in_doubt(index) or self._is_name(index))
                is_struck = reason not in (None, Reason.UNCHOSEN, Reason.OTHER_GROUP, Reason.NOTE)
                font.setStrikeOut(is_struck and not self._is_in_doubt(index))
                return font
            case _Role.ToolTipRole | _Role.AccessibleDescriptionRole if self._is_in_doubt(index):
                return _("In doubt: answer the question above.")
            case _Role.ToolTipRole | _Role.AccessibleDescriptionRole if reason:
                return reason.label
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        is_column, sheet = orientation == Qt.Orientation.Horizontal, self.preview.sheet
        if role == _Role.DisplayRole and sheet:
            place = letters(section) if is_column != sheet.transposed else str(section + 1)
            return f"{place}  {self._name(section)}".strip() if is_column else place
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == _Role.ForegroundRole:
            is_chosen = is_column and section in self.preview.states
            return QColor(current_theme().blue if is_chosen else current_theme().muted)
        return None

    def tick_of(self, row: int, column: int) -> Cell:
        """The cell whose tick it shows: columns that are matched by row share the first one's."""
        first = self.preview.column
        return row, first.index if first and self.preview.role not in INDEPENDENT else column

    def _name(self, index: int) -> str:
        """It stays in sight when the header has scrolled away, or stands one column off."""
        column = self.preview.column
        return excerpt(cell_at(column.table.names, index)) if column else ""

    def _text(self, index: _Index) -> str:
        try:
            row = self.preview.sheet.row(index.row()) if self.preview.sheet else ()
        except InputError:  # The reading meets the same fault, and reports it.
            return ""
        return " ".join(cell_at(row, index.column())[:_LONGEST_TEXT].split())

    def _state(self, index: _Index) -> int:
        states = self.preview.states.get(index.column())
        return 0 if states is None else int(states[index.row()])

    def _has_box(self, index: _Index) -> bool:
        state = self._state(index)
        return state in _TICKABLE or (state > VALUE and self._is_in_doubt(index))

    def _is_in_doubt(self, index: _Index) -> bool:
        for doubt in self.preview.doubts:
            rows = doubt.cells.get(index.column(), [])
            place = bisect_left(rows, index.row())
            is_open = not self.preview.choices.decisions.answer(doubt)
            if is_open and rows[place : place + 1] == [index.row()]:
                return True
        return False

    def _is_name(self, index: _Index) -> bool:
        column = self.preview.column
        return bool(column and column.table.names_at == index.row())

    def _is_measured(self, column: int) -> bool:
        table = self.preview.column.table if self.preview.column else None
        return column in self.preview.states or bool(table and column in table.measured)

    def _stands_out(self, index: _Index) -> bool:
        by = self.preview.by
        is_read = self._state(index) == VALUE or bool(by and by.index == index.column())
        return (
            is_read or not self.preview.states or self._is_name(index) or self._is_in_doubt(index)
        )

    def _tint(self, index: _Index) -> QColor | None:
        theme, column = current_theme(), self.preview.column
        is_chosen = column is not None and index.column() == column.index
        if index.row() in self.dragged:
            return faded(theme.blue, 0.4)
        if self._is_in_doubt(index):
            return faded(theme.amber, 0.4)
        if self._state(index) == VALUE:
            return faded(theme.blue if is_chosen else theme.green, 0.2)
        return faded(theme.muted, 0.12) if self._state(index) > VALUE else None


class SheetView(QTableView):
    """It has no selection of Qt's, which is slow for a whole column of a million rows."""

    cell_chosen = Signal(int, int)
    rows_chosen = Signal(int, int)

    def __init__(self) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self.cells = SheetModel(self)
        self.setModel(self.cells)
        self.setAccessibleName(_("The sheet"))
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self._anchor = self._pressed_column = -1
        rows, columns = self.verticalHeader(), self.horizontalHeader()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 8)
        rows.setMinimumWidth(3 * self.fontMetrics().height())
        rows.setResizeContentsPrecision(0)
        columns.setDefaultSectionSize(self.fontMetrics().horizontalAdvance("0" * 13))
        columns.setTextElideMode(Qt.TextElideMode.ElideRight)
        columns.sectionClicked.connect(self._choose_column)
        for area in (self.viewport(), rows.viewport()):
            area.installEventFilter(self)

    def show_preview(self, preview: Preview) -> None:
        """The view keeps its place unless the sheet has changed shape."""
        model, height = self.cells, preview.sheet.height if preview.sheet else 0
        shape = model.preview.sheet_name, model.rowCount(), model.columnCount()
        if shape == (preview.sheet_name, height, preview.width):
            model.preview = preview
        else:
            model.beginResetModel()
            model.preview = preview
            model.endResetModel()
            self._fit_columns()
        model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, max(preview.width - 1, 0))
        self.viewport().update()

    def reveal(self, row: int, column: int) -> None:
        self.scrollTo(self.cells.index(row, column))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            self._follow_mouse(event, on_cells=watched is self.viewport())
        return super().eventFilter(watched, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space ticks a value, or else chooses its column."""
        index = self.currentIndex()
        if event.key() != Qt.Key.Key_Space or not index.isValid():
            super().keyPressEvent(event)
        elif index.flags() & Qt.ItemFlag.ItemIsUserCheckable:
            self.cells.toggled.emit(index.row(), index.column())
        else:
            self.cell_chosen.emit(index.row(), index.column())

    def _follow_mouse(self, event: QMouseEvent, on_cells: bool) -> None:
        x, y = int(event.position().x()), int(event.position().y())
        under = self.rowAt(min(max(y, 0), self.viewport().height() - 1))
        row = under if under >= 0 else self.cells.rowCount() - 1
        if event.type() == QEvent.Type.MouseButtonPress:
            self._anchor = under if event.button() == Qt.MouseButton.LeftButton else -1
            self._pressed_column = self.columnAt(x) if on_cells else -1
            self.setCurrentIndex(self.cells.index(under, self._pressed_column))
        if self._anchor < 0:
            return
        first, last = sorted((self._anchor, row))
        self.cells.dragged = range(first, last + 1) if last > first else range(0)
        if event.type() == QEvent.Type.MouseButtonRelease:
            self._anchor, self.cells.dragged = -1, range(0)
            # A click on a partner's cell is for its box, and leaves the choice of column alone.
            is_partner = self._pressed_column in [*self.cells.preview.states][1:]
            if self._pressed_column >= 0 and not is_partner:
                self.cell_chosen.emit(first, self._pressed_column)
            if last > first:
                self.rows_chosen.emit(first, last)
        self.viewport().update()

    def _choose_column(self, index: int) -> None:
        column = self.cells.preview.column
        self.cell_chosen.emit(column.table.start if column else 0, index)

    def _fit_columns(self) -> None:
        usual, box = self.horizontalHeader().defaultSectionSize(), 2 * self.fontMetrics().height()
        bold = self.font()  # As a cell in doubt is shown.
        bold.setBold(True)
        for column in range(min(self.cells.columnCount(), _MEASURED_COLUMNS)):
            cells = (self.cells.index(row, column) for row in range(min(40, self.cells.rowCount())))
            texts = (QFontMetrics(bold).horizontalAdvance(cell.data()) for cell in cells)
            self.setColumnWidth(column, min(max(usual, max(texts, default=0) + box), 2 * usual))


def faded(colour: str, opacity: float) -> QColor:
    tint = QColor(colour)
    tint.setAlphaF(opacity)
    return tint
