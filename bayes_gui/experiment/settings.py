"""The experiment: a model with its data, and the grid of cases in which it is sampled."""

from functools import cached_property
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
from pydantic import model_validator
from pydantic.fields import FieldInfo

from bayes_gui.declaration import (
    Given,
    Look,
    Settings,
    between,
    chosen,
    parsed_by,
    setting,
    whole_number,
)
from bayes_gui.experiment import lists
from bayes_gui.experiment.applicability import refusal_of, sampled_by, traits_of
from bayes_gui.experiment.method_choice import AUTO, MethodChoice
from bayes_gui.experiment.suggested import Marks, refreshed
from bayes_gui.inference.method import Kind
from bayes_gui.inference.methods import METHODS
from bayes_gui.inference.target import Traits
from bayes_gui.models import MODELS
from bayes_gui.models.base.data import Noise
from bayes_gui.models.base.inputs import SIMULATED, VALUES
from bayes_gui.models.base.model import Model
from bayes_gui.models.base.parts import round_units
from bayes_gui.models.base.two_groups import SECOND
from bayes_gui.models.choosing import (
    USUAL,
    all_fields,
    as_flat,
    build_model,
    exchanged,
    fields_of,
    from_flat,
    model_meant,
    with_values_read,
)
from bayes_gui.models.priors.prior import Prior
from bayes_gui.text.errors import InputError, naming
from bayes_gui.text.language import N_, _

MOST_CASES, MOST_COPIES = 8, 128
CLASSIC_SIZES = (5, 10, 50, 100, 200, 500, 1000, 2000)
_THINNED_SIZES = (CLASSIC_SIZES, (5, 50, 200, 2000), (5, 2000), (5,))
WITHOUT_UNITS = ("draws", "seed", "level")
ABOUT_THE_VALUES = (
    "left_out",
    "data_file",
    "groups",
    "pooled",
    "exposures",
    "exposures2",
    "paired",
    "failure",
    "ones",
    "without",
    "without2",
)
"""What a data file said of its values, which does not hold for other values."""


class Experiment(Settings):
    """One to eight cases: the product of the lists below and of the model's own variants.

    It takes its model's settings along with its own, and gives them back as attributes.
    """

    model: str = setting(
        USUAL,
        N_("Model"),
        N_("What is unknown. By default, what the other settings mean."),
    )
    problem: Annotated[Model, parsed_by(lambda model: model)]
    """The model, with its settings and data."""
    sizes: Annotated[
        tuple[int, ...] | None, lists.whole_numbers(10**9, optional=True), Look("text")
    ] = setting(
        None,
        N_("Data sizes"),
        N_("Sizes of the simulated data sets. With your own values: the first so many."),
    )
    repeats: Annotated[int, whole_number(1, MOST_CASES)] = setting(
        1, N_("Repeats"), N_("How many times to run each case, with fresh data if it is simulated.")
    )
    priors: Annotated[tuple[str, ...], parsed_by(lists.priors), Look(repeats=True)] = setting(
        ("flat",),
        N_("Prior"),
        N_(
            "normal(mean,sd), cauchy(loc,scale), student(df,loc,scale), laplace(loc,scale), "
            "uniform(low,high), flat, beta(a,b), gamma(shape,rate) or lognormal(meanlog,sdlog). "
            "A suffix such as [0,inf] truncates."
        ),
    )
    suggested: Annotated[Marks, parsed_by(lists.marks)] = ()
    methods: Annotated[tuple[str, ...], parsed_by(lists.methods), Look(repeats=True)] = setting(
        (AUTO,),
        N_("Method"),
        N_(
            "auto takes likelihood where that is efficient, and adaptive otherwise. Some take "
            "options, as in metropolis(step=0.5,chains=1) and importance(normal(2,0.3))."
        ),
    )
    copies: Annotated[tuple[int, ...], lists.whole_numbers(MOST_COPIES)] = setting(
        (1,),
        N_("Copies"),
        N_("Sample so many independent copies of the problem as one, up to 128."),
    )
    parameters: Annotated[
        tuple[str, ...] | None, parsed_by(lists.names, optional=True), Look("text", repeats=True)
    ] = setting(
        None,
        N_("Parameters"),
        N_("Show these parameters of one run side by side, as in mu,sigma. * is a wildcard."),
    )
    draws: Annotated[int, whole_number(1, 10**9)] = setting(
        1000, N_("Draws"), N_("Monte Carlo draws for each case, from 1 to 1e9.")
    )
    seed: Annotated[int, whole_number(0, 2**53 - 1)] = setting(
        1, N_("Seed"), N_("The same seed gives the same data and the same draws.")
    )
    level: Annotated[float, between(0.01, 0.999999)] = setting(
        0.95, N_("Interval level"), N_("The probability inside the credible interval.")
    )
    noise: tuple[Noise, ...] = ()
    """Simulated sets from a saved file that this version of numpy would not draw again."""

    def __init__(self, /, **settings: Any) -> None:
        given = with_values_read({k: v for k, v in settings.items() if v is not None})
        own = {key: given[key] for key in given.keys() & _own_fields().keys()}
        name = model_meant(given)
        problem = from_flat(build_model(name, {k: v for k, v in given.items() if k not in own}))
        own = {
            "priors": MODELS[name].default_prior(problem.source),
            **own,
            "model": name,
            "problem": problem,
        }
        if own.get("parameters"):
            own["parameters"] = lists.matching(own["parameters"], problem)[:MOST_CASES]
            if not given.get("follow") and problem.quantity.key not in own["parameters"]:
                problem = from_flat(problem.copied(follow=own["parameters"][0]))
                own["problem"] = problem  # So that the null is for one that is shown.
        if own.get("suggested"):
            read = _Lists(priors=own["priors"], marks=own["suggested"])
            own["priors"], own["suggested"] = refreshed(read.priors, read.marks, problem)
        super().__init__(**own)

    if not TYPE_CHECKING:  # Inside the package, the model's settings are read from `problem`.

        def __getattr__(self, name):
            if name == "null" and self.problem.given_null.value is None:
                return self.problem.tested
            if name == "follow":
                return self.problem.quantity.key
            return self.settings().get(name) if name in all_fields() else super().__getattr__(name)

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.sizes and self.source not in (SIMULATED, VALUES):
            raise InputError(_("A summary has only one size, n."), "sizes")
        if self.case_count > MOST_CASES:
            raise InputError(
                _("These lists make {cases} cases together; the limit is {most}.").format(
                    cases=self.case_count, most=MOST_CASES
                ),
                "sizes" if self.sizes else "",
            )
        priors = self.parsed_priors
        for label, variant in self.variants:
            with naming(label):
                variant.check(self.sizes_of(variant), priors)
        for choice in self.parsed_methods:
            if refusal := self.refusal(choice):
                raise refusal
        return self

    def settings(self) -> dict[str, Any]:
        """Its own and its model's, flat."""
        own = {key: getattr(self, key) for key in _own_fields()}
        return {"model": self.model, **as_flat(self.problem), **own}

    def but(self, **changes: Any) -> Self:
        """A validated copy. Another model starts from its own defaults, and keeps the values."""
        kept = self.settings()
        if (name := chosen(changes.get("model", self.model), MODELS, "model")) != self.model:
            kept = with_model(kept, name)
        changed = type(self)(**{**kept, **changes})
        return changed if "nulls" in changes else changed.with_nulls_as_in(self, changes)

    def with_nulls_as_in(self, before: "Experiment", but: Given) -> Self:
        """If an edit has changed what is followed, each null stays with its own quantity."""
        was, now = before.problem.quantity.key, self.problem.quantity.key
        one_problem = type(before.problem) is type(self.problem) and not self.problem.always_tests
        if was == now or not one_problem:
            return self
        typed = {key: but[key] for key in ("null", "rope") if key in but}
        return self.but(**{**exchanged(before.settings(), was, now), **typed})

    def following(self, key: str) -> Self:
        """The same draws, and every quantity keeps its own null."""
        return self.but(**as_flat(self.problem.with_every_unknown().following(key)))

    def with_data(self, **changes: Any) -> "Experiment":
        """Other data: the settings that are in the old data's units go back to their defaults."""
        return Experiment(**{key: getattr(self, key) for key in WITHOUT_UNITS} | changes)

    def overridden(self, **changes: Any) -> "Experiment":
        """As `but`, except that data of another kind replace this experiment's own."""
        kind, needs = (
            MODELS[self.model],
            {k for m in MODELS.values() for s in m.sources.values() for k in s.needs},
        )
        data = changes.keys() & needs
        if data and not (
            data <= kind.model_fields.keys() and kind.source_of(changes) == self.source
        ):
            return self.with_data(**changes)
        return self.but(**{**dict.fromkeys(ABOUT_THE_VALUES if VALUES in data else ()), **changes})

    def with_default_sizes_implied(self) -> "Experiment":
        """Sizes that are the default anyway are left unset, so they thin out to make room."""
        implied = self.but(sizes=None) if self.sizes else self
        return implied if implied.case_sizes == self.case_sizes else self

    @property
    def source(self) -> str:
        return self.problem.source

    @property
    def simulated(self) -> bool:
        return self.problem.simulated

    @property
    def about_sampling(self) -> bool:
        """Whether the sampling is the point, rather than the answer for someone's data."""
        chosen = self.methods != (AUTO,) or self.copies != (1,)
        return chosen or self.simulated or self.problem.numerical

    @cached_property
    def variants(self) -> list[tuple[str, Model]]:
        """Parameters that are to be shown are sampled, and not integrated out."""
        variants = self.problem.variants()
        if not self.parameters:
            return variants
        return [(label, variant.with_every_unknown()) for label, variant in variants]

    @cached_property
    def parsed_priors(self) -> list[Prior]:
        return [Prior.parse(prior) for prior in self.priors]

    @cached_property
    def own_prior(self) -> Prior:
        """The user's, among any that the app suggested."""
        return Prior.parse(next(text for text in self.priors if text not in dict(self.suggested)))

    @cached_property
    def parsed_methods(self) -> list[MethodChoice]:
        return [MethodChoice.parse(method) for method in self.methods]

    @property
    def case_sizes(self) -> tuple[int, ...]:
        return self.sizes_of(self.problem)

    def sizes_of(self, variant: Model) -> tuple[int, ...]:
        """`sizes`, or else all the user's data, or else the classic sizes thinned to leave room."""
        if self.sizes or not self.simulated:
            return self.sizes or (variant.size,)
        room = max(MOST_CASES // prod(self._lengths_but_sizes.values()), 1)
        return next(sizes for sizes in _THINNED_SIZES if len(sizes) <= room)

    @cached_property
    def list_lengths(self) -> dict[str, int]:
        return {"size": len(self.case_sizes), **self._lengths_but_sizes}

    @property
    def _lengths_but_sizes(self) -> dict[str, int]:
        return {
            "variant": len(self.variants),
            "parameter": len(self.parameters or [0]),
            "repeat": self.repeats,
            "prior": len(self.priors),
            "copies": len(self.copies),
            "method": len(self.methods),
        }

    @cached_property
    def varying(self) -> tuple[str, ...]:
        """The lists that the cases differ by, the longest first."""
        lengths = self.list_lengths
        return tuple(sorted((n for n in lengths if lengths[n] > 1), key=lambda n: -lengths[n]))

    @property
    def case_count(self) -> int:
        return prod(self.list_lengths.values())

    @cached_property
    def traits(self) -> list[Traits]:
        """Of each variant under each method, with the user's own prior and the most copies."""
        prior = self.own_prior
        return [
            traits_of(sampled_by(choice, variant, prior), prior, max(self.copies))
            for _label, variant in self.variants
            for choice in self.parsed_methods
        ]

    @property
    def kinds(self) -> set[Kind]:
        """Of its methods."""
        return {
            METHODS[c.name].kind if c.name != AUTO else Kind.WEIGHTED for c in self.parsed_methods
        }

    def fair_proposal(self) -> Prior:
        """Heavy-tailed, around the first case's highest mode."""
        model, size = self.variants[0][1], self.case_sizes[0]
        size = min(size, model.size or size)
        data = model.data(size, self.noise_of(size, 0) if self.simulated else None)
        target = model.target(data, self.own_prior)
        (centre, width), link = target.peaks()[0][0], target.unknowns[0].link
        low, middle, high = link.value(
            centre + min(width, 1 if link.margin else width) * np.arange(-1.0, 2)
        )
        return Prior.around("student", *round_units(float(middle), float(high - low) / 2))

    def noise_of(self, size: int, repeat: int) -> Noise:
        key = (self.seed, size, repeat)
        return next((kept for kept in self.noise if kept.key == key), None) or Noise.drawn(*key)

    def refusal(self, choice: MethodChoice) -> InputError | None:
        """Why a method does not apply to every case, if it does not."""
        problems = product(self.variants, self.parsed_priors)
        refusals = (refusal_of(choice, each, p, max(self.copies)) for (_label, each), p in problems)
        return next(filter(None, refusals), None)


class _Lists(Settings):
    priors: Annotated[tuple[str, ...], parsed_by(lists.priors)]
    marks: Annotated[Marks, parsed_by(lists.marks)]


def _own_fields() -> dict[str, FieldInfo]:
    return {key: field for key, field in Experiment.model_fields.items() if key != "problem"}


def every_setting() -> dict[str, FieldInfo]:
    """Of the experiment and of every model."""
    own = _own_fields()
    return {"model": own["model"], **all_fields(), **own}


def with_model(settings: Given, name: str) -> dict[str, Any]:
    """What of some settings another model keeps: the data, if it takes data of that kind."""
    source = MODELS[settings["model"]].source_of(settings)
    data: tuple[str, ...] = ()
    if source != SIMULATED and source in MODELS[name].sources:
        data = (
            *MODELS[name].sources[source].needs,
            "sd",
            *SECOND,
            "name",
            "unit",
            "group1",
            "group2",
            *ABOUT_THE_VALUES,
        )
    kept = (*WITHOUT_UNITS, *(key for key in data if key in fields_of(name)))
    return {key: settings[key] for key in kept if key in settings} | {"model": name}
