"""Priors that the app suggested. They follow the user's own prior, the data and the null."""

from bayes_gui.models.base.model import Model
from bayes_gui.models.base.parts import Suggestion
from bayes_gui.models.priors.prior import Prior

EDITED = "edited"
"""Marks a suggestion that the user has changed: it stays as it is, yet is not their main prior."""
FACTORS = {f"×{factor:g}": factor for factor in (10, 0.1, 100, 0.3, 3, 0.03, 30, 1, 0.01)}
Marks = tuple[tuple[str, str], ...]
"""Priors as text, each with the name of the recipe that made it."""


def made_by(recipe: str, model: Model, own: Prior) -> Suggestion | None:
    if recipe in FACTORS:
        return model.scaled(own, FACTORS[recipe]) if model.families else None
    return model.suggestions(own).get(recipe)


def refreshed(priors: tuple[str, ...], marks: Marks, model: Model) -> tuple[tuple[str, ...], Marks]:
    """The priors and their marks, with each suggestion made anew."""
    recipes = dict(marks)
    own = next((text for text in priors if text not in recipes), None)
    if own is None:
        return priors, ()
    fresh, marked = [], dict[str, str]()
    for text in priors:
        recipe = recipes.get(text)
        if recipe and (made := made_by(recipe, model, Prior.parse(own))) and str(made.prior) != own:
            text = str(made.prior)
        elif recipe:
            recipe = EDITED
        marked |= {text: recipe} if recipe else {}
        fresh.append(text)
    return tuple(fresh), tuple(marked.items())
