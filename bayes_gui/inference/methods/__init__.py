"""The methods. A new one is a file here and a line in `METHODS`."""

from bayes_gui.inference.methods import (
    adaptive,
    gibbs,
    grid,
    hmc,
    importance,
    laplace,
    likelihood,
    metropolis,
    prior,
    qmc,
    rejection,
    variational,
)

# A comparison of methods takes the first that apply.
METHODS = {
    "likelihood": likelihood.METHOD,
    "prior": prior.METHOD,
    "adaptive": adaptive.METHOD,
    "qmc": qmc.METHOD,
    "metropolis": metropolis.METHOD,
    "variational": variational.METHOD,
    "gibbs": gibbs.METHOD,
    "hmc": hmc.METHOD,
    "rejection": rejection.METHOD,
    "laplace": laplace.METHOD,
    "grid": grid.METHOD,
    "importance": importance.METHOD,
}
