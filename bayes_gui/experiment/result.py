"""One case at one checkpoint: its estimate, its exact answer and the verdict."""

from dataclasses import dataclass, field
from math import ceil, isfinite, nan, sqrt
from typing import NamedTuple

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.notes import notes
from bayes_gui.experiment.verdict import Estimate, Verdict, Whole, judge
from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.draws import Mixing
from bayes_gui.inference.exact.answer import Exact
from bayes_gui.inference.method import Kind
from bayes_gui.inference.trace import Trace
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

MOST_DRAWS_KEPT = 100_000_000


class Sample(NamedTuple):
    """Draws of the followed quantity, with a row for each chain. Without chains there is one."""

    values: Floats
    log_weights: Floats


class Parameter(NamedTuple):
    """What is undefined is None."""

    name: str
    mean: float | None
    sd: float | None
    interval: tuple[float, float] | None
    mcse: float | None
    r_hat: float | None
    ess_bulk: float | None
    ess_tail: float | None


@dataclass(frozen=True)
class Result:
    """The fields are those of `bayes-gui run --json`."""

    label: str
    model: str
    quantity: str
    n: int | None
    data_mean: float | None
    data_sd: float | None
    prior: str | None
    method: str
    draws: int
    estimate: Estimate
    exact: Exact
    verdict: Verdict
    case: Case = field(compare=False, repr=False)
    trace: Trace = field(compare=False, repr=False)

    @classmethod
    def at(cls, case: Case, trace: Trace, index: int, final: bool) -> "Result":
        def number(value: float, exists: float | None = 0.0) -> float | None:
            return float(value) if exists is not None and isfinite(value) else None

        exact, data, draws = case.exact, case.data, int(trace.draws[index])
        # One draw with all the weight, or a chain that never moved, has no error to show.
        scatters = trace.ess[index] >= 1.5 and trace.error[index] > 0
        mixing = (final and trace.mixing) or Mixing(nan, nan, nan)
        estimate = Estimate(
            mean=number(trace.mean[index], exact.mean),
            sd=number(sqrt(trace.variance[index]), exact.sd),
            mcse=number(trace.error[index], exact.sd) if scatters else None,
            ess=number(trace.ess[index]),
            pareto_k=trace.pareto_k if final else None,
            r_hat=number(mixing.r_hat),
            acceptance=trace.details.acceptance if final else None,
            divergences=trace.details.divergences if final else None,
            ess_bulk=number(mixing.ess_bulk),
            ess_tail=number(mixing.ess_tail),
        )
        return cls(
            label=case.label,
            model=case.experiment.model,
            quantity=case.model.quantity.key,
            n=data.n,
            data_mean=data.mean,
            data_sd=data.sd,
            prior=str(case.prior) if case.model.families else None,
            method=case.method_name,
            draws=draws,
            estimate=estimate,
            exact=exact,
            verdict=judge(
                estimate, exact, case.method, draws, _whole(case, trace, index) if final else None
            ),
            case=case,
            trace=trace,
        )

    @property
    def reliable(self) -> bool:
        return self.verdict.reliable

    @property
    def converged(self) -> bool:
        return self.verdict.tone == "good"

    @property
    def parameters(self) -> list[Parameter] | None:
        """Of chains: each sampled one, from the draws alone."""
        if (kept := self.trace.kept) is None:
            return None
        found, level = [], self.case.experiment.level
        for i, parameter in enumerate(self.case.model.parameters):
            mean, sd, (low, high), mcse = kept.figures(i, level)
            figures = {"mean": mean, "sd": sd, "mcse": mcse, **kept.mixing[i]._asdict()}
            defined = {key: value if isfinite(value) else None for key, value in figures.items()}
            interval = (low, high) if isfinite(low) else None
            found.append(Parameter(parameter.key, interval=interval, **defined))
        return found

    @property
    def notes(self) -> list[str]:
        return notes(self.case.solution)

    def draws_needed(self, error: float) -> int | None:
        """For a Monte Carlo error this small, by the square-root law, which `qmc` beats."""
        mcse = self.estimate.mcse
        if not mcse or self.verdict.tone == "alarm":
            return None
        return ceil(self.draws * (mcse / error) ** 2)

    def sample(self) -> Sample:
        """Made again from the seed. Steps that not every chain reached are left out."""
        if self.draws > MOST_DRAWS_KEPT:
            raise InputError(
                _("At most {most:,} draws can be kept.").format(most=MOST_DRAWS_KEPT), "draws"
            )
        if (sampler := self.case.sampler()) is None:
            raise InputError(_("This method makes no draws."), "methods")
        values, log_weights = map(np.concatenate, zip(*sampler.followed(self.draws), strict=True))
        whole = self.draws // sampler.chains * sampler.chains
        return Sample(
            *(a[:whole].reshape(-1, sampler.chains).T.copy() for a in (values, log_weights))
        )


def _whole(case: Case, trace: Trace, index: int) -> Whole:
    if case.method.kind is Kind.APPROXIMATION:
        return Whole()
    misplaced = case.solution.misplaced(trace.histogram(index, case.solution.bins))
    return Whole(misplaced, mixing_of(case, trace), trace.kept.steps.shape[2] if trace.kept else 1)


def mixing_of(case: Case, trace: Trace) -> dict[str, Mixing]:
    """Of finished chains: each parameter's and the followed quantity's, under its symbol."""
    if not (trace.kept and trace.mixing):
        return {}
    symbols = (parameter.symbol for parameter in case.model.parameters)
    sampled = dict(zip(symbols, trace.kept.mixing, strict=True))
    return sampled | {case.model.quantity.symbol: trace.mixing}
