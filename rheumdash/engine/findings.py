"""What a study of a model found, as plain data that can be stored with the model and drawn later.

Nothing here may be a point per patient: findings travel with a bundle.
"""

from collections.abc import Sequence
from typing import Any, Final, Literal

import msgspec

Section = Literal["cohort", "choices", "performance", "decisions", "explanation", "validation"]
SECTIONS: Final[dict[Section, str]] = {
    "cohort": "The cohort",
    "choices": "Choosing the model",
    "performance": "Performance",
    "decisions": "Decisions",
    "explanation": "What drives it",
    "validation": "In another cohort",
}

# A list, or an array until it is stored. A gap is NaN before storing and None after.
Numbers = Sequence[float | None]


class _Part(msgspec.Struct, frozen=True, omit_defaults=True):
    pass


class Figure(_Part, frozen=True, kw_only=True, tag=True):
    """Figures with one title are variants of each other, such as one a drug. `note` says how to read it."""

    section: Section
    title: str
    variant: str = ""
    note: str = ""


class Table(Figure, frozen=True, kw_only=True):
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


class Line(_Part, frozen=True):
    """`low` and `high` are a band, or whiskers on points. A "reference" is drawn quietly."""

    name: str
    x: Numbers
    y: Numbers
    low: Numbers = ()
    high: Numbers = ()
    style: Literal["line", "step", "points", "reference"] = "line"


class Lines(Figure, frozen=True, kw_only=True):
    """Values are in the units that the labels name. `marks` are labelled places on the x axis."""

    x_label: str
    y_label: str
    lines: Sequence[Line]
    marks: dict[str, float] = {}


class Estimates(_Part, frozen=True):
    """One value a category."""

    name: str
    values: Numbers
    low: Numbers = ()
    high: Numbers = ()


class Bars(Figure, frozen=True, kw_only=True):
    """Bars from zero, or with `points` a forest plot. `reference` is a line across them."""

    label: str
    categories: Sequence[str]
    series: Sequence[Estimates]
    points: bool = False
    reference: float | None = None


class Grid(Figure, frozen=True, kw_only=True):
    """A heat map, one entry of `values` a row. A `centre` makes the colours diverge from it."""

    label: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Numbers]
    centre: float | None = None


class Bands(_Part, frozen=True):
    """One input's patients in bands from its lowest values to its highest, with their SHAP values.

    `low` and `high` are each band's 10th and 90th centiles; `importance` is the mean size over everybody.
    """

    name: str
    importance: float
    labels: Sequence[str]
    share: Numbers
    median: Numbers
    low: Numbers
    high: Numbers


class Swarm(Figure, frozen=True, kw_only=True):
    """A SHAP summary, most important input first."""

    label: str
    inputs: Sequence[Bands]


class Measure(_Part, frozen=True):
    """A headline figure, such as "AUROC". `of` names the part of the model, and `how` the data behind it."""

    name: str
    value: float | None
    low: float | None = None
    high: float | None = None
    of: str = ""
    how: str = ""


class Departure(_Part, frozen=True):
    step: str
    paper: str
    here: str


AnyFigure = Table | Lines | Bars | Grid | Swarm


class Findings(_Part, frozen=True):
    """`cohort` says what they were found in. Training fills it in."""

    measures: Sequence[Measure] = ()
    figures: Sequence[AnyFigure] = ()
    departures: Sequence[Departure] = ()
    cohort: str = ""


def to_json(findings: Findings) -> bytes:
    plain = _rounded(msgspec.to_builtins(findings, enc_hook=lambda array: array.tolist()))
    # Through the types, so that a whole number is stored as it will be when read and stored again.
    return msgspec.json.encode(msgspec.convert(plain, Findings))


def from_json(stored: bytes) -> Findings:
    return msgspec.json.decode(stored, type=Findings)


def _rounded(node: Any) -> Any:
    if isinstance(node, dict):
        return {key: _rounded(value) for key, value in node.items()}
    if isinstance(node, list | tuple):
        return [_rounded(value) for value in node]
    return float(f"{node:.4g}") if isinstance(node, float) else node
