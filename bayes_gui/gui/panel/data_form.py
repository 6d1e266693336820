"""The panel's rows for the data: simulated, the user's values, or a summary."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox

from bayes_gui.experiment.compare import compare_only, natural_units
from bayes_gui.experiment.settings import UNKNOWN, Experiment
from bayes_gui.gui.controls import (
    TYPING_PAUSE_MS,
    Choice,
    Note,
    NumberEntry,
    TextBox,
    ValueSlider,
    button,
    decimal_mark,
    describe,
    single_shot,
)
from bayes_gui.gui.state.draft import Draft, DraftForm
from bayes_gui.models.data import Values
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import parse_values, shortest, significant, to_precision

_SOURCES = {"simulated": N_("Simulated"), "values": N_("My values"), "summary": N_("My summary")}
_ROWS = {
    "simulated": {"sizes", "true_mean", "new"},
    "values": {"values", "read", "open", "sizes", "name", "unit", "sensitivity"},
    "summary": {"n", "mean", "sd", "name", "unit", "sensitivity"},
}
_MOST_EDITABLE = 2000


class DataForm(DraftForm):
    def __init__(self, draft: Draft, open_file: Callable[[], object]) -> None:
        super().__init__(draft)
        self.source = Choice(_SOURCES)
        self.source.chosen.connect(self._choose_source)
        self.add("source", _("Source"), _("Where the observations come from."), self.source)

        self.values = TextBox(tabChangesFocus=True)
        self.values.setPlaceholderText(_("Type or paste values, such as 4.9 5.2 5.1"))
        self.values.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 12)
        self._pause = single_shot(self, TYPING_PAUSE_MS, self._enter_values)
        self.values.textChanged.connect(self._pause.start)
        describe(self.values, Experiment.label("values"), Experiment.help("values"))
        self.add("values", "", "", self.values)
        self._read = Note()
        self.add("read", "", _("The values as they were read."), self._read)
        opener = button(_("Open a data file…"), _("Read a CSV, text or workbook file."), open_file)
        self.add("open", "", "", opener)

        self.mean_slider, self.sigma_slider = ValueSlider(), ValueSlider()
        self.mean_slider.dragged.connect(lambda value: draft.edit(True, true_mean=value))
        self.sigma_slider.dragged.connect(lambda value: self._set_sigma(value, dragging=True))
        self.add_setting("sizes", text=True)
        self.add_setting("true_mean", self.mean_slider)
        for name in ("n", "mean", "sd"):
            self.add_setting(name)
        self.sigma = NumberEntry()
        self.sigma.entered.connect(lambda: self._set_sigma(self.sigma.value()))
        self.add("sigma", "σ", Experiment.help("sigma"), self.sigma, self.sigma_slider)
        self.unknown = QCheckBox(_("σ is unknown"))
        self.unknown.clicked.connect(self._set_unknown)
        describe(self.unknown, self.unknown.text(), _("Estimate σ too, under the prior 1/σ."))
        self.add("true_sigma", " ", "", self.unknown)
        self.add_setting("name", text=True)
        self.add_setting("unit", text=True)
        self.new_data = button(
            _("New data"), _("Simulate fresh data, with the next seed."), self.reseed
        )
        self.add("new", " ", "", self.new_data)
        self.sensitivity = button(
            _("Compare eight priors"),
            _("See how much the answer depends on the prior."),
            self._vary,
        )
        self.add("sensitivity", "", "", self.sensitivity)

    def flush(self) -> None:
        if self._pause.isActive():
            self._enter_values()

    def reseed(self) -> None:
        self.draft.edit(seed=self.draft.document.experiment.seed + 1, noise=())

    def refresh(self, typing: bool = False) -> None:
        super().refresh(typing)
        settings, source = self.draft.settings, self.draft.source
        experiment = self.draft.document.experiment
        self.source.show_value(source)
        for row in set().union(*_ROWS.values()):
            self.reveal(row, row in _ROWS[source])
        self.reveal("sizes", source == "simulated" or bool(settings["sizes"]))
        if settings["sizes"] is None:
            self.entries["sizes"].show_value(experiment.case_sizes, typing)
        unknown = settings["sigma"] == UNKNOWN
        sigma = settings["sigma"]
        if unknown:
            sigma = settings["true_sigma"] if source == "simulated" else None
        self.unknown.setChecked(unknown)
        self.sigma.setPlaceholderText(_("unknown") if unknown else "")
        self.sigma.show_value(sigma, typing)
        self.sigma_slider.setVisible(draggable := isinstance(sigma, float) and 0 < sigma < 1e60)
        self.sigma_slider.show_value(sigma if draggable else 1.0)
        self.mean_slider.show_value(experiment.true_mean, natural_units(experiment)[1])
        self._show_values(settings["values"], typing)

    def _show_values(self, values: object, typing: bool) -> None:
        self._read.say("")
        if not isinstance(values, Values):
            text = values if isinstance(values, str) else None
            self.values.setReadOnly(False)
        else:
            n, mean, sd = values.summary(len(values))
            self._read.say(
                _("n = {n:,}, mean {mean}, SD {sd}").format(
                    n=n, mean=to_precision(mean, sd and sd / 100), sd=significant(sd, 4)
                )
            )
            text = "  ".join(map(shortest, values.array[:_MOST_EDITABLE]))
            text = text.replace(".", decimal_mark()) + (" …" if n > _MOST_EDITABLE else "")
            self.values.setReadOnly(n > _MOST_EDITABLE)
        if text is not None and not typing:
            self._pause.stop()
            with QSignalBlocker(self.values):
                self.values.setPlainText(text)

    def _typed_values(self) -> Values | str:
        text = self.values.toPlainText()
        try:
            return Values(parse_values(text, decimal_mark()))
        except InputError:
            return text  # For the setting to complain of.

    def _enter_values(self) -> None:
        self._pause.stop()
        if self.draft.source == "values":
            typed, applied = self._typed_values(), self.draft.document.experiment
            # What the file's reader left out holds for as long as the values are the file's.
            left_out = applied.left_out if typed == applied.values else 0
            self.draft.edit(values=typed, left_out=left_out)

    def _choose_source(self, source: str) -> None:
        self.flush()
        for entry in self.entries.values():
            entry.flush()
        experiment = self.draft.document.experiment
        if source == self.draft.source:
            return
        if source == "values":
            if not self.draft.resume(source):
                self.draft.start_over(values="")
            self.values.setFocus()
        elif source == "summary":
            if experiment.values:
                self.draft.start_over(**experiment.summary(len(experiment.values))._asdict())
            elif not self.draft.resume(source):
                self.draft.start_over(n="", mean="")
            self.entries["n"].setFocus()
        else:
            self.draft.start_over()

    def _set_sigma(self, value: object, dragging: bool = False) -> None:
        simulated = self.draft.source == "simulated"
        if value is None:
            value = "" if simulated else UNKNOWN
        name = "true_sigma" if simulated and self.unknown.isChecked() else "sigma"
        self.draft.edit(dragging, **{name: value})

    def _set_unknown(self, unknown: bool) -> None:
        settings = self.draft.settings
        if self.draft.source != "simulated":
            self.draft.edit(sigma=UNKNOWN if unknown else "")
            self.sigma.setFocus()
        elif unknown:
            self.draft.edit(sigma=UNKNOWN, true_sigma=settings["sigma"])
        else:
            self.draft.edit(sigma=settings["true_sigma"], true_sigma=1.0)

    def _vary(self) -> None:
        self.draft.derive(lambda: compare_only(Experiment(**self.draft.settings), "prior"))
        if not self.draft.mistake:
            self.draft.document.show(view="summary")
