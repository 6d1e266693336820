"""Whether a method applies to a model, and which of its unknowns it then samples."""

from dataclasses import replace

from bayes_gui.experiment.method_choice import AUTO, MethodChoice
from bayes_gui.inference.methods import METHODS
from bayes_gui.inference.target import Traits
from bayes_gui.models.base.model import Model
from bayes_gui.models.priors.prior import Prior
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _


def traits_of(model: Model, prior: Prior, copies: int) -> Traits:
    return replace(model.traits(prior), copies=copies)


def sampled_by(choice: MethodChoice, model: Model, prior: Prior) -> Model:
    """The model, with an unknown that it would integrate out sampled if the method needs it."""
    if choice.name == AUTO or (whole := model.with_every_unknown()) is model:
        return model
    refusal, options = METHODS[choice.name].refusal, choice.options
    wanted = refusal(model.traits(prior), options) or choice.sets_a_second_unknown
    return whole if wanted and not refusal(whole.traits(prior), options) else model


def refusal_of(choice: MethodChoice, model: Model, prior: Prior, copies: int) -> InputError | None:
    traits = traits_of(sampled_by(choice, model, prior), prior, copies)
    if traits.copies > 1 and traits.unknowns > 1:
        return InputError(_("Copies are of a problem with one unknown."), "copies")
    if traits.dimensions == 1 and choice.sets_a_second_unknown:
        return InputError(_("This problem has no second unknown."), "methods")
    if choice.name != AUTO and (why := METHODS[choice.name].refusal(traits, choice.options)):
        return InputError(why, "methods")
    return None
