import json
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayes_gui import Experiment, InputError, run
from bayes_gui.experiment.display import Display
from bayes_gui.models.base.data import Noise
from bayes_gui.storage import saved
from bayes_gui.storage.atomic import replacing

FIXTURES = Path(__file__).parents[1] / "fixtures"
RELEASED = {
    f"{folder}/{name}": cases
    for folder in ("format-1", "format-2")
    for name, cases in json.loads((FIXTURES / f"{folder}.json").read_text("utf-8")).items()
}
TEXT = saved.dumps(Experiment(sizes=[5, 9], methods=["qmc", "prior"]), Display(view="error"))


@given(st.lists(st.floats(-1e60, 1e60), min_size=1, max_size=30), st.text(max_size=20))
def test_data_and_names_reopen_unchanged(values, name):
    original = Experiment(values=values, name=name, sigma=1), Display(band=2, accuracy=0.1)
    assert saved.loads(saved.dumps(*original)) == original


@pytest.mark.parametrize(
    "experiment", [Experiment(), Experiment(n=4, mean=0, sd=1), Experiment(sizes=[5, 5], seed=0)]
)
def test_settings_reopen_unchanged(experiment):
    assert saved.loads(saved.dumps(experiment, Display()))[0] == experiment


def test_simulated_data_survive_a_change_of_generator(monkeypatch):
    before, text = run(Experiment()), saved.dumps(Experiment(), Display())
    monkeypatch.setattr(Noise, "drawn", lambda *key: Noise(*key, 0.0, 1.0))
    assert [r.exact for r in run(saved.loads(text)[0])] == [r.exact for r in before]
    assert [r.exact for r in run(Experiment())] != [r.exact for r in before]


def test_format_1_opens():
    experiment, display = saved.load(FIXTURES / "format-1" / "simulated.toml")
    (result,) = run(experiment)
    assert (result.n, result.data_mean, display.view) == (4, 3 + 2 * 0.25, "posterior")
    assert result.exact.mean == pytest.approx(3.5 / 2)


@pytest.mark.parametrize("name", RELEASED)
def test_files_saved_by_a_release_give_what_they_gave(command, name):
    cases = json.loads(command("run", FIXTURES / name, "--json").stdout)["cases"]
    within = 1e-9 if name.startswith("format-1") else 1e-6  # Two unknowns have fewer digits.
    for case, expected in zip(cases, RELEASED[name], strict=True):
        for key in expected.keys() - {"exact", "label"}:
            assert case[key] == expected[key]
        for key, value in expected["exact"].items():
            assert case["exact"][key] == (value and pytest.approx(value, rel=within))


def test_a_format_1_file_keeps_its_words_and_its_display():
    experiment, display = saved.load(FIXTURES / "format-1" / "values.toml")
    assert experiment == Experiment(
        values=[4.1, 5.3, 4.8, 5.9, 5.2],
        **{"name": "Mass", "unit": "g", "sigma": 0.5, "null": 4.5, "level": 0.9},
        priors=["normal(5,1)", "flat[0,inf]"],
    )
    assert display == Display(view="summary", accuracy=0.001, hide="none")


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("format-2/*.toml")), ids=lambda p: p.name)
def test_a_format_2_file_is_saved_again_with_all_that_it_held(path):
    before, after = map(tomllib.loads, (path.read_text("utf-8"), saved.dumps(*saved.load(path))))
    followed = saved.load(path)[0].follow  # Two groups have always followed Δ, whatever this said.
    assert before["experiment"].pop("follow", followed) == followed or followed == "difference"
    for table in before.keys() & {"experiment", "display", "lesson"}:
        assert {key: after[table].get(key) for key in before[table]} == before[table]
    assert after.get("noise") == before.get("noise")


def test_a_newer_file_says_so():
    with pytest.raises(InputError, match="newer bayes-gui"):
        saved.loads(TEXT.replace("format = 2", "format = 3"))


def test_a_file_cut_short_anywhere_is_refused():
    for length in range(len(TEXT) - 1):
        with pytest.raises(InputError):
            saved.loads(TEXT[:length])


@given(
    st.integers(0, len(TEXT)),
    st.integers(0, 12),
    st.sampled_from(["", "[", '"x"', "=", "-1", "nan", "\n", "[]", "{}", "true"]),
)
def test_any_damage_gives_an_experiment_or_a_message(start, length, insert):
    with suppress(InputError):
        assert run(saved.loads(TEXT[:start] + insert + TEXT[start + length :])[0])


@pytest.mark.parametrize("suffix", saved.SUFFIXES)
@given(content=st.binary(max_size=60))
def test_junk_gets_a_message(tmp_path, suffix, content):
    (path := tmp_path / f"junk{suffix}").write_bytes(content)
    with pytest.raises(InputError):
        saved.load(path)


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(tmp_path):
    (path := tmp_path / "old.toml").write_text("old")
    with pytest.raises(InputError, match="No space"), replacing(path) as file:
        file.write(b"half")
        raise OSError(28, "No space left on device")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("old.toml", "old")]
