"""The panel's rows for the data. Which of them show is declared by the model and its source."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox

from bayes_gui.experiment.compare import compare_only
from bayes_gui.experiment.settings import ABOUT_THE_VALUES, Experiment, every_setting
from bayes_gui.gui.controls import Choice, Note, ValueSlider, button, describe, tick_box
from bayes_gui.gui.entries import NumberEntry, PausingBox
from bayes_gui.gui.panel.draft_form import DraftForm
from bayes_gui.gui.panel.values_box import ValuesBox, as_read
from bayes_gui.gui.state.draft import Draft
from bayes_gui.models import DIFFERENCES, MODELS
from bayes_gui.models.choosing import fields_of
from bayes_gui.models.data import Values
from bayes_gui.models.mean import UNKNOWN
from bayes_gui.models.model import SIMULATED, VALUES
from bayes_gui.models.two_groups import SECOND
from bayes_gui.text.language import _
from bayes_gui.text.numbers import significant

_EXPOSURES = ("exposures", "exposures2")
_OWN_ROWS = {VALUES, "exposures", "sizes", "true_mean", "sigma", "name", "unit"}
_LINES = {"log_density": 8}


class DataForm(DraftForm):
    def __init__(self, draft: Draft, open_file: Callable[[], object]) -> None:
        super().__init__(draft)
        self.source = Choice({})
        self.source.chosen.connect(self._choose_source)
        self.add("source", _("Source"), _("Where the observations come from."), self.source)
        self._add_values(open_file)

        self.mean_slider, self.sigma_slider = ValueSlider(), ValueSlider()
        self.mean_slider.dragged.connect(lambda value: draft.edit(True, true_mean=value))
        self.sigma_slider.dragged.connect(lambda value: self._set_sigma(value, dragging=True))
        self.add_setting("sizes", text=True, wide=True)
        self.add_setting("true_mean", self.mean_slider)
        self.add(
            "names",
            _("Groups"),
            _("What the two groups are called."),
            *(self.make_entry(f"group{i}", text=True) for i in (1, 2)),
        )
        self._declared = self._add_declared()
        self.second_group = self._box(
            "second",
            _("Subtract a second group"),
            _("The difference between two independent groups."),
            self._set_second_group,
        )
        self.equal_sigma = self._box(
            "equal_sigma", *self.words("equal_sigma"), lambda on: draft.edit(equal_sigma=on)
        )

        self.sigma = NumberEntry()
        self.sigma.entered.connect(lambda: self._set_sigma(self.sigma.value()))
        self.add("sigma", *self.words("sigma"), self.sigma, self.sigma_slider)
        self.unknown = self._box(
            "unknown",
            _("σ is unknown"),
            _("Estimate σ too, under the prior 1/σ."),
            self._set_unknown,
        )
        self.sampled = self._box(
            "sampled",
            _("Sample σ too"),
            _("Make σ a second unknown, with a prior of its own."),
            self._set_sampled,
        )
        self.follow = Choice({})
        self.follow.chosen.connect(self._set_follow)
        self.add("follow", *self.words("follow"), self.follow)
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
        for field in (*self._boxes.values(), *self.entries.values()):
            field.flush()

    def reseed(self) -> None:
        self.draft.edit(seed=self.draft.document.experiment.seed + 1, noise=())

    def refresh(self, typing: bool = False) -> None:
        super().refresh(typing)
        draft, experiment = self.draft, self.draft.document.experiment
        settings, source = draft.settings, draft.source
        self.source.offer({name: each.label for name, each in draft.kind.sources.items()}, source)
        for name in (*self._declared, "true_mean", "unit"):
            self.relabel(name, *self.words(name))
        self.reveal_only(self._rows_that_apply())
        for name in self.entries.keys() & SECOND.keys():
            self.share_row(SECOND[name], draft.position.two_groups)
        for name, usual in (("group1", "A"), ("group2", "B")):
            self.entries[name].setPlaceholderText(usual)
        if settings.get("sizes") is None:
            self.entries["sizes"].show_value(experiment.case_sizes, typing)
        for name, box in self._boxes.items():
            words = settings.get("failure") or "", settings.get("success") or ""
            box.show_values(settings.get(name), typing, words)
            if settings.get("groups"):
                box.setReadOnly(True)  # An edit would part the values from their groups.
            self._read[name].say(self._describe(name) if box.isVisibleTo(self) else "")
        self.second_group.setChecked(draft.position.two_groups)
        self.equal_sigma.setChecked(bool(settings.get("equal_sigma")))
        quantities = experiment.problem.quantities
        self.follow.offer(
            {k: q.symbol for k, q in quantities.items()}, experiment.problem.quantity.key
        )
        self._show_sigma(typing)
        if isinstance(truth := settings.get("true_mean"), float) and experiment.simulated:
            quantity = (
                experiment.problem.quantity if "true_mean" in experiment.problem.draggable else None
            )
            limits = (quantity.low, quantity.high) if quantity else None
            self.mean_slider.show_value(truth, experiment.problem.units()[1], limits)

    def _add_values(self, open_file: Callable[[], object]) -> None:
        self.values, self.second_values = ValuesBox(lines=4), ValuesBox(lines=3)
        self.values.setPlaceholderText(_("Type or paste values, such as 4.9 5.2 5.1 or H T H"))
        self.second_values.setPlaceholderText(_("The second group's values"))
        self.exposures, second_exposures = ValuesBox(lines=2), ValuesBox(lines=2)
        for box in (self.exposures, second_exposures):
            box.setPlaceholderText(_("Each count's exposure, if it is not 1"))
        self._boxes = {
            VALUES: self.values,
            "exposures": self.exposures,
            "values2": self.second_values,
            "exposures2": second_exposures,
        }
        self._read = {name: Note() for name in self._boxes}
        for name, box in self._boxes.items():
            describe(box, *self.words(name))
            box.entered.connect(partial(self._enter_values, name))
            self.add(name, "", "", box)
            self.add(f"read-{name}", "", _("The values as they were read."), self._read[name])
        opener = button(_("Open a data file…"), _("Read a CSV, text or workbook file."), open_file)
        self.add("open", "", "", opener)

    def _add_declared(self) -> list[str]:
        """An entry for each setting of any source that has no row of its own."""
        sources = [source for kind in reversed(MODELS.values()) for source in kind.sources.values()]
        names = [*dict.fromkeys(key for source in sources for key in source.needs + source.also)]
        names = sorted(
            (name for name in names if name not in _OWN_ROWS), key=lambda name: name != "count"
        )
        for name in names:
            text = any(word in str(every_setting()[name].annotation) for word in ("str", "tuple"))
            second = [self.make_entry(key, text) for key, first in SECOND.items() if first == name]
            if name in _LINES:
                self.add(
                    name, *self.words(name), self.keep(name, PausingBox(_LINES[name])), wide=True
                )
            else:
                self.add_setting(name, *second, text=text)
        return names

    def _box(self, row: str, text: str, tip: str, action: Callable[[bool], object]) -> QCheckBox:
        box = tick_box(text, tip, action)
        self.add(row, " " if row in ("unknown", "sampled") else "", "", box)
        return box

    def _rows_that_apply(self) -> set[str]:
        draft, settings = self.draft, self.draft.settings
        source, two = draft.kind.sources[draft.source], draft.position.two_groups
        rows = {*source.needs, *source.also, *["source"] * (len(draft.kind.sources) > 1)}
        simulated, unknown = draft.source == SIMULATED, self._sigma() == UNKNOWN
        rules = {
            "new": simulated,
            "sizes": "sizes" in rows or bool(settings.get("sizes")),
            "open": VALUES in rows,
            f"read-{VALUES}": VALUES in rows,
            "values2": VALUES in rows and two,
            "read-values2": VALUES in rows and two,
            "read-exposures": "exposures" in rows,
            "exposures2": "exposures" in rows and two,
            "read-exposures2": "exposures" in rows and two,
            "success": "success" in rows
            and (bool(settings.get("success")) or isinstance(settings.get(VALUES), str)),
            "without": bool(settings.get("without") or settings.get("without2")),
            "names": two,
            "second": not simulated and draft.kind in DIFFERENCES and not settings.get("groups"),
            "equal_sigma": two and unknown and "equal_sigma" in fields_of(settings["model"]),
            "unknown": "sigma" in rows,
            "sampled": "sigma" in rows and unknown and not two,
            "tails": "tails" in rows and not two,
            "follow": len(draft.document.experiment.problem.parameters) > 1,
            "sensitivity": not simulated and bool(draft.kind.families),
        }
        return {row for row in rows | rules.keys() if rules.get(row, True)}

    def _describe(self, name: str) -> str:
        problem, values = self.draft.document.experiment.problem, self.draft.settings.get(name)
        if name in _EXPOSURES:
            if not isinstance(values, Values):
                return ""
            total = significant(values.array.sum(), 6)
            return _("Exposures: {n:,}, in all {total}").format(n=len(values), total=total)
        if groups := self.draft.settings.get("groups"):
            return _(", ").join(f"{group} ({size:,})" for group, size in groups)
        paired = _("Paired differences: ") if self.draft.settings.get("paired") else ""
        if isinstance(values, Values) and values.are_binary and "success" in problem.settings():
            return _("{count:,} of {n:,}").format(count=int(values.array.sum()), n=len(values))
        return paired + as_read(values)

    def _sigma(self) -> object:
        return self.draft.settings.get("sigma", 1.0 if self.draft.source == SIMULATED else UNKNOWN)

    def _show_sigma(self, typing: bool) -> None:
        sigma = self._sigma()
        if unknown := sigma == UNKNOWN:
            sigma = (
                self.draft.settings.get("true_sigma") if self.draft.source == SIMULATED else None
            )
        self.unknown.setChecked(unknown)
        self.sampled.setChecked(bool(self.draft.settings.get("sigma_prior")))
        self.sigma.setPlaceholderText(_("unknown") if unknown else "")
        self.sigma.show_value(sigma, typing)
        draggable = isinstance(sigma, float) and 0 < sigma < 1e60
        self.sigma_slider.setVisible(draggable and not self.sigma.isHidden())
        self.sigma_slider.show_value(sigma if isinstance(sigma, float) and draggable else 1.0)

    def _enter_values(self, name: str) -> None:
        settings, applied = self.draft.settings, self.draft.document.experiment.settings()
        if self.draft.source != VALUES:
            return
        typed = self._boxes[name].value()
        if name in _EXPOSURES:
            self.draft.edit(False, **{name: typed if str(typed).strip() else None})
            return
        changes: dict[str, object] = {name: typed}
        # What a file said of its values holds for as long as they are the file's.
        for key in (settings.keys() & ABOUT_THE_VALUES) - {"paired", *_EXPOSURES}:
            changes[key] = applied.get(key) if typed == applied.get(name) else None
        success = settings.get("success") or ""
        if success and name == VALUES and success.casefold() not in str(typed).casefold().split():
            changes["success"] = None
        self.draft.edit(False, **changes)

    def _choose_source(self, source: str, two_groups: bool | None = None) -> None:
        self.flush()
        self.draft.choose_source(source, two_groups)
        needs = self.draft.position.needs
        if blank := [key for key in needs if self.draft.settings.get(key) == ""]:
            self._focus(blank[0])

    def _set_second_group(self, wanted: bool) -> None:
        self._choose_source(self.draft.source, wanted)

    def _focus(self, name: str) -> None:
        (self._boxes.get(name) or self.entries[name]).setFocus()

    def _set_sigma(self, value: object, dragging: bool = False) -> None:
        simulated = self.draft.source == SIMULATED
        if simulated and self.unknown.isChecked():
            self.draft.edit(dragging, true_sigma="" if value is None else value)
        elif value is None:
            self.draft.edit(sigma="" if simulated else UNKNOWN)
        else:
            self.draft.edit(dragging, sigma=value, **self._without_sampling_sigma())

    def _set_unknown(self, unknown: bool) -> None:
        settings, known = self.draft.settings, self._without_sampling_sigma()
        if self.draft.source != SIMULATED:
            self.draft.flip(
                UNKNOWN, not unknown, unknown, sigma=UNKNOWN if unknown else "", **known
            )
            self.sigma.setFocus()
            return
        # The one field shows the known σ or the true one.
        self.draft.settings |= (
            {"sigma": UNKNOWN, "true_sigma": self._sigma()}
            if unknown
            else {"sigma": settings.get("true_sigma", 1.0), "true_sigma": 1.0}
        )
        self.draft.flip(UNKNOWN, not unknown, unknown, **known)

    def _set_sampled(self, sampled: bool) -> None:
        changes = {"sigma_prior": "reciprocal"} if sampled else self._without_sampling_sigma()
        self.draft.flip("sampled", not sampled, sampled, **changes)

    def _set_follow(self, name: str) -> None:
        if name != (before := self.draft.settings.get("follow")):
            self.draft.flip("follow", before, name, follow=name, null=None, rope=None)

    def _without_sampling_sigma(self) -> dict[str, None]:
        followed = self.draft.settings.get("follow") == "sigma"
        return dict.fromkeys(["sigma_prior", "follow", *["null"] * followed])

    def _vary(self) -> None:
        self.draft.derive(lambda: compare_only(Experiment(**self.draft.settings), "prior"))
        if not self.draft.mistake:
            self.draft.document.show(view="summary")
