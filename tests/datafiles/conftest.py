import pytest

from bayes_gui.datafiles import read_observations


@pytest.fixture
def read(tmp_path):
    def read(content, written_in="utf-8", **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content.encode(written_in))
        return read_observations(path, **options)

    return read
