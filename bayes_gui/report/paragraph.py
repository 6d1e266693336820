"""The methods paragraph for a paper."""

from collections.abc import Sequence

from bayes_gui.experiment.runner import Result
from bayes_gui.experiment.settings import UNKNOWN
from bayes_gui.inference.methods import METHODS
from bayes_gui.report.table import entries, quantity
from bayes_gui.text.language import _
from bayes_gui.text.numbers import percent, shortest
from bayes_gui.text.omissions import OMISSIONS
from bayes_gui.version import VERSION


def methods_text(results: Sequence[Result]) -> str:
    experiment = results[0].case.experiment
    subject = quantity(results[0])
    sentences = [
        _("Observations of {name} were modelled as independent and Normal with mean μ.").format(
            name=subject
        )
        if subject
        else _("Observations were modelled as independent and Normal with mean μ."),
        _("Their standard deviation σ was unknown, with a prior proportional to 1/σ.")
        if experiment.sigma == UNKNOWN
        else _("Their standard deviation was taken as known, σ = {sigma}.").format(
            sigma=shortest(experiment.sigma)
        ),
    ]
    if experiment.simulated:
        sentences.append(
            _("The data were simulated with a true mean of {mean}.").format(
                mean=shortest(experiment.true_mean)
            )
        )
    if experiment.left_out:
        reasons = (f"{_(OMISSIONS[why])} ({count:,})" for why, count in experiment.left_out)
        sentences.append(_("Left out were {reasons}.").format(reasons=_(", ").join(reasons)))
    first, *others = results
    sentences += _describe(first)
    if others:
        sentences.append(
            _("The other cases had these exact medians and intervals: {cases}.").format(
                cases="; ".join(
                    "{label}, {median} ({interval})".format(**_words(r)) for r in others
                )
            )
        )
    if clashing := [result.label for result in results if result.case.conflict]:
        sentences.append(
            _("The prior conflicted with the data ({cases}).").format(cases="; ".join(clashing))
        )
    sentences.append(
        _("Computations used bayes-gui {version} with seed {seed}.").format(
            version=VERSION, seed=experiment.seed
        )
    )
    return " ".join(sentences)


def _words(result: Result) -> dict[str, str]:
    experiment, prior = result.case.experiment, result.case.prior
    words = {entry.key: entry.text for entry in entries(result)}
    return words | {
        "n": f"{result.n:,}",
        "prior": prior.label() if prior.arguments else prior.label().lower(),
        "level": percent(experiment.level),
        "null": shortest(experiment.null),
        "above": words["above"] if words["above"][0] in "<>" else f"= {words['above']}",
        "how": _(METHODS[result.method].description),
    }


def _describe(result: Result) -> list[str]:
    exact, method = result.exact, METHODS[result.method]
    if exact.sd is None:
        sentences = [
            _(
                "With n = {n} and a {prior} prior on μ, the exact posterior has median {median} "
                "and an equal-tailed {level} credible interval of {interval}."
            ),
            _("It has no mean or variance.") if exact.mean is None else _("It has no variance."),
        ]
    else:
        sentences = [
            _(
                "With n = {n} and a {prior} prior on μ, the exact posterior has mean {mean} "
                "(SD {sd}) and an equal-tailed {level} credible interval of {interval}."
            )
        ]
    sentences.append(_("It gives P(μ > {null}) {above}."))
    if exact.log_bf10 is not None:
        sentences.append(_("The Bayes factor for this prior over μ = {null} is {bayes_factor}."))
    if method.sampler is None and result.estimate.mean is not None:
        sentences.append(_("Using {how} gave a mean of {estimate}."))
    elif result.estimate.mcse is not None:
        sentences.append(
            _("With {draws} draws, {how} gave a mean of {estimate} (Monte Carlo standard error).")
        )
        if not result.reliable:
            sentences.append(_("That estimate was not judged reliable ({verdict})."))
    else:
        sentences.append(_("With {draws} draws, {how} gave no usable estimate ({verdict})."))
    words = _words(result)
    return [sentence.format(**words) for sentence in sentences]
