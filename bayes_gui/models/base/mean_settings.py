"""The settings of a mean: its tails, and a σ that is known, integrated out, or sampled."""

from math import inf
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import model_validator

from bayes_gui.declaration import SMALLEST, Given, Look, between, checked, each, parsed_by, setting
from bayes_gui.models.base.inputs import SIMULATED, VALUES
from bayes_gui.models.base.measured import Measured, own_summary
from bayes_gui.models.base.observed import own_values, simulation
from bayes_gui.models.base.parts import (
    Dial,
    Source,
    Switch,
)
from bayes_gui.models.priors.prior import A_PRIOR
from bayes_gui.models.targets.heavy_tails import MOST_HEAVY_VALUES
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _

UNKNOWN: Literal["unknown"] = "unknown"
_FAMILIES = ("reciprocal", "invchi", "cauchy", "normal", "lognormal", "gamma", "uniform", "flat")
NORMAL = inf
"""The degrees of freedom of Normal observations."""
_NOT_SAMPLED = dict.fromkeys(("sigma_prior", "follow", "parameters"))


def _sigma(sigma: object) -> float | str:
    return UNKNOWN if str(sigma).strip().lower() == UNKNOWN else checked(sigma, SMALLEST)


def _tails(dfs: object) -> tuple[float, ...]:
    def one(df: object) -> float:
        return NORMAL if str(df).strip().lower() in ("normal", "inf") else checked(df, 0.1, 1e6)

    text = " ".join(each(str, dfs))
    return each(one, text.replace(";", " ").replace(", ", " ").split())


def _is_simulated(given: Given) -> bool:
    return MeanSettings.source_of(given) == SIMULATED


def is_unknown(given: Given) -> bool:
    return bool(given.get("sigma", 1.0 if _is_simulated(given) else UNKNOWN) == UNKNOWN)


def _is_hidden(given: Given) -> bool:
    """Whether the simulation has a true σ, which the analysis does not know."""
    return _is_simulated(given) and is_unknown(given)


def _sampling(on: bool, before: Given) -> Given:
    return {key: before.get(key) if on else None for key in _NOT_SAMPLED}


def _turn_unknown(given: Given, unknown: bool, before: Given) -> Given:
    if not _is_simulated(given):
        own = {"sigma": UNKNOWN if unknown else before.get("sigma", "")}
    elif unknown:  # The data stay as they are.
        own = {"sigma": UNKNOWN, "true_sigma": given.get("sigma", 1.0)}
    else:
        own = {"sigma": given.get("true_sigma", 1.0), "true_sigma": 1.0}
    return {**own, **_sampling(unknown, before)}


def _turn_sampled(given: Given, sampled: bool, before: Given) -> Given:
    return _sampling(sampled, before or {**given, "sigma_prior": "reciprocal"})


_SWITCHES = {
    "unknown": Switch(
        N_("σ is unknown"), N_("Estimate σ too, under the prior 1/σ."), is_unknown, _turn_unknown
    ),
    "sampled": Switch(
        N_("Sample σ too"),
        N_("Make σ a second unknown, with a prior of its own."),
        lambda given: bool(given.get("sigma_prior")),
        _turn_sampled,
        lambda given: (
            is_unknown(given) and given.get("values2") is None and given.get("n2") is None
        ),
    ),
}
_ABOUT_SIGMA = ("sigma", *_SWITCHES)


class MeanSettings(Measured):
    sources: ClassVar[dict[str, Source]] = {
        SIMULATED: simulation("true_sigma", *_ABOUT_SIGMA),
        VALUES: own_values("without", "tails", "equal_sigma", *_ABOUT_SIGMA),
        "summary": own_summary("equal_sigma", *_ABOUT_SIGMA),
    }
    switches: ClassVar[dict[str, Switch]] = _SWITCHES

    true_sigma: Annotated[float, between(SMALLEST), Look(when=_is_hidden)] = setting(
        1.0, N_("True σ"), N_("The SD of the simulated data when σ is treated as unknown.")
    )
    sigma: Annotated[
        float | Literal["unknown"],
        parsed_by(_sigma),
        Look(when=lambda given: not _is_hidden(given), hint=N_("unknown")),
    ] = setting(
        1.0, N_("σ"), N_("The SD of one observation (with heavy tails, its scale), or “unknown”.")
    )
    sigma_prior: Annotated[str | None, Look("prior", families=_FAMILIES), A_PRIOR] = setting(
        None,
        N_("Prior on σ"),
        N_("Makes σ a second unknown that is sampled: reciprocal, invchi(df,scale) or any prior."),
    )
    tails: Annotated[
        tuple[float, ...] | None, parsed_by(_tails, optional=True), Look("text", repeats=True)
    ] = setting(
        None,
        N_("Heavy tails (df)"),
        N_("Student-t observations with so many degrees of freedom. “normal 4” compares the two."),
    )

    @classmethod
    def claims(cls, given: Given) -> bool:
        return True

    @model_validator(mode="before")
    @classmethod
    def _default_sigma(cls, given: dict[str, Any]) -> dict[str, Any]:
        """σ = 1 would mean nothing in the user's units."""
        wanted = given.get("sigma_prior") or str(given.get("follow")).lower() == "sigma"
        return {"sigma": UNKNOWN, **given} if wanted or cls.source_of(given) != SIMULATED else given

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.sd is not None and self.source != "summary":
            raise InputError(_("An SD belongs to a summary, with n and the mean."), "sd")
        if self.sigma != UNKNOWN and (self.sigma_prior or self.follow == "sigma"):
            raise InputError(_("A σ that is known has no prior and no posterior."), "sigma")
        if self._heaviest < NORMAL:
            if self.values is None:
                raise InputError(_("Heavy tails need the values themselves."), "tails")
            if max([size for _name, size in self.groups] or [self.size]) > MOST_HEAVY_VALUES:
                message = _("Heavy tails take at most {most:,} values.")
                raise InputError(message.format(most=MOST_HEAVY_VALUES), "tails")
        return self

    @classmethod
    def default_prior(cls, source: str) -> str:
        return "cauchy(0,1)" if source == SIMULATED else "flat"

    @classmethod
    def typing(cls, given: Given, key: str, value: object) -> Given:
        if key != "sigma" or value == UNKNOWN:
            return {key: value}
        if value == "" and not _is_simulated(given):
            return {key: UNKNOWN}
        return {key: value, **_NOT_SAMPLED}

    def dials(self) -> dict[str, Dial]:
        key = "true_sigma" if self.sigma == UNKNOWN else "sigma"
        exists = self.simulated or self.sigma != UNKNOWN
        return super().dials() | ({key: self.dial(key)} if exists else {})

    @property
    def df(self) -> float:
        return self.tails[0] if self.tails else NORMAL

    @property
    def _heaviest(self) -> float:
        return min(self.tails or [NORMAL])
