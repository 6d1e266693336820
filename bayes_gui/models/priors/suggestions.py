"""Priors to compare with the user's own, for a quantity on the whole line."""

from bayes_gui.models.base.parts import Suggestion
from bayes_gui.models.priors.prior import Prior
from bayes_gui.text.numbers import rounded


def located(own: Prior, units: tuple[float, float], null: float | None) -> dict[str, Suggestion]:
    """Around the user's prior or, if that has no centre, around `units`. A simulation has no null,
    and its units owe nothing to its data."""
    centre, spread = own.placing or units
    from_data = own.placing is None and null is not None
    wide, tight = rounded(10 * spread, 3), rounded(spread / 10, 3)
    recipes = {"normal": ("normal", centre, spread)}
    if null is None:
        recipes |= {
            "wide normal": ("normal", centre, wide),
            "tight normal": ("normal", centre, tight),
            "student": ("student", centre, spread),
            "laplace": ("laplace", centre, spread),
            "uniform": ("uniform", centre, wide),
        }
    else:
        sceptic = rounded(max(abs(centre - null), 2 * spread))
        recipes |= {
            "cauchy at the null": ("cauchy", null, sceptic),
            "wide normal": ("normal", centre, wide),
            "normal at the null": ("normal", null, sceptic),
            "lower normal": ("normal", rounded(centre - spread, 15), spread),
            "higher normal": ("normal", rounded(centre + spread, 15), spread),
        }
    found = {name: Suggestion(Prior.around(*how), from_data) for name, how in recipes.items()}
    return found | {
        "flat": Suggestion(Prior("flat")),
        "cauchy": Suggestion(Prior.around("cauchy", centre, spread), from_data),
        "wide cauchy": Suggestion(Prior.around("cauchy", centre, wide), from_data),
    }


def fixed(*texts: str) -> dict[str, Suggestion]:
    return {text: Suggestion(Prior.parse(text)) for text in texts}
