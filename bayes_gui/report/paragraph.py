"""The methods paragraph for a paper, and the answer in one sentence."""

from collections.abc import Sequence

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.notes import against_the_classical
from bayes_gui.experiment.result import Result
from bayes_gui.inference.method import Kind
from bayes_gui.report.entries import FOR_PRINT, IN_WORDS, entries
from bayes_gui.report.table import hypotheses
from bayes_gui.text.language import _
from bayes_gui.text.numbers import NOTHING, brief, percent, unbroken
from bayes_gui.text.omissions import OMISSIONS
from bayes_gui.version import VERSION


def main_results(results: Sequence[Result]) -> list[Result]:
    """For each group or variant, the case with the user's own prior and all their data."""
    own = results[0].case.experiment.own_prior
    best: dict[str, Result] = {}
    for result in sorted(results, key=lambda r: (r.case.prior != own, -r.case.size, r.case.copies)):
        best.setdefault(result.case.variant, result)
    return sorted(best.values(), key=lambda result: result.case.at["variant"])


def plain_answer(result: Result) -> str:
    """Empty if one number would mislead."""
    if result.exact.marginal.has_several_modes:
        return ""
    words, solution = _words(result, IN_WORDS), result.case.solution
    quantity = solution.model.quantity
    centre = f"{words['median' if result.exact.mean is None else 'mean']} {quantity.unit}".rstrip()
    if solution.tests_one_side:
        sentence = _("{name}: {factor} for {allowed} against {point}")
    elif words["ranking"]:
        sentence = _("Independent groups: {ranking}; {size} {spread}")
    else:
        sentence = _("{name} is about {centre}, with {level} probability of lying from {interval}")
    answer = sentence.format(
        **words,
        name=quantity.name,
        centre=centre,
        factor=unbroken(words["bayes_factor_is"]),
        size=unbroken(f"{quantity.symbol} ≈ {centre}"),
        spread=unbroken(f"({words['level']}: {words['interval']})"),
    )
    if solution.contrary:
        return _("{0}; the data point the other way").format(answer)
    return (
        _("{0}; the prior conflicts with the data").format(answer) if solution.conflict else answer
    )


def methods_text(results: Sequence[Result]) -> str:
    mains = main_results(results)
    experiment = results[0].case.experiment
    model = experiment.problem
    models = [result.case.model.sentences(result.case.data) for result in mains]
    shared = _shared(models)
    sentences = [*shared]
    if model.data_file:
        sentences.append(_("The data were read from “{name}”.").format(name=model.data_file))
    if model.left_out:
        reasons = (f"{_(OMISSIONS[why])} ({count:,})" for why, count in model.left_out)
        sentences.append(_("Left out were {reasons}.").format(reasons=_(", ").join(reasons)))
    for result, own in zip(mains, models, strict=True):
        said = " ".join([*(s for s in own if s not in shared), *_describe(result), *result.notes])
        sentences.append(f"{result.case.variant}: {said}" if len(mains) > 1 else said)
    sentences += hypotheses(mains, Display())
    samplers = {r.case.choice: r for r in results[::-1] if _question(r) == _question(mains[0])}
    sentences += [
        sentence for result in [*samplers.values()][::-1] for sentence in _sampling(result)
    ]
    others = {_question(r): r for r in results if _question(r) not in map(_question, mains)}
    sentences += _sensitivity(list(others.values()))
    version = _("Computations used bayes-gui {version} with seed {seed}.")
    return " ".join([*sentences, version.format(version=VERSION, seed=experiment.seed)])


def _shared(models: list[list[str]]) -> list[str]:
    """The sentences that hold for every variant. If their models differ, each is told whole."""
    everywhere = [sentence for sentence in models[0] if all(sentence in own for own in models)]
    return everywhere if everywhere[:1] == models[0][:1] else []


def _question(result: Result) -> object:
    """What a case's exact answer depends on. Another method is no test of its sensitivity."""
    case = result.case
    return case.variant, case.prior, case.size, case.noise


def _words(result: Result, share: float = FOR_PRINT) -> dict[str, str]:
    case = result.case
    model, prior, table = case.model, case.prior, entries(result, share=share)
    words, ahead = {entry.key: entry.text for entry in table}, case.solution.chance_above(0)
    return words | {
        "data": model.described(case.data),
        "prior": model.prior_label(prior) if prior.arguments else prior.label().lower(),
        "prior_symbol": model.prior_symbol,
        "allowed": unbroken(case.solution.allowed),
        "point": unbroken(model.hypotheses()[1]),
        "level": percent(case.experiment.level),
        "symbol": model.quantity.symbol,
        "companion_symbol": (case.solution.companion or [""])[0] if not model.simulated else "",
        "classical_name": (case.solution.classical or [""])[0],
        "ranking": "" if ahead is None or model.follow else model.ranking(ahead),
        "limit": brief(model.limit),
        **{
            f"{e.key}_is": f"{e.heading} {'' if e.text[0] in '<>' else '= '}{e.text}" for e in table
        },
    }


def _describe(result: Result) -> list[str]:
    exact, solution, words = result.exact, result.case.solution, _words(result)
    model = solution.model
    if not model.families:
        opening = _("Integrated numerically, {symbol} has")
    else:
        opening = _(
            "With {data} and a {prior} prior on {prior_symbol}, the exact posterior of {symbol} has"
        )
    if exact.sd is None:
        figures = _(
            "{opening} median {median} and an equal-tailed {level} credible interval of {interval}."
        )
        lacks = _("Its variance is infinite.")
        if exact.mean is None:
            lacks = _("Its tails are too heavy for a mean or a variance to exist.")
    else:
        figures = _(
            "{opening} mean {mean} (SD {sd}) and an equal-tailed {level} "
            "credible interval of {interval}."
        )
        lacks = ""
    weighed, first = model.asks_about_null and exact.log_bf10 is not None, solution.tests_one_side
    lead = _("The Bayes factor for {allowed} against {point} is {bayes_factor_is}.")
    wanted = {
        _("Its highest-density region is {hdi}."): ";" in words.get("hdi", ""),
        _("It gives {above_is}."): model.minds_the_null and words["above"] != NOTHING,
        _("Also, {ranking}.") if model.tested else _("That is, {ranking}."): bool(words["ranking"]),
        _("It gives {rope_is}."): words["rope"] != NOTHING,
        _("The Bayes factor is {bayes_factor_is}."): weighed and not first,
        _("The next observation exceeds {limit} with probability {next_above}."): (
            model.null is not None
            and words.get("next_above", NOTHING) != NOTHING
            and model.on_scale(result.case.data) is not None
        ),
        _("The interval for {companion_symbol} is {companion}."): words.get("companion", NOTHING)
        != NOTHING,
        _("For comparison, the classical counterpart ({classical_name}) is {classical}."): bool(
            solution.classical and (model.lanes(solution.prior) or against_the_classical(solution))
        ),
    }
    sentences = [*[lead] * first, figures, *filter(None, [lacks])]
    sentences += [text for text, on in wanted.items() if on]
    return [sentence.format(**words, opening=opening.format(**words)) for sentence in sentences]


def _sampling(result: Result) -> list[str]:
    """For someone's data the sampler is only a check, so the paragraph keeps to one mean."""
    estimate, method = result.estimate, result.case.method
    words = {entry.key: entry.text for entry in entries(result)} | {"how": _how(result)}
    if method.kind is Kind.APPROXIMATION and estimate.mean is not None:
        sentences = [_("Using {how} gave a mean of {estimate}.")]
    elif result.converged and not result.case.experiment.about_sampling:
        sentences = [_("A check with {draws} draws of {how} agreed with the exact answer.")]
    elif estimate.mcse is not None:
        sentences = [
            _("With {draws} draws, {how} gave a mean of {estimate} (Monte Carlo standard error).")
        ]
        if not result.converged:
            sentences.append(_("That estimate was not judged to have converged ({verdict})."))
    elif result.case.experiment.about_sampling:
        sentences = [_("With {draws} draws, {how} gave no usable estimate ({verdict}).")]
    else:
        sentences = []
    return [sentence.format(**words) for sentence in sentences]


def _how(result: Result) -> str:
    choice, description = result.case.choice, _(result.case.method.description)
    return f"{description} ({choice.describe(set(choice.takes))})" if choice.given else description


def _in_brief(result: Result) -> str:
    weighed = result.case.model.asks_about_null and result.exact.log_bf10 is not None
    form = "{label}, {median} ({interval})" + ", {bayes_factor_is}" * weighed
    return form.format(**_words(result))


def _sensitivity(others: list[Result]) -> list[str]:
    if not others:
        return []
    cases = "; ".join(map(_in_brief, others))
    sentence = (
        _("As a sensitivity check, the other cases had these medians and intervals: {cases}.")
        if {"size", "repeat"}.isdisjoint(others[0].case.experiment.varying)
        else _("The other cases had these medians and intervals: {cases}.")
    )
    sentences = [sentence.format(cases=cases)]
    if any(result.case.solution.from_data for result in others):
        sentences.append(_("Priors marked “from the data” were derived from these same data."))
    if clashing := [result.label for result in others if result.case.solution.conflict]:
        sentence = _("The prior conflicted with the data ({cases}).")
        sentences.append(sentence.format(cases="; ".join(clashing)))
    return sentences
