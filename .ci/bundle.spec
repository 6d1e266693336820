# What .ci/bundle gives PyInstaller, which supplies the capitalised names and `workpath`.
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from bayes_gui.text.language import LANGUAGES
from bayes_gui.version import VERSION

ROOT = Path(SPECPATH).parent
UNUSED_MODULES = [
    *(f"PySide6.Qt{name}" for name in ("Network", "DBus", "Qml", "Quick", "Test", "UiTools")),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "tkinter", "matplotlib", "setuptools", "pytest"),
]
ours = "|".join(LANGUAGES)
UNUSED_FILES = re.compile(
    "|".join(
        [
            r"Qt6?(Network|Qml|Quick|Pdf|VirtualKeyboard|Egl)",
            r"opengl32sw",  # Nothing is painted with OpenGL.
            r"plugins/(egldeviceintegrations|generic|networkinformation|tls)/",
            r"plugins/platforms/.*(eglfs|linuxfb|minimal|vkkhr|vnc|direct2d)",
            r"plugins/imageformats/(?!.*svg)",  # PNG is built in.
            rf"PySide6/.*translations/(?!qtbase_({ours})\.)",
            rf"babel/locale-data/(?!(root|en_US.*|{ours})\.dat)",
        ]
    )
)


def icon():
    """As a PNG, which PyInstaller converts to each system's own format."""
    drawing, path = QImageReader(str(ROOT / "resources" / "icon.svg")), Path(workpath, "icon.png")
    drawing.setScaledSize(QSize(512, 512))
    if not drawing.read().save(str(path)):
        sys.exit(f"The icon could not be drawn: {drawing.errorString()}")
    return str(path)


def used(files):
    return [file for file in files if not UNUSED_FILES.search(Path(file[0]).as_posix())]


found = Analysis(
    [str(ROOT / "bayes_gui" / "__main__.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "resources"), "bayes_gui_resources"),
        # Without its table of Sobol directions, scipy only prints an error, and goes on.
        *collect_data_files("scipy", includes=["stats/*.npz"]),
    ],
    # These are imported by name, or by compiled code, where PyInstaller cannot see it.
    hiddenimports=[*collect_submodules("bayes_gui_resources"), *collect_submodules("chardet")],
    excludes=UNUSED_MODULES,
)
code, picture = PYZ(found.pure), icon()
# Only Windows and macOS tell a program with a console from one without.
consoles = {"bayes-gui": True} | ({} if sys.platform == "linux" else {"bayes-gui-window": False})
programs = [
    EXE(code, found.scripts, name=name, console=console, icon=picture, exclude_binaries=True)
    for name, console in consoles.items()
]
folder = COLLECT(
    *programs,
    used(found.binaries),
    used(found.datas),
    [("icon.png", picture, "DATA")],
    name="bayes-gui",
)
if sys.platform == "darwin":
    keys = {"CFBundleExecutable": "bayes-gui-window", "LSBackgroundOnly": False}
    BUNDLE(folder, name="bayes-gui.app", icon=picture, version=VERSION, info_plist=keys)
