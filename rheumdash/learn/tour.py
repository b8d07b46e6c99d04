"""The steps of the tour, from `tour.toml`."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from rheumdash.clinical.fields import Value


@dataclass(frozen=True)
class Step:
    """`page` is an address, and `look_at` a CSS selector on it. `what_if` pins the plan and changes it."""

    page: str
    sample: str
    look_at: str
    title: str
    text: str
    what_if: Mapping[str, Value | None] | None = None


STEPS: Final = [
    Step(**entry)
    for entry in tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["step"]
]
