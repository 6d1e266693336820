"""A run as a figure. A new view is a file here and a line in `VIEWS`."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from bayes_gui.declaration import chosen
from bayes_gui.experiment.cases import Case, natural_columns
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import Run
from bayes_gui.experiment.settings import Experiment
from bayes_gui.experiment.studies.study import Question, conduct
from bayes_gui.inference.arrays import Floats
from bayes_gui.models.choosing import as_flat
from bayes_gui.report.paragraph import main_results, plain_answer
from bayes_gui.report.quantities import several_quantities
from bayes_gui.storage.opening import opening_view
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _
from bayes_gui.views import (
    chain,
    convergence,
    coverage,
    data,
    error,
    evidence,
    joint,
    overlay,
    posterior,
    summary,
    updating,
    variance,
    weights,
)
from bayes_gui.views.chart import Caption, Chart, Figure, Moment
from bayes_gui.views.common import subject, with_handles
from bayes_gui.views.marks import Role
from bayes_gui.views.view import View

VIEWS = {
    "convergence": convergence.VIEW,
    "variance": variance.VIEW,
    "error": error.VIEW,
    "posterior": posterior.VIEW,
    "weights": weights.VIEW,
    "summary": summary.VIEW,
    "chain": chain.VIEW,
    "joint": joint.VIEW,
    "data": data.VIEW,
    "updating": updating.VIEW,
    "coverage": coverage.VIEW,
    "evidence": evidence.VIEW,
}
_EXACT_ANSWER = (
    *(Role.EXACT, Role.POSTERIOR, Role.INTERVAL, Role.MAP, Role.CREDIBLE, Role.POINT),
    *(Role.CONTOUR, Role.PREDICTIVE, Role.ACTUAL, Role.FAILED_TRIAL),
    *(Role.CONFIDENCE, Role.MISS, Role.PREVIOUS, Role.EARLIER, Role.EVIDENCE),
)


def offered(experiment: Experiment) -> dict[str, View]:
    return {name: view for name, view in VIEWS.items() if view.applies(experiment)}


def shown(experiment: Experiment, display: Display) -> str:
    """The view that was asked for, unless it has ceased to apply."""
    applies = display.view in VIEWS and VIEWS[display.view].applies(experiment)
    return display.view if applies else opening_view(experiment)


def view_of(experiment: Experiment, display: Display) -> View:
    return VIEWS[shown(experiment, display)]


def prepared(
    experiment: Experiment, display: Display, wishes: Mapping[str, Any]
) -> tuple[Experiment, Display]:
    """With changes of display that someone asked for by name, which must then apply."""
    display = display.but(**wishes)
    for layer in (wishes.get("hide") and display.hide) or ():
        chosen(layer, [role.layer for role in Role], "hide")
    if "x_range" in wishes and display.x_range == "overlay" and not overlay.possible(experiment):
        raise InputError(_(overlay.NEEDS), "x_range")
    if "view" not in wishes or (view := VIEWS[chosen(display.view, VIEWS, "view")]).applies(
        experiment
    ):
        return experiment, display
    # An unknown that was integrated out is sampled after all, if the view needs its draws.
    whole = experiment.but(**as_flat(experiment.problem.with_every_unknown()))
    if not view.applies(whole):
        raise InputError(_(view.needs), "view")
    return whole, display


def hidden_layers(experiment: Experiment, display: Display) -> tuple[str, ...]:
    if display.hide is not None:
        return display.hide
    return () if experiment.about_sampling else tuple(view_of(experiment, display).quiet_layers)


def question_of(experiment: Experiment, display: Display) -> Question | None:
    ask = view_of(experiment, display).question
    return ask(display) if ask else None


def studied(run: Run, display: Display) -> Run:
    """With the study that its view shows, if any. One that it lacks is conducted here and now."""
    question = question_of(run.experiment, display)
    if question == (run.study and run.study.question):
        return run
    study = deque(conduct(question, run.cases), maxlen=1)[0] if question else None
    return replace(run, study=study)


def plotted(run: Run, display: Display) -> Run:
    """With just the cases that its view tells apart, each in its old place."""
    experiment = run.experiment
    if view_of(experiment, display).of_a_quantity or not several_quantities(experiment):
        return run
    sizes = experiment.case_sizes if experiment.simulated else experiment.sizes
    single = experiment.but(parameters=run.cases[0].model.quantity.key, sizes=sizes)
    cases = (replace(case, experiment=single) for case in run.cases if not case.at["parameter"])
    return replace(run, experiment=single, cases=tuple(cases))


def places(run: Run, display: Display) -> list[int]:
    """Of the cases that have a plot. A `Page` numbers its plots in this order."""
    return [case.place for case in plotted(run, display).cases]


def figure(run: Run, display: Display) -> Figure:
    view = view_of(run.experiment, display)
    run = plotted(studied(run, display), display)
    experiment = run.experiment
    quiet = view.gives_the_answer and not experiment.about_sampling and display.hide != ()
    charts = [
        replace(with_handles(chart, case), place=case.place)
        for chart, case in zip(view.charts(run, display), run.cases, strict=False)
    ]
    if quiet:  # The sampler is not what such a figure is about.
        charts = [replace(chart, caption=chart.caption or "", note="") for chart in charts]
    columns = natural_columns(experiment) if len(charts) > 1 else None
    if display.conceal:
        charts = [_concealed(chart, case) for chart, case in zip(charts, run.cases, strict=False)]
    answer = _answer(run) if quiet and not display.conceal else ""
    heading = view.heading(run, display) if view.heading else _heading(run)
    whole = Figure(display.heading or answer or heading, tuple(charts), columns)
    return whole.without(hidden_layers(experiment, display))


def _concealed(chart: Chart, case: Case) -> Chart:
    """The method keeps its name, but not its verdict."""
    named = chart.caption is None and len(case.experiment.methods) == 1
    bare = chart.without([role.layer for role in _EXACT_ANSWER])
    return replace(bare, caption=_(case.method.label) if named else "")


def _answer(run: Run) -> str:
    """If there is just one. Each of the user's own priors has its own."""
    mains, experiment = main_results(run.results()), run.experiment
    own = set(experiment.priors) - dict(experiment.suggested).keys()
    return plain_answer(mains[0]) if len(mains) == len(own) == 1 else ""


def _heading(run: Run) -> str:
    experiment, case = run.experiment, max(run.cases, key=lambda case: case.size)
    noun, draws, marginal = subject(run), run.length, several_quantities(experiment)
    if case.model.numerical:
        heading = (
            _("The marginal densities of {quantity}")
            if marginal
            else _("The density of {quantity}")
        )
        return heading.format(quantity=noun)
    if not experiment.simulated:
        several = (
            len({each.data for each in run.cases if each.size == case.size or each.variant}) > 1
        )
        described = "" if several else f" ({case.model.described(case.data)})"
        heading = (
            _("Marginal posteriors of {quantity}") if marginal else _("Posterior of {quantity}")
        )
        return heading.format(quantity=noun) + described
    if draws == 1:
        samples = _("1 sample")
    else:
        samples = _("{draws} samples").format(draws=f"{draws:,}" if draws >= 10_000 else draws)
    return _("Monte Carlo {model} Simulation ({samples})").format(
        model=_(case.model.title), samples=samples
    )


def moment(run: Run, index: int, counter: bool = False) -> Moment:
    # A title that sets methods apart has named the method already.
    named = len({case.choice.name for case in run.cases}) > 1
    captions = []
    for result in run.results(index):
        method, verdict = result.case.method, result.verdict
        names = (
            ()
            if named and result.case.choice.name == result.method
            else (method.label, method.brief)
        )
        aside = _("diagnostics silent") if verdict.unnoticed else ""
        said = tuple(map(_, filter(None, names)))
        captions.append(Caption(said, verdict.headline, verdict.tone, aside))
    timeline = run.timeline
    count = int(timeline.counts[index])
    counters = (timeline.label(count), timeline.label(timeline.total)) if counter else ()
    return Moment(index, count, tuple(captions), *counters)


def timing(run: Run, display: Display) -> Floats:
    """When each checkpoint of this run is shown. It ends early if the run was stopped."""
    times = view_of(run.experiment, display).pace(run, display)
    last = run.timeline.last
    if not run.timeline.final:
        return times
    return np.asarray(times[: last + 1] / times[last]) if times[last] else np.ones(last + 1)
