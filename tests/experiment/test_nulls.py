"""A null stays with its own quantity, whatever is followed."""

import pytest

from bayes_gui import Experiment, run

VALUES = [4.1, 5.3, 4.8, 5.9, 5.1]


def test_following_another_quantity_and_back_keeps_both_nulls():
    sigma = Experiment(values=VALUES, null=5, rope=0.2).but(follow="sigma")
    assert (sigma.null, sigma.rope) == (None, None)
    mean = sigma.but(null=1).but(follow="mu")
    assert (mean.null, mean.rope) == (5, 0.2)
    assert mean.but(follow="sigma").null == 1
    assert mean.but(follow="sigma", null=2).null == 2


def test_the_null_of_an_effect_defines_the_model_whatever_is_followed():
    effect = Experiment(values=VALUES, model="effect", null=4)
    (alone,) = run(Experiment(values=VALUES, model="effect", null=4, follow="sigma"))
    shifted = Experiment(values=[value - 4 for value in VALUES], model="effect", follow="sigma")
    assert alone.exact.mean == pytest.approx(run(shifted)[0].exact.mean)
    assert alone.exact.mean == run(effect.but(parameters="*"))[1].exact.mean
    assert alone.exact.p_above_null is None


def test_a_null_is_for_a_parameter_that_is_shown():
    (result,) = run(Experiment(values=VALUES, parameters="sigma", null=1))
    (followed,) = run(Experiment(values=VALUES, follow="sigma", null=1))
    assert 0 < result.exact.p_above_null == followed.exact.p_above_null
