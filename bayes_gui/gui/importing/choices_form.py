"""What to read and how, as fields beside the sheet."""

from collections.abc import Iterable

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QWidget,
)

from bayes_gui.datafiles.columns import Column
from bayes_gui.datafiles.measure import BESIDE, EXPOSURE, MINUS, ROLES, VERSUS
from bayes_gui.datafiles.reading import excerpt
from bayes_gui.datafiles.sheet import Cell
from bayes_gui.datafiles.text import Text
from bayes_gui.gui.controls import describe
from bayes_gui.gui.entries import Entry
from bayes_gui.gui.importing.preview import DIFFERENCES, Design, Preview, cell_of
from bayes_gui.gui.importing.questions import ANSWERS
from bayes_gui.gui.importing.reading_view import plain_label
from bayes_gui.text.language import N_, _

_MOST_LISTED_GROUPS = 500
_MOST_COLUMNS_IN_SIGHT = 8
_SEPARATORS = {
    N_("Tab"): "tab",
    N_("Comma"): "comma",
    N_("Semicolon"): "semicolon",
    N_("Bar"): "bar",
    N_("Spaces"): "space",
    N_("None: one column"): "none",
}
_ENCODINGS = {
    "UTF-8": "utf-8",
    "UTF-16": "utf-16",
    N_("Western (1252)"): "cp1252",
    N_("Western (Mac)"): "mac-roman",
    N_("Central European (1250)"): "cp1250",
    N_("Cyrillic (1251)"): "cp1251",
    N_("Greek (1253)"): "cp1253",
    N_("Turkish (1254)"): "cp1254",
    N_("Japanese (Shift JIS)"): "cp932",
    N_("Japanese (EUC)"): "euc-jp",
    N_("Chinese (GB)"): "gb18030",
    N_("Chinese (Big5)"): "cp950",
    N_("Korean (949)"): "cp949",
}
_FIXED_CHOICES = {"separator": _SEPARATORS, "encoding": _ENCODINGS} | {
    name: ANSWERS[name] for name in ("decimal", "header", "row_names")
}


class ColumnList(QListWidget):
    """Columns with a box each. `ticked` gives a cell of each that is ticked."""

    ticked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._cells: list[Cell] = []
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizeAdjustPolicy(QListWidget.SizeAdjustPolicy.AdjustToContents)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.itemChanged.connect(self._report)

    def offer(self, columns: list[Column], chosen: list[Column]) -> None:
        """The items stay if they can, and with them the keyboard's place."""
        self._cells, labels = [*map(cell_of, columns)], [column.label for column in columns]
        with QSignalBlocker(self):
            if labels != [item.text() for item in self._items()]:
                self.clear()
                self.addItems(labels)
            for item, column in zip(self._items(), columns, strict=True):
                state = Qt.CheckState.Checked if column in chosen else Qt.CheckState.Unchecked
                item.setCheckState(state)
        rows = min(len(columns), _MOST_COLUMNS_IN_SIGHT)
        self.setFixedHeight(rows * self.sizeHintForRow(0) + 2 * self.frameWidth())

    def _items(self) -> list[QListWidgetItem]:
        return [self.item(row) for row in range(self.count())]

    def _report(self) -> None:
        pairs = zip(self._cells, self._items(), strict=True)
        self.ticked.emit([c for c, item in pairs if item.checkState() == Qt.CheckState.Checked])


class ChoicesForm(QWidget):
    """`chosen` gives the name of a field of `Choices` or of `Decisions`, and its new value."""

    chosen = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self.lists: dict[str, QComboBox] = {}
        self._values: dict[str, list[object]] = {}
        self.rows, self.missing = Entry(), Entry()
        self.beside = ColumnList()
        self._form = QFormLayout(self, verticalSpacing=8)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.addRow(plain_label(_("What to read"), bold=True))
        self._add_list("sheet", _("&Sheet"), _("The sheet of the workbook."))
        self._add_list("column", _("&Column"), _("Or click a column of the sheet."))
        self._add(self.beside, _("Co&lumns"), _("The columns to show side by side."))
        self._add_list("by", _("&Group by"), _("The column that names each row's group."))
        self._add_list("group", _("Gr&oup"), _("The group to read, or the first of two."))
        self._add_list("second", _("Su&btract"), _("The group to subtract from it."))
        self._add_list("pair_by", _("P&air by"), _("The column that says whose each row is."))
        self._add_list(
            MINUS, _("&Minus (paired)"), _("For paired data: subtract this column, row by row.")
        )
        self._add_list(
            VERSUS, _("&Versus (independent)"), _("A column that holds an independent group.")
        )
        self._add_list(EXPOSURE, _("E&xposure"), _("For counts: the time or area of each."))
        self._add(self.rows, _("&Rows"), _("Such as 6-17. Or drag over rows of the sheet."))
        how = plain_label(_("How to read it"), bold=True)
        how.setContentsMargins(0, 16, 0, 0)
        self._form.addRow(how)
        self._add_list("separator", _("Se&parator"), _("What parts the cells of a line."))
        self._add_list("encoding", _("&Encoding"), _("Choose another if the text is garbled."))
        self._add_list("decimal", _("&Decimal mark"), _("What comes before a number's decimals."))
        self._add_list("header", _("&First row"), _("What the table's first row holds."))
        self._add_list(
            "row_names",
            _("U&nnamed column"),
            _("The column with no name, if the header is one short."),
        )
        self._add(self.missing, _("M&issing codes"), _("Such as -999. Part several with spaces."))
        self.beside.ticked.connect(lambda cells: self.chosen.emit("beside", cells))
        self._form.setRowVisible(self.beside, False)
        self.rows.setPlaceholderText(_("All"))
        self.rows.setClearButtonEnabled(True)
        self.rows.entered.connect(lambda: self.chosen.emit("rows", self.rows.text().strip()))
        self.missing.entered.connect(
            lambda: self.chosen.emit("missing", tuple(self.missing.text().split()))
        )
        for name, answers in _FIXED_CHOICES.items():
            items = ((_(text), value) for text, value in answers.items())
            self._offer(name, [(_("Automatic"), None), *items], None)
        for name in ("sheet", "group", "second", "pair_by"):
            self._form.setRowVisible(self.lists[name], False)

    def show_preview(self, preview: Preview) -> None:
        source, decisions, column = preview.source, preview.choices.decisions, preview.column
        is_workbook = source is not None and not isinstance(source, Text)
        if source:
            hidden = _("{sheet} (hidden)")
            sheets = [
                (name if name in source.visible_sheets else hidden.format(sheet=name), name)
                for name in source.sheet_names
            ]
            self._offer("sheet", sheets, preview.sheet_name)
        readable = [c for c in preview.columns if c.is_numeric or c.is_worded or c is column]
        self._offer_columns("column", readable, column)
        is_beside = preview.choices.role == BESIDE and column is not None
        if column and is_beside:
            self.beside.offer(preview.alike, [column, *preview.partners])
        self._form.setRowVisible(self.beside, is_beside)
        self._form.setRowVisible(self.lists["column"], not is_beside)
        self._show_partners(preview, [] if is_beside else readable)
        self._show_groups(preview)
        for name in _FIXED_CHOICES:
            self._select(name, getattr(decisions, name))
        self.rows.show_value(decisions.rows, keep_typing=True)
        self.missing.show_value(" ".join(decisions.missing), keep_typing=True)
        is_pasted = isinstance(source, Text) and source.pasted
        self._form.setRowVisible(self.lists["sheet"], is_workbook)
        self._form.setRowVisible(self.lists["separator"], not is_workbook)
        self._form.setRowVisible(self.lists["encoding"], not (is_workbook or is_pasted))

    def _show_partners(self, preview: Preview, readable: list[Column]) -> None:
        column = preview.column
        siblings = column.siblings(readable) if column else []
        are_words = bool(column and column.is_worded)
        alike = [c for c in siblings if c.is_worded == are_words and c is not preview.by]
        design = preview.design
        applies = {
            MINUS: not are_words and design not in DIFFERENCES,
            VERSUS: design is None,
            EXPOSURE: not are_words and design is not Design.PAIRED,
        }
        for role in ROLES:
            chosen = preview.partners[0] if preview.role == role else None
            self._offer_columns(role, [None, *alike], chosen)
            self._form.setRowVisible(self.lists[role], bool(chosen or (applies[role] and alike)))

    def _show_groups(self, preview: Preview) -> None:
        siblings = preview.column.siblings(preview.columns) if preview.column else []
        comparison, design = preview.comparison, preview.design
        groups = [(excerpt(name), name) for name in preview.groups[:_MOST_LISTED_GROUPS]]
        self._offer_columns("by", [None, *siblings], preview.by)
        self._offer("group", groups, next(iter(comparison.groups), None))
        self._offer(
            "second", [g for g in groups if g[1] not in comparison.groups], comparison.second
        )
        keys = [(c.label, cell_of(c)) for c in siblings if c is not preview.by]
        self._offer("pair_by", [(_("Automatic"), None), *keys], preview.choices.pair_by)
        for name, is_shown in (
            ("by", bool(siblings)),
            ("group", design in (Design.ONE, *DIFFERENCES)),
            ("second", design in DIFFERENCES),
            ("pair_by", design is Design.PAIRED),
        ):
            self._form.setRowVisible(self.lists[name], is_shown)

    def _add(self, field: QWidget, label: str, tip: str) -> None:
        self._form.addRow(label, field)
        describe(field, label.replace("&", ""), tip)

    def _add_list(self, name: str, label: str, tip: str) -> None:
        self.lists[name] = box = QComboBox(minimumContentsLength=16)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.activated.connect(lambda index: self.chosen.emit(name, self._values[name][index]))
        self._add(box, label, tip)

    def _offer_columns(
        self, name: str, columns: Iterable[Column | None], chosen: Column | None
    ) -> None:
        items = [(c.label, cell_of(c)) if c else (_("Nothing"), None) for c in columns]
        self._offer(name, items, chosen and cell_of(chosen))
        self.lists[name].setEnabled(any(cell for _label, cell in items))

    def _offer(self, name: str, items: Iterable[tuple[str, object]], chosen: object) -> None:
        self._values[name] = []
        self.lists[name].clear()
        for text, value in items:
            self.lists[name].addItem(text)
            self._values[name].append(value)
        self._select(name, chosen)

    def _select(self, name: str, value: object) -> None:
        values = self._values[name]
        self.lists[name].setCurrentIndex(values.index(value) if value in values else -1)
