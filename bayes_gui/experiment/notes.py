"""What the user should know of an exact answer: of the data, the prior and the null."""

from math import log

from bayes_gui.experiment.solution import Solution
from bayes_gui.inference.arrays import Interval
from bayes_gui.text.language import _
from bayes_gui.text.numbers import brief

_TELLING = log(3)  # A smaller Bayes factor for H₁ does not contradict an interval around the null.


def notes(solution: Solution) -> list[str]:
    said = [
        _other_way(solution),
        *(doubt.sentence for doubt in solution.doubts),
        _conflict(solution),
        _against_the_bayes_factor(solution),
        against_the_classical(solution),
    ]
    if solution.from_data and solution.model.asks_about_null:
        said.append(_("A prior that was derived from the data has no Bayes factor."))
    if solution.marginal.has_several_modes:
        said.append(_("The posterior has more than one mode, so its mean describes it poorly."))
    return list(filter(None, said))


def _other_way(solution: Solution) -> str:
    if not solution.contrary:
        return ""
    sentence = _(
        "The data point the other way: the prior allows only {side}, so the posterior lies on "
        "that side whatever they say."
    )
    return sentence.format(side=solution.allowed)


def _conflict(solution: Solution) -> str:
    if not solution.conflict:
        return ""
    if (symbol := solution.model.prior_symbol) == solution.model.quantity.symbol:
        return _("The prior and the data conflict: the prior made such data unlikely.")
    sentence = _("The prior on {symbol} and the data conflict: it made such data unlikely.")
    return sentence.format(symbol=symbol)


def _against_the_bayes_factor(solution: Solution) -> str:
    exact, null = solution.exact, solution.model.tested
    if not solution.model.asks_about_null or solution.side or None in (null, exact.log_bf10):
        return ""
    assert null is not None and exact.log_bf10 is not None
    if not _holds(exact.interval, null) and exact.log_bf10 < 0:
        sentence = _(
            "The interval excludes {null}, yet the Bayes factor favours it: the interval assumes "
            "H₁, while the Bayes factor charges H₁ for all the values that its prior allows and "
            "the data rule out."
        )
    elif _holds(exact.interval, null) and exact.log_bf10 > _TELLING:
        sentence = _(
            "The interval includes {null}, yet the Bayes factor favours H₁: the prior put its "
            "weight on values that fit the data better than {null} does."
        )
    else:
        return ""
    return sentence.format(null=brief(null))


def against_the_classical(solution: Solution) -> str:
    """Empty, unless just one of the two intervals holds the null."""
    model, classical, null = solution.model, solution.classical, solution.model.tested
    if model.simulated or not model.minds_the_null or classical is None or null is None:
        return ""
    credible = _holds(solution.exact.interval, null)
    reasons = model.unlike_the_classical(solution.prior)
    if credible == _holds(classical.interval, null) or not reasons:
        return ""
    if credible:
        said = _("The credible interval includes {null} and the classical one does not: {why}.")
    else:
        said = _("The classical interval includes {null} and the credible one does not: {why}.")
    return said.format(null=brief(null), why=_(", and ").join(reasons))


def _holds(interval: Interval, value: float) -> bool:
    return interval[0] <= value <= interval[1]
