"""The product and its peers, interleaved in one run: `python tests/benchmarks [NAME ...]`."""

import os
import sys
import tempfile

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["XDG_CONFIG_HOME"] = tempfile.mkdtemp()

import drawing
import health
import sampling
import two_unknowns

BENCHMARKS = {
    "frames": drawing.frames,
    "draws": sampling.draws,
    "qmc": sampling.qmc,
    "metropolis": sampling.metropolis,
    "hmc": two_unknowns.hmc,
    "script": two_unknowns.script,
    "exact": two_unknowns.exact,
    "views": drawing.views,
    "edit": drawing.edit,
    "export": drawing.export,
    "launch": drawing.launch,
    "playback": health.playback,
    "busy": health.busy,
    "memory": health.memory,
    "combinations": sampling.combinations,
    "calibration": sampling.calibration,
    "verdicts": sampling.verdicts,
    "references": sampling.references,
    "pauses": health.pauses,
    "doors": health.doors,
    "reading": health.reading,
}

for name in sys.argv[1:] or BENCHMARKS:
    BENCHMARKS[name]()
