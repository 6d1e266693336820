"""Simulated observations as a CSV file to set as homework. It does not hold the true value."""

import csv
import io
from itertools import zip_longest

from bayes_gui.experiment.cases import Plan, plan_cases
from bayes_gui.experiment.settings import Experiment
from bayes_gui.models.base.observed import MOST_SIMULATED_VALUES
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _


def observations_csv(experiment: Experiment) -> str:
    """A column for each data set, however many cases share it."""
    if not experiment.simulated:
        raise InputError(_("These data are not simulated, so there are no observations to write."))
    plans = {plan.noise: plan for plan in plan_cases(experiment)}.values()
    columns = [
        [f"set{number}_n{plan.size}", *_values(plan)] for number, plan in enumerate(plans, 1)
    ]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(zip_longest(*columns))
    return text.getvalue()


def _values(plan: Plan) -> list[float]:
    values = plan.model.observations(plan.model.data(plan.size, plan.noise), plan.noise)
    if values is None:
        message = _("At most {most:,} observations of a data set can be written.")
        raise InputError(message.format(most=MOST_SIMULATED_VALUES), "sizes")
    return [int(value) if value.is_integer() else value for value in values.tolist()]
