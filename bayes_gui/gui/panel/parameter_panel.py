"""The controls beside the plots."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from bayes_gui.gui.controls import Entry, Section, ValueSlider
from bayes_gui.gui.panel.data_form import DataForm
from bayes_gui.gui.panel.prior_form import PriorForm
from bayes_gui.gui.panel.run_forms import CompareForm, ReportForm, SamplingForm
from bayes_gui.gui.state.draft import Draft, DraftForm
from bayes_gui.text.language import _


class ParameterPanel(QScrollArea):
    def __init__(self, draft: Draft, open_file: Callable[[], object]) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumWidth(self.sizeHint().width())
        self._draft = draft
        self.data, self.prior = DataForm(draft, open_file), PriorForm(draft)
        self.sampling, self.compare = SamplingForm(draft), CompareForm(draft)
        self.report = ReportForm(draft)
        titled: dict[str, DraftForm] = {
            _("Data"): self.data,
            _("Prior"): self.prior,
            _("Sampling"): self.sampling,
            _("Compare"): self.compare,
            _("Intervals and bands"): self.report,
        }
        self.sections = {
            form: Section(t, form, form is not self.report) for t, form in titled.items()
        }
        body = QWidget()
        layout = QVBoxLayout(body)
        layout.setContentsMargins(6, 6, 10, 6)
        layout.setSpacing(10)
        for form, section in self.sections.items():
            layout.addWidget(section)
            form.refresh()
        layout.addStretch()
        self.setWidget(body)
        for slider in self.findChildren(ValueSlider):
            slider.sliderPressed.connect(draft.document.end_drag)
        for widget in self.findChildren(QWidget):
            widget.setAcceptDrops(False)  # A file dropped on a field is for the window to open.
        self._source = "simulated"
        draft.changed.connect(self._refresh)
        self._refresh()

    def sizeHint(self) -> QSize:
        return QSize(24 * self.fontInfo().pixelSize(), 600)

    def flush(self) -> None:
        """Apply what has been typed but is still waiting for a pause."""
        self.data.flush()
        for entry in self.findChildren(Entry):
            entry.flush()

    def _refresh(self) -> None:
        mistake = self._draft.mistake
        if self._source != self._draft.source:
            self._source = self._draft.source
            # With real data, the limit to exceed and the level are common controls.
            self.sections[self.report].unfold(self._source != "simulated")
        rows = {row for form in self.sections for row in form.mistakes}
        row = (mistake.field if mistake.field in rows else "compare") if mistake else None
        for form, section in self.sections.items():
            form.complain(row, str(mistake))
            if row in form.mistakes:
                section.unfold()
