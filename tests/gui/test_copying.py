import pytest
from PySide6.QtCore import QLocale
from PySide6.QtGui import QGuiApplication

from bayes_gui import Experiment


@pytest.mark.parametrize(("locale", "mean"), [("de_DE", "2,5"), ("en_GB", "2.5")])
def test_copy_table_writes_numbers_as_the_locales_spreadsheet_reads_them(
    window, settle, locale, mean
):
    window.load(Experiment(values=[1, 2, 3, 4], priors="normal(0.5,9)"))
    settle(window)
    QLocale.setDefault(QLocale(locale))
    try:
        window.outputs.copy_results("tsv")
    finally:
        QLocale.setDefault(QLocale.system())
    lines = QGuiApplication.clipboard().text().splitlines()
    row = dict(zip(*(line.split("\t") for line in lines), strict=True))
    assert (row["data_mean"], row["prior"]) == (mean, "normal(0.5,9)")
