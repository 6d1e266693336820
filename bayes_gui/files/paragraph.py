"""The methods paragraph for a paper."""

from collections.abc import Sequence

from bayes_gui.experiment.settings import UNKNOWN
from bayes_gui.experiment.stream import Result
from bayes_gui.files.results import entries, quantity
from bayes_gui.inference.methods import METHODS
from bayes_gui.text.language import _
from bayes_gui.text.numbers import percent, shortest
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
    for result in results:
        sentences += _describe(result)
    sentences.append(
        _("Computations used bayes-gui {version} with seed {seed}.").format(
            version=VERSION, seed=experiment.seed
        )
    )
    return " ".join(sentences)


def _describe(result: Result) -> list[str]:
    experiment, exact, method = result.case.experiment, result.exact, METHODS[result.method]
    words = {entry.key: entry.text for entry in entries(result)} | {
        "n": f"{result.n:,}",
        "prior": result.case.prior.label(),
        "level": percent(experiment.level),
        "null": shortest(experiment.null),
        "how": _(method.description),
    }
    if exact.sd is None:
        centre = _(
            "With n = {n} and a {prior} prior on μ, the exact posterior has median {median} and an "
            "equal-tailed {level} credible interval of {interval}; it has no finite variance."
        )
    else:
        centre = _(
            "With n = {n} and a {prior} prior on μ, the exact posterior has mean {mean} (SD {sd}) "
            "and an equal-tailed {level} credible interval of {interval}."
        )
    sentences = [centre, _("The probability that μ exceeds {null} is {above}.")]
    if exact.log_bf10 is not None:
        sentences.append(_("The Bayes factor against μ = {null} is {bayes_factor}."))
    if result.case.conflict:
        sentences.append(_("The prior and the data conflict: the prior made such data unlikely."))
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
    return [sentence.format(**words) for sentence in sentences]
