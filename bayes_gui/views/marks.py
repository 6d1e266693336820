"""What is drawn in a plot. Marks have roles; the theme gives them colours."""

from dataclasses import dataclass, field
from enum import Enum, auto

from bayes_gui.inference.arrays import Floats


class Role(Enum):
    ESTIMATE = auto()
    SPREAD = auto()
    INTERVAL = auto()
    ERROR_BAND = auto()
    ERROR = auto()
    HISTOGRAM = auto()
    TRUTH = auto()
    EXACT = auto()
    GUIDE = auto()
    NULL = auto()
    PRIOR = auto()
    LIKELIHOOD = auto()
    POSTERIOR = auto()
    MAP = auto()
    MAXIMUM_LIKELIHOOD = auto()
    DRAW = auto()
    NEWEST = auto()
    POINT = auto()
    TRIAL = auto()
    FAILED_TRIAL = auto()
    FIT = auto()
    ACTUAL = auto()
    PROPOSAL = auto()
    DATA = auto()
    PREDICTIVE = auto()
    REPLICATE = auto()
    CONTOUR = auto()
    WARM_UP = auto()
    CHAIN_1 = auto()
    CHAIN_2 = auto()
    CHAIN_3 = auto()
    CHAIN_4 = auto()
    MOVE = auto()
    REJECTED = auto()
    REJECTED_MOVE = auto()
    DIVERGENT = auto()
    REMARK = auto()
    CREDIBLE = auto()
    CONFIDENCE = auto()
    MISS = auto()
    AUTOCORRELATION = auto()
    PREVIOUS = auto()
    EARLIER = auto()
    LATEST = auto()
    EVIDENCE = auto()

    @property
    def layer(self) -> str:
        """Its name where layers are chosen."""
        return self.name.lower().replace("_", "-")


@dataclass(frozen=True, eq=False)
class Line:
    role: Role
    label: str
    x: Floats
    y: Floats
    opacity: float = field(default=1.0, kw_only=True)
    """Relative to the role's own."""
    series: int | None = field(default=None, kw_only=True)
    """In an overlay, the case whose colour it takes; −1 for that of no case."""


@dataclass(frozen=True, eq=False)
class Bars:
    """Upright intervals, each a little under one unit of x wide."""

    role: Role
    label: str
    x: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class Band:
    role: Role
    label: str
    x: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class Dots:
    role: Role
    label: str
    x: Floats
    y: Floats
    size: float = field(default=1.0, kw_only=True)
    """Relative to the role's own."""


@dataclass(frozen=True, eq=False)
class Path:
    """A line that may double back, as a contour does. NaN lifts the pen."""

    role: Role
    label: str
    x: Floats
    y: Floats
    size: float = field(default=1.0, kw_only=True)


@dataclass(frozen=True, eq=False)
class Text:
    """Words inside a plot. Its place is in fractions of the plot, and it keeps within it."""

    role: Role
    text: str
    across: float = 0.0
    up: float = 1.0
    label = ""


@dataclass(frozen=True, eq=False)
class Rule:
    """A line right across the plot."""

    role: Role
    label: str
    value: float
    vertical: bool = False
    series: int | None = field(default=None, kw_only=True)


Mark = Line | Bars | Band | Dots | Path | Rule | Text
