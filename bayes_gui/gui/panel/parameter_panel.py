"""The controls beside the plots."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from bayes_gui.declaration import look_of
from bayes_gui.gui.controls import ValueSlider
from bayes_gui.gui.entries import Entry
from bayes_gui.gui.form import Section
from bayes_gui.gui.panel.data_form import DataForm
from bayes_gui.gui.panel.draft_form import DraftForm
from bayes_gui.gui.panel.prior_form import OtherPriorForm, PriorForm
from bayes_gui.gui.panel.run_forms import CompareForm, ModelForm, ReportForm
from bayes_gui.gui.panel.sampling_form import SamplingForm
from bayes_gui.gui.state.draft import Draft
from bayes_gui.models.base.inputs import SIMULATED
from bayes_gui.models.base.two_groups import SECOND
from bayes_gui.models.choosing import all_fields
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
        self.model, self.report = ModelForm(draft, self.flush), ReportForm(draft)
        self.other_priors = {
            name: OtherPriorForm(draft, name)
            for name, field in all_fields().items()
            if look_of(field).kind == "prior"
        }
        titled: dict[str, DraftForm] = {
            _("Data"): self.data,
            _("Prior"): self.prior,
            **{form.words(name)[0]: form for name, form in self.other_priors.items()},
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
        self.model.setContentsMargins(6, 2, 0, 0)
        self.model.refresh()
        layout.addWidget(self.model)
        for form, section in self.sections.items():
            layout.addWidget(section)
            form.refresh()
        layout.addStretch()
        self.setWidget(body)
        for slider in self.findChildren(ValueSlider):
            slider.sliderPressed.connect(draft.document.end_drag)
        for widget in self.findChildren(QWidget):
            widget.setAcceptDrops(False)  # A file dropped on a field is for the window to open.
        self._source = SIMULATED
        draft.changed.connect(self._refresh)
        self._refresh()

    def sizeHint(self) -> QSize:
        return QSize(24 * self.fontInfo().pixelSize(), 600)

    def flush(self) -> None:
        """Apply what has been typed but is still waiting for a pause."""
        self.data.flush()
        for entry in self.findChildren(Entry):
            entry.flush()

    def focus_on_mistake(self) -> None:
        if self._draft.mistake:
            form, row = self._row_of(self._draft.mistake.field)
            form.focus(row)

    def _refresh(self) -> None:
        mistake = self._draft.mistake
        if self._source != self._draft.source:
            self._source = self._draft.source
            # With real data, the limit to exceed and the level are common controls.
            self.sections[self.report].unfold(self._source != SIMULATED)
        for form in (self.prior, *self.other_priors.values()):
            self.sections[form].setVisible(bool(form.texts))
        at_fault = self._row_of(mistake.field) if mistake else None
        for each in (self.model, *self.sections):
            each.complain(at_fault[1] if at_fault and each is at_fault[0] else None, str(mistake))
        if at_fault and at_fault[0] in self.sections:
            self.sections[at_fault[0]].unfold()

    def _row_of(self, field: str) -> tuple[DraftForm, str]:
        """Where a mistake is shown. A prior's own rows are named as in "priors.scale"."""
        owner, _dot, part = field.partition(".")
        shown = [form for form, section in self.sections.items() if not section.isHidden()]
        for form in (self.model, *shown):
            for row in (owner, SECOND.get(owner, "")):
                if row in form.mistakes:
                    return form, part or row
        return self.compare, "compare"
