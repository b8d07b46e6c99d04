"""Patients as columns. One patient is a table of one row."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isnan
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rheumdash.clinical.fields import FIELDS, Column, Value

Record = dict[str, Any]
Rows = NDArray[np.intp]


@dataclass(frozen=True)
class _Table:
    columns: Mapping[str, Column]

    def __len__(self) -> int:
        raise NotImplementedError

    def __getitem__(self, name: str) -> Column:
        """A column; all unknown if the table does not hold it."""
        found = self.columns.get(name)
        return np.full(len(self), np.nan) if found is None else found

    def is_(self, name: str, *choices: str) -> Column:
        """1 where a choice field is one of `choices`, 0 where it is another, NaN where unknown."""
        wanted = np.isin(self[name], [FIELDS[name].encode(choice) for choice in choices])
        return np.where(np.isnan(self[name]), np.nan, wanted)

    def with_columns(self, **columns: ArrayLike) -> Self:
        """A copy with these columns replaced. A single number goes to every row."""
        filled = {name: np.full(len(self), values, dtype=float) for name, values in columns.items()}
        return replace(self, columns={**self.columns, **filled})

    def _decoded(self, names: Iterable[str], into: list[Record]) -> list[Record]:
        for name in names:
            if name in self.columns:
                decode = FIELDS[name].decode
                decoded: dict[float, Value] = {}
                for record, number in zip(into, self.columns[name].tolist(), strict=True):
                    if number in decoded:
                        record[name] = decoded[number]
                    elif not isnan(number):
                        record[name] = decoded[number] = decode(number)
        return into


@dataclass(frozen=True)
class Visits(_Table):
    """Dated visits, ordered by patient and then by date. `owner` is each visit's row in `Patients`."""

    owner: Rows

    @classmethod
    def ordered(cls, columns: Mapping[str, Column], owner: Rows) -> Self:
        order = np.lexsort((columns.get("visit_date", np.zeros(len(owner))), owner))
        return cls({name: values[order] for name, values in columns.items()}, owner[order])

    def __len__(self) -> int:
        return len(self.owner)

    def take(self, rows: Rows) -> Self:
        return type(self)({name: values[rows] for name, values in self.columns.items()}, self.owner[rows])

    def records(self) -> list[Record]:
        names = dict.fromkeys(["visit_date", *FIELDS])
        return self._decoded(names, [{} for _ in range(len(self))])


@dataclass(frozen=True)
class Patients(_Table):
    """Checked patients in stored units. `ids` holds text, empty where none was given."""

    ids: NDArray[np.object_]
    visits: Visits = field(default_factory=lambda: Visits({}, np.empty(0, np.intp)))

    @classmethod
    def from_records(cls, records: Sequence[Record]) -> Self:
        """From records that are already valid, such as those of `records`. Files go through `intake`."""
        visits = [(row, visit) for row, record in enumerate(records) for visit in record.get("visits", ())]
        return cls(
            _encoded(records),
            np.array([record.get("id", "") for record in records], dtype=object),
            Visits.ordered(
                _encoded([visit for _, visit in visits]), np.array([row for row, _ in visits], dtype=np.intp)
            ),
        )

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def visit_bounds(self) -> Rows:
        """Patient `i` has the visits from `visit_bounds[i]` up to `visit_bounds[i + 1]`."""
        return np.searchsorted(self.visits.owner, np.arange(len(self) + 1))

    def latest_visits(self) -> tuple[Rows, Rows]:
        """The patients who have a visit, and the position in `visits` of each one's latest."""
        seen = np.flatnonzero(np.diff(self.visit_bounds))
        return seen, self.visit_bounds[seen + 1] - 1

    def take(self, rows: ArrayLike) -> Self:
        """The patients at these positions, with their visits. A position may repeat."""
        rows = np.asarray(rows, dtype=np.intp)
        first, counts = self.visit_bounds[rows], np.diff(self.visit_bounds)[rows]
        owner = np.repeat(np.arange(len(rows)), counts)
        within = np.arange(len(owner)) - np.repeat(np.cumsum(counts) - counts, counts)
        visits = replace(self.visits.take(first[owner] + within), owner=owner)
        return type(self)(
            {name: values[rows] for name, values in self.columns.items()}, self.ids[rows], visits
        )

    def parts(self, size: int = 5000) -> Iterator[Self]:
        """The patients a block at a time, so that memory does not grow with the list."""
        for start in range(0, len(self), size):
            yield self if len(self) <= size else self.take(np.arange(start, min(start + size, len(self))))

    def records(self) -> list[Record]:
        """Each patient as in a JSON patient file: what is unknown is absent."""
        records = self._decoded(FIELDS, [{"id": label} if label else {} for label in self.ids])
        for row, visit in zip(self.visits.owner.tolist(), self.visits.records(), strict=True):
            records[row].setdefault("visits", []).append(visit)
        return records


def _encoded(records: Sequence[Record]) -> dict[str, Column]:
    names = dict.fromkeys(name for record in records for name in record if name not in ("id", "visits"))
    return {name: np.array([FIELDS[name].encode(record.get(name)) for record in records]) for name in names}
