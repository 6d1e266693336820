"""What R-hat and the effective sizes say of chains, by their worst parameter."""

from collections.abc import Mapping
from math import ceil, floor, isfinite, log10
from typing import NamedTuple

from bayes_gui.inference.draws import Mixing
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import NOTHING, significant, to_precision

# Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021).
GOOD_R_HAT, ENOUGH_EFFECTIVE = 1.01, 400
ALARMING_R_HAT = 1.15  # Sound chains of 250 steps pass 1.1 in a few runs of a hundred.
_MARGIN = 1.5  # The diagnostics are noisy, so the bare number of draws would fail half the time.


class Finding(NamedTuple):
    """Its words have {x} for `figure`, {y} for `detail` and {name} for `parameter`."""

    headline: str
    figure: float | None = None
    of_the_whole: bool = False
    """Whether it rests on a diagnostic that needs the whole run."""
    advice: str = ""
    parameter: str = ""
    detail: str = ""

    def words(self, message: str) -> str:
        return _(message).format(x=significant(self.figure, 2), y=self.detail, name=self.parameter)


def disagreement(mixing: Mapping[str, Mixing], chains: int) -> Finding | None:
    apart = {name: each.r_hat for name, each in mixing.items() if each.r_hat > ALARMING_R_HAT}
    if not apart:
        return None
    headline = (
        N_("Chains disagree on {name}")
        if chains > 1
        else N_("The chain's halves disagree on {name}")
    )
    return Finding(headline, of_the_whole=True, parameter=max(apart, key=apart.__getitem__))


def shortfall(mixing: Mapping[str, Mixing], draws: int, divergences: int) -> Finding | None:
    """What chains that raise no alarm still lack."""
    if divergences:
        advice = N_(
            "A divergent move can mean that part of the posterior is missed. Try a smaller step."
        )
        return Finding(N_("Stray divergences: {x}"), divergences, True, advice)
    if unknown := [name for name, each in mixing.items() if not all(map(isfinite, each))]:
        advice = N_("The chains are too short, or move too seldom, for R-hat and the ESS.")
        return Finding(N_("{name} needs more draws"), None, True, advice, unknown[0])
    (times, advice, detail), name = max((max(_wants(each)), name) for name, each in mixing.items())
    if times <= 1:
        return None
    needed = draws * times * _MARGIN
    step = 10 ** floor(log10(needed))
    headline = N_("{name} needs about {x} draws")
    return Finding(headline, ceil(needed / step) * step, True, advice, name, detail)


def r_hat_text(r_hat: float | None) -> str:
    """Rounded up, so that a figure that fails never reads as a pass."""
    return to_precision(r_hat and ceil(r_hat * 1000) / 1000, 0.01)


def ess_text(ess: float | None) -> str:
    """Of the bulk or the tail. Rounded down, for the same reason."""
    return NOTHING if ess is None else f"{floor(ess):,}"


def _wants(mixing: Mixing) -> list[tuple[float, str, str]]:
    """How many times the draws each rule asks for. R-hat less 1 falls as the ESS grows."""
    r_hat, bulk, tail = mixing
    return [
        (
            (r_hat - 1) / (GOOD_R_HAT - 1),
            N_("R-hat is {y} for {name}, and converged chains have at most 1.01."),
            r_hat_text(r_hat),
        ),
        (
            ENOUGH_EFFECTIVE / bulk,
            N_("The bulk ESS is {y} for {name}, and converged chains have at least 400."),
            ess_text(bulk),
        ),
        (
            ENOUGH_EFFECTIVE / tail,
            N_("The tail ESS is {y} for {name}, and converged chains have at least 400."),
            ess_text(tail),
        ),
    ]
