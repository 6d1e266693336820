"""pyqtgraph on PySide6, whichever binding the environment names or has installed."""

import os

_VARIABLE = "PYQTGRAPH_QT_LIB"
_wanted = os.environ.get(_VARIABLE)
os.environ[_VARIABLE] = "PySide6"
try:
    import pyqtgraph as pg
finally:  # The user's own programs keep their choice.
    del os.environ[_VARIABLE]
    os.environ.update({} if _wanted is None else {_VARIABLE: _wanted})

__all__ = ["pg"]
