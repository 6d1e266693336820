"""Watch Bayesian Monte Carlo converge on the exact answer."""
