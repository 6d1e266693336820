"""A formula's own names for its unknowns and constants."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayes_gui import Experiment, InputError, run
from bayes_gui.experiment.display import Display
from bayes_gui.storage import saved

NAMES = ["alpha", "lambda", "y", "x", "e", "v0", "v1", "θ", "b_1", "if"]


@given(st.permutations(NAMES), st.floats(-0.9, 0.9))
def test_any_names_give_the_bivariate_normal(names, rho):
    a, b, r = names[:3]
    experiment = Experiment(
        log_density=f"-(({a}-1)^2 - 2*{r}*({a}-1)*{b} + {b}^2)/2",
        bounds=[f"{a}=[-20,20]", f"{b} = [-20, 20]"],
        let={r: rho},
        draws=10,
    )
    (result,) = run(experiment)
    assert result.case.model.quantity.symbol == a
    assert (result.exact.mean, result.exact.sd) == pytest.approx((1, (1 - rho**2) ** -0.5), 1e-4)


@pytest.mark.parametrize(
    "let", ["m=2, s=0,5", "M = 2; s = 1/2", ["m=2", "s=.5"], {"m": 2, "s": 0.5}]
)
def test_constants_are_read_as_people_type_them(let):
    assert Experiment(log_density="-((x-m)/s)^2", bounds="[0,4]", let=let).let == ("m=2", "s=0.5")


@pytest.mark.parametrize(
    ("changes", "field", "cause"),
    [
        ({"let": "a=1"}, "let", "names two things"),
        ({"let": "0.5"}, "let", "Write a constant"),
        ({"let": "exp=1"}, "let", "cannot be a name"),
        ({"let": "r=big"}, "let", "not a number"),
        ({"bounds": "a=[0,1] a=[0,1]"}, "bounds", "names two things"),
        ({"bounds": "[0,1]"}, "log_density", "“a” has no meaning"),
        ({"log_density": "-v0"}, "log_density", "“v0” has no meaning"),
        ({"log_density": "-2a"}, "log_density", "write 2\\*x"),
    ],
)
def test_a_mistake_in_a_name_is_named(changes, field, cause):
    with pytest.raises(InputError, match=cause) as caught:
        Experiment(**{"log_density": "-a^2", "bounds": "a=[-5,5]"} | changes)
    assert caught.value.field == field


def test_names_reach_the_command_line_and_a_saved_file(command, tmp_path):
    words = ["--log-density", "-(a-m)^2-(b-k)^2", "--bounds", "a=[-9,9]", "--bounds", "b=[-9,9]"]
    printed = command("run", *words, "--let", "m=1", "--let", "k=2", "--follow", "b", "--json")
    assert json.loads(printed.stdout)["cases"][0]["exact"]["mean"] == pytest.approx(2)
    experiment = Experiment(log_density="-(a-m)^2", bounds="a=[-9,9]", let="m=1")
    saved.save(experiment, Display(), tmp_path / "named.toml")
    assert saved.load(tmp_path / "named.toml")[0] == experiment
