"""Every model against brute-force quadrature, and against figures that others have printed."""

import json
from math import exp, sqrt
from pathlib import Path

import numpy as np
import pytest

from bayes_gui import Experiment, run
from bayes_gui.experiment.cases import build_cases

REFERENCE = Path(__file__).parents[1] / "reference"
MODELS, OUTLIERS, PUBLISHED = (
    json.loads((REFERENCE / name).read_text("utf-8"))
    for name in ("models.json", "outliers.json", "published-models.json")
)


def problem(row, **more):
    settings = {"priors" if key == "prior" else key: v for key, v in row["settings"].items()}
    return Experiment(**settings, **more)


def by_name(row):
    return row["name"]


@pytest.mark.parametrize("row", MODELS + OUTLIERS, ids=by_name)
def test_the_exact_answer_matches_and_auto_converges_on_it(row):
    draws = 10_000 if row["kind"] == "formula" else 1000
    results, expected = run(problem(row, repeats=8, draws=draws)), row["exact"]
    found, share = results[0].exact, 1e-6 if row["kind"] in ("proportion", "rate") else 1e-5
    for name, value in expected.items():
        within = 1e-6 if name in ("p_above_null", "log_bf10") else share * expected["sd"]
        if value is None:
            assert getattr(found, name) is None
        else:
            assert np.array(getattr(found, name)) == pytest.approx(
                np.array(value), abs=within, rel=0
            )
    misses = [result.estimate.mean - expected["mean"] for result in results]
    assert sqrt(np.mean(np.square(misses))) < 0.1 * expected["sd"]
    assert all(result.reliable for result in results)


@pytest.mark.parametrize("row", PUBLISHED, ids=by_name)
def test_matches_published_figures(row):
    found = build_cases(problem(row))[0].exact
    figures = {name: getattr(found, name) for name in ("mean", "sd", "median", "p_above_null")}
    figures |= dict(zip(("low", "high"), found.interval, strict=True))
    figures |= dict(zip(("hdi_low", "hdi_high"), found.hdi[0], strict=True))
    figures["bf10"] = exp(found.log_bf10 or 0)
    for name, (value, tolerance) in row["value_and_tolerance"].items():
        assert figures[name] == pytest.approx(value, abs=tolerance)
