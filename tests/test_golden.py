"""Released numbers. One moves only with a change that is meant to move it; the classic's never do.

`python tests/test_golden.py WORD` records again the rows whose name has that word.
"""

import json
import sys
from itertools import product
from pathlib import Path

import pytest

from bayes_gui import Experiment, run

GOLDEN = Path(__file__).parent / "reference" / "golden.json"
PROBLEMS = {
    "known": {"n": 5, "mean": 3, "sigma": 1, "priors": "cauchy(0,1)"},
    "unknown": {"n": 8, "mean": 1, "sd": 1.5, "priors": "normal(0,2)"},
    "truncated": {"n": 10, "mean": 0.4, "sd": 1.23, "priors": "cauchy(0,0.707)[0,inf]"},
}
METHODS = ("likelihood", "prior", "adaptive", "qmc", "metropolis", "variational")
ROWS = {f"classic-{draws}": {"draws": draws} for draws in (1000, 70_000)} | {
    f"{method}-{name}-{draws}": {**PROBLEMS[name], "methods": method, "draws": draws}
    for method, name, draws in product(METHODS, PROBLEMS, (1000, 70_000))
}


def numbers(name):
    found = []
    for result in run(Experiment(**ROWS[name])):
        exact, estimate = result.exact, result.estimate
        found += [result.data_mean, exact.mean, exact.sd, *exact.interval, exact.log_bf10]
        found += [estimate.mean, estimate.sd, estimate.mcse, estimate.ess]
    return [number for number in found if number is not None]


@pytest.mark.parametrize("name", ROWS)
def test_released_numbers_have_not_moved(name):
    assert numbers(name) == pytest.approx(json.loads(GOLDEN.read_text())[name], rel=1e-12, abs=0)


if __name__ == "__main__":
    recorded = json.loads(GOLDEN.read_text())
    recorded |= {name: numbers(name) for name in ROWS if sys.argv[1] in name}
    lines = (f"{json.dumps(name)}: {json.dumps(row)}" for name, row in recorded.items())
    GOLDEN.write_text("{\n" + ",\n".join(lines) + "\n}\n")
