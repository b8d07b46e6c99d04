"""What was measured, as Markdown tables, and their places in docs/performance.md."""

import platform
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

import psutil

MEGABYTE = 1e6
DOCUMENT = Path(__file__).parents[1] / "docs" / "performance.md"
# A slow action is steadier than a quick one, so it is not repeated past this many seconds.
_PATIENCE = 10

Figures = dict[str, float]


class Row(NamedTuple):
    """Seconds on each side, then the targets that apply."""

    action: str
    ours: float
    plain: float | None = None
    floor: float | None = None
    times_as_fast: float | None = None
    times_the_floor: float | None = None
    most_seconds: float | None = None

    def verdicts(self) -> dict[str, bool]:
        found = {}
        if self.times_as_fast:
            found[f"{self.times_as_fast:g} × as fast"] = self.plain / self.ours >= self.times_as_fast
        if self.times_the_floor:
            found[f"{self.times_the_floor:g} × the floor"] = self.ours / self.floor <= self.times_the_floor
        if self.most_seconds:
            found[f"{self.most_seconds:g} s"] = self.ours <= self.most_seconds
        return found


def medians(measure: Callable[[int], Figures], times: int, patience: float = _PATIENCE) -> Figures:
    """The median of each figure, over turns numbered from 0."""
    started, turns = perf_counter(), [measure(0)]
    while len(turns) < times and perf_counter() - started < patience:
        turns.append(measure(len(turns)))
    return {name: median(turn[name] for turn in turns) for name in turns[0]}


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    processor = next(
        (line.split(": ")[1] for line in lines if line.startswith("model name")), platform.machine()
    )
    return (
        f"{processor}, {psutil.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GB, "
        f"{platform.system()}; Python {platform.python_version()}, Streamlit {version('streamlit')}"
    )


def markdown(header: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> str:
    """Columns that hold numbers are set to the right."""
    rows = list(rows)
    worded = [any(isinstance(cell, str) for cell in column) for column in zip(*rows, strict=True)]
    rule = "|" + "|".join("---" if is_text else "--:" for is_text in worded) + "|"
    head, *body = (f"| {' | '.join(map(_cell, row))} |" for row in [header, *rows])
    return "\n".join([head, rule, *body])


def against_targets(rows: Iterable[Row]) -> str:
    def cells(row: Row) -> list[str | float | None]:
        verdicts = (f"{target}: {'met' if met else '**missed**'}" for target, met in row.verdicts().items())
        against_plain = row.plain, row.plain and row.plain / row.ours
        against_floor = row.floor, row.floor and row.ours / row.floor
        return [row.action, row.ours, *against_plain, *against_floor, "; ".join(verdicts)]

    header = ["Seconds", "RheumDash", "Plain", "Plain ÷ ours", "Floor", "Ours ÷ floor", "Target"]
    return markdown(header, map(cells, rows))


def rewritten(document: str, sections: Mapping[str, str]) -> str:
    """With each section's text put between `<!-- name -->` and `<!-- /name -->`."""
    for name, text in sections.items():
        found = re.search(rf"<!-- {name} -->(.*?)<!-- /{name} -->", document, re.DOTALL)
        if not found:
            raise ValueError(f"{DOCUMENT.name} has no markers for {name!r}.")
        document = f"{document[: found.start(1)]}\n\n{text}\n\n{document[found.end(1) :]}"
    return document


def _cell(value: str | float | None) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return f"{value:,.0f}" if value >= 100 or isinstance(value, int) else f"{value:#.3g}"
