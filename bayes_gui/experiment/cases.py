"""The one to eight cases of an experiment: what sets each apart, and each one solved."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import product

from bayes_gui.experiment.applicability import sampled_by, traits_of
from bayes_gui.experiment.method_choice import AUTO, MethodChoice
from bayes_gui.experiment.settings import Experiment
from bayes_gui.experiment.solution import Solution
from bayes_gui.experiment.suggested import made_by
from bayes_gui.inference.cancelling import Told, Wish, check, never
from bayes_gui.inference.exact.answer import Exact
from bayes_gui.inference.method import Kind, Method, Sampler, Task
from bayes_gui.inference.methods import METHODS
from bayes_gui.inference.target import Copies, Target
from bayes_gui.inference.trace import Trace
from bayes_gui.models.base.data import DRAW_STREAM, Data, Noise, generator
from bayes_gui.models.base.model import Model
from bayes_gui.models.priors.prior import Prior
from bayes_gui.text.language import _

_CLASSIC, _ROBUST = "likelihood", "adaptive"


@dataclass(frozen=True, eq=False)
class Plan:
    """A case before anything is computed."""

    experiment: Experiment
    place: int
    stream: int
    """Which draws it has. Cases that differ only in what they follow have the same."""
    at: dict[str, int]
    """Its place in each of the experiment's lists."""
    variant: str
    model: Model
    size: int
    noise: Noise | None
    prior: Prior
    choice: MethodChoice
    copies: int

    @cached_property
    def sampling(self) -> Hashable:
        """All that decides its draws."""
        model, experiment = self.model, self.experiment
        whole = model.with_every_unknown() if len(model.parameters) > 1 else model
        problem = whole.copied(follow=""), self.size, self.noise, self.prior, self.copies
        return *problem, self.choice, self.stream, experiment.seed, experiment.draws

    @property
    def from_data(self) -> bool:
        """Whether the app derived its prior from the data."""
        experiment = self.experiment
        recipe = dict(experiment.suggested).get(str(self.prior))
        made = recipe and made_by(recipe, experiment.problem, experiment.own_prior)
        return bool(made and made.from_data)


@dataclass(frozen=True, eq=False)
class Case(Plan):
    solution: Solution

    @classmethod
    def of(cls, plan: Plan, solution: Solution) -> "Case":
        return cls(
            **{each.name: getattr(plan, each.name) for each in fields(Plan)}, solution=solution
        )

    @property
    def data(self) -> Data:
        return self.solution.data

    @property
    def exact(self) -> Exact:
        return self.solution.exact

    @cached_property
    def target(self) -> Target:
        single = self.solution.target
        if self.copies == 1:
            return single
        assert isinstance(single, Copies)
        return Copies(single.density, single.unknowns[0].symbol, self.copies)

    @cached_property
    def method_name(self) -> str:
        """The method that runs, which is never `auto`."""
        if self.choice.name != AUTO:
            return self.choice.name
        return _CLASSIC if self.solution.suits_the_likelihood else _ROBUST

    @cached_property
    def method(self) -> Method:
        method = METHODS[self.method_name]
        return method.stand_in(traits_of(self.model, self.prior, self.copies)) or method

    def sampler(self) -> Sampler | None:
        """A fresh one, which repeats this case's draws; None if the method makes no draws."""
        started = None if self.method.kind is Kind.APPROXIMATION else self.start()
        return started if isinstance(started, Sampler) else None

    def start(self, cancelled: Wish = never, warmed: Told = float) -> Sampler | Trace:
        experiment = self.experiment
        rng = generator(experiment.seed, DRAW_STREAM, self.stream)
        return self.method.start(
            Task(self.target, rng, experiment.draws, self.choice.options, cancelled, warmed)
        )

    @property
    def label(self) -> str:
        """Just what sets this case apart."""
        varying = self.experiment.varying
        if varying in ((), ("size",)):
            return self.model.case_label(self.data)
        return " · ".join(map(self._describe, varying))

    @property
    def title(self) -> str:
        """The label, except that the user's one data set is better told by its prior."""
        if self.experiment.varying or self.experiment.simulated:
            return self.label
        return _("Prior: {prior}").format(prior=self.prior_label) if self.model.families else ""

    @property
    def prior_label(self) -> str:
        """Which says what it is on, if that is not the followed quantity."""
        label, symbol = self.model.prior_label(self.prior), self.model.prior_symbol
        return label if symbol == self.model.quantity.symbol else f"{symbol} ~ {label}"

    def _describe(self, difference: str) -> str:
        match difference:
            case "size":
                return _("Data size: {n}").format(n=self.size)
            case "variant":
                return self.variant
            case "parameter":
                return self.model.quantity.name
            case "repeat":
                return _("Repeat {number}").format(number=self.at["repeat"] + 1)
            case "copies":
                return (_("{count} copies") if self.copies > 1 else _("1 copy")).format(
                    count=self.copies
                )
            case "prior":
                label = self.prior_label
                return (
                    _("{prior}, from the data").format(prior=label)
                    if self.solution.from_data
                    else label
                )
        choices = self.experiment.parsed_methods
        alike = [set(other.given) for other in choices if other.name == self.choice.name]
        options = self.choice.describe(
            {key for key, _value in set.union(*alike) - set.intersection(*alike)}
        )
        name = _("Automatic") if self.choice.name == AUTO else _(self.method.label)
        return (
            options
            if options and len(alike) == len(choices)
            else f"{name}, {options}".removesuffix(", ")
        )


def plan_cases(experiment: Experiment) -> Iterator[Plan]:
    """In reading order: the longest list runs along each row."""
    lengths, varying = experiment.list_lengths, experiment.varying
    order = [*(name for name in lengths if name not in varying), *reversed(varying)]
    variants, priors = experiment.variants, experiment.parsed_priors
    choices, streams = experiment.parsed_methods, dict[object, int]()
    for place, indices in enumerate(product(*(range(lengths[name]) for name in order))):
        at = dict(zip(order, indices, strict=True))
        (variant, model), prior, choice = (
            variants[at["variant"]],
            priors[at["prior"]],
            choices[at["method"]],
        )
        sizes = experiment.sizes_of(model)
        size = sizes[at["size"]]
        # A size that is listed twice gets fresh data the second time.
        repeat = at["repeat"] + experiment.repeats * sizes[: at["size"]].count(size)
        noise = experiment.noise_of(size, repeat) if experiment.simulated else None
        model, copies = sampled_by(choice, model, prior), experiment.copies[at["copies"]]
        if experiment.parameters:
            model = model.following(experiment.parameters[at["parameter"]])
        stream = streams.setdefault(tuple((at | {"parameter": 0}).values()), len(streams))
        yield Plan(
            experiment, place, stream, at, variant, model, size, noise, prior, choice, copies
        )


def build_cases(experiment: Experiment, cancelled: Wish = never) -> tuple[Case, ...]:
    """With their exact answers, which can take a while."""
    solutions: dict[object, Solution] = {}
    cases = []
    for plan in plan_cases(experiment):
        check(cancelled)
        key = plan.model, plan.size, plan.noise, plan.prior
        if key not in solutions:
            data = plan.model.data(plan.size, plan.noise)
            solutions[key] = Solution.solved(
                plan.model, data, plan.prior, experiment.level, plan.from_data, cancelled
            )
        cases.append(Case.of(plan, solutions[key]))
    return tuple(cases)


def natural_columns(experiment: Experiment) -> int | None:
    """With two comparisons, the length of the one that runs along the rows."""
    return max(experiment.list_lengths.values()) if len(experiment.varying) == 2 else None
