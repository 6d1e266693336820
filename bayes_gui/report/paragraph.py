"""The methods paragraph for a paper, and the answer in one sentence."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from math import isfinite

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.mixing import ess_text, r_hat_text
from bayes_gui.experiment.notes import against_the_classical
from bayes_gui.experiment.result import Result, mixing_of
from bayes_gui.inference.draws import Mixing
from bayes_gui.inference.method import Kind
from bayes_gui.report.entries import FOR_PRINT, IN_WORDS, entries
from bayes_gui.report.quantities import listed, several_quantities, symbols_of
from bayes_gui.report.table import hypotheses
from bayes_gui.text.language import _
from bayes_gui.text.numbers import NOTHING, brief, percent, unbroken
from bayes_gui.text.omissions import OMISSIONS
from bayes_gui.version import VERSION


def main_results(results: Sequence[Result]) -> list[Result]:
    """For each variant and quantity, the case with the user's own prior and all their data."""
    own = results[0].case.experiment.own_prior
    best: dict[tuple[int, int], Result] = {}
    for result in sorted(results, key=lambda r: (r.case.prior != own, -r.case.size, r.case.copies)):
        best.setdefault((result.case.at["variant"], result.case.at["parameter"]), result)
    return [best[place] for place in sorted(best)]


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
    variants = _grouped(mains, lambda result: result.case.variant)
    models = [first.case.model.sentences(first.case.data) for first, *_others in variants]
    shared = _shared(models)
    sentences = [*shared]
    if model.data_file:
        sentences.append(_("The data were read from “{name}”.").format(name=model.data_file))
    if model.left_out:
        reasons = (f"{_(OMISSIONS[why])} ({count:,})" for why, count in model.left_out)
        sentences.append(_("Left out were {reasons}.").format(reasons=_(", ").join(reasons)))
    for group, own in zip(variants, models, strict=True):
        said = " ".join([*(s for s in own if s not in shared), *_findings(group)])
        sentences.append(f"{group[0].case.variant}: {said}" if len(variants) > 1 else said)
    sentences += hypotheses(mains, Display())
    checks = [r for r in results if _question(r) in map(_question, variants[0])]
    for alike in _grouped(checks, lambda result: result.case.choice):
        sentences += _sampling([r for r in alike if r.case.sampling == alike[0].case.sampling])
    others = {_question(r): r for r in results if _question(r) not in map(_question, mains)}
    sentences += _sensitivity(list(others.values()))
    version = _("Computations used bayes-gui {version} with seed {seed}.")
    return " ".join([*sentences, version.format(version=VERSION, seed=experiment.seed)])


def _grouped(results: Iterable[Result], by: Callable[[Result], Hashable]) -> list[list[Result]]:
    groups: dict[Hashable, list[Result]] = {}
    for result in results:
        groups.setdefault(by(result), []).append(result)
    return list(groups.values())


def _findings(results: list[Result]) -> list[str]:
    """Of one problem's quantities. A note that holds for them all comes once, at the end."""
    common = [note for note in results[0].notes if all(note in each.notes for each in results)]
    sentences = []
    for result in results:
        sentences += _describe(result, opens=result is results[0])
        sentences += [note for note in result.notes if note not in common]
    return sentences + common


def _shared(models: list[list[str]]) -> list[str]:
    """The sentences that hold for every variant. If their models differ, each is told whole."""
    everywhere = [sentence for sentence in models[0] if all(sentence in own for own in models)]
    return everywhere if everywhere[:1] == models[0][:1] else []


def _question(result: Result) -> object:
    """What a case's exact answer depends on. Another method is no test of its sensitivity."""
    case = result.case
    return case.variant, case.prior, case.size, case.noise, case.model.follow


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
        "nuisance_symbol": (case.solution.nuisance or [""])[0] if not model.simulated else "",
        "classical_name": (case.solution.classical or [""])[0],
        "ranking": "" if ahead is None or model.follow else model.ranking(ahead),
        "limit": brief(model.limit),
        **{
            f"{e.key}_is": f"{e.heading} {'' if e.text[0] in '<>' else '= '}{e.text}" for e in table
        },
    }


def _describe(result: Result, opens: bool) -> list[str]:
    exact, solution, words = result.exact, result.case.solution, _words(result)
    model = solution.model
    if not model.families:
        opening = _("Integrated numerically, {symbol} has")
    elif not opens:
        opening = _("The exact posterior of {symbol} has")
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
        _("The interval for {nuisance_symbol} is {nuisance}."): words.get("nuisance", NOTHING)
        != NOTHING,
        _("For comparison, the classical counterpart ({classical_name}) is {classical}."): bool(
            solution.classical
            and (model.by_group(solution.prior) or against_the_classical(solution))
        ),
    }
    sentences = [*[lead] * first, figures, *filter(None, [lacks])]
    sentences += [text for text, on in wanted.items() if on]
    return [sentence.format(**words, opening=opening.format(**words)) for sentence in sentences]


def _sampling(results: list[Result]) -> list[str]:
    """Of one run's quantities. For someone's data it is only a check, and gives no second mean."""
    case = results[0].case
    approximate = case.method.kind is Kind.APPROXIMATION
    usable = [
        r for r in results if (r.estimate.mean if approximate else r.estimate.mcse) is not None
    ]
    words = {"how": _how(results[0]), "draws": _entry(results[0], "draws")}
    if all(result.converged for result in results) and not case.experiment.about_sampling:
        agreed = _("A check with {draws} draws of {how} agreed with the exact answer.")
        return [agreed.format(**words)]
    sentences = []
    if usable:
        gave = (
            _("Using {how} gave a mean of {estimate}.")
            if approximate
            else _(
                "With {draws} draws, {how} gave a mean of {estimate} (Monte Carlo standard error)."
            )
        )
        means = listed(_whose(_entry(result, "estimate"), [result]) for result in usable)
        sentences.append(gave.format(**words, estimate=means))
    if case.experiment.about_sampling:
        failed = _("With {draws} draws, {how} gave no usable estimate ({verdict}).")
        for group in _by_verdict(r for r in results if r not in usable):
            sentences.append(
                failed.format(**words, verdict=_whose(group[0].verdict.headline, group))
            )
    doubted = _by_verdict(r for r in usable if not (r.converged or approximate))
    short = [group for group in doubted if group[0].reliable]
    neediest = max(short, key=lambda group: group[0].verdict.finding.figure or 0, default=None)
    doubted = [group for group in doubted if group is neediest or not group[0].reliable]
    return [*sentences, *_mixing(results), *map(_doubt, doubted)]


def _entry(result: Result, key: str) -> str:
    return next(entry.text for entry in entries(result) if entry.key == key)


def _whose(text: str, results: list[Result]) -> str:
    if not several_quantities(results[0].case.experiment):
        return text
    return _("{0} for {1}").format(text, symbols_of(result.case for result in results))


def _by_verdict(results: Iterable[Result]) -> list[list[Result]]:
    return _grouped(results, lambda result: result.verdict.headline)


def _doubt(results: list[Result]) -> str:
    """Of estimates with one verdict, which is not that they converged."""
    if results[0].reliable:
        sentence = _(
            "The chains raised no alarm, but had not met the convergence criteria ({verdict})."
        )
    elif several_quantities(results[0].case.experiment):
        sentence = _("For {symbols}, the run was not judged to have converged ({verdict}).")
    else:
        sentence = _("That estimate was not judged to have converged ({verdict}).")
    symbols = symbols_of(result.case for result in results)
    return sentence.format(symbols=symbols, verdict=results[0].verdict.headline)


def _mixing(results: list[Result]) -> list[str]:
    """Of finished chains, by the worst of all that was sampled or is shown."""
    mixing: dict[str, Mixing] = {}
    for result in results:
        mixing |= mixing_of(result.case, result.trace)
    if not mixing:
        return []
    if unknown := [symbol for symbol, each in mixing.items() if not all(map(isfinite, each))]:
        sentence = _("R-hat and the ESS could not all be computed for {symbols}.")
        return [sentence.format(symbols=listed(unknown))]
    r_hats, bulks, tails = zip(*mixing.values(), strict=True)
    sentence = (
        _(
            "Over {symbols}, the largest R-hat was {0}, "
            "the least bulk ESS {1} and the least tail ESS {2}."
        )
        if len(mixing) > 1
        else _("For {symbols}, R-hat was {0}, the bulk ESS {1} and the tail ESS {2}.")
    )
    figures = r_hat_text(max(r_hats)), ess_text(min(bulks)), ess_text(min(tails))
    return [sentence.format(*figures, symbols=listed(mixing))]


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
