"""Which rows are one patient's, and which of them are visits."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray

from rheumdash.clinical.fields import FIELDS, REQUIRED, Column
from rheumdash.clinical.patients import Rows
from rheumdash.intake.cells import Table
from rheumdash.intake.log import Log
from rheumdash.intake.reading import Question, ignoring, setting_option
from rheumdash.intake.text import counted, listed, quoted

Mask = NDArray[np.bool_]

_RA: Final = FIELDS["diagnosis"].encode("ra")
_COURSE_OUTCOMES: Final = ("infection", "eular_response", "ineffective")


@dataclass(frozen=True)
class Grouping:
    owner: Rows  # each row's patient
    first: Rows  # each patient's first row
    is_visit: Mask  # with a good date or not
    dates: Column


def group_rows(
    table: Table,
    ids: NDArray[np.object_],
    values: Mapping[str, Column],
    rows_without_id: str | None,
    log: Log,
) -> Grouping:
    """Rows with one ID are one patient. Each is a dated visit, but for one that describes today."""
    everyone = np.arange(len(table))
    dates = values.get("visit_date", np.full(len(table), np.nan))
    nested = np.zeros(len(table), dtype=bool) if table.nested is None else table.nested > 0
    is_visit = _visit_rows(table, values, dates, nested, log)

    unnamed = ids == ""
    continues = nested
    # A broken row may be a visit of the patient above, but not in a file that has no visits.
    has_visits = is_visit.any() and any(FIELDS[name].level == "visit" for name in values)
    if table.nested is None and unnamed.any() and has_visits:
        continues = _continuing(unnamed & is_visit, values, dates, rows_without_id, log)
    first_with_id: dict[str, int] = {}
    heads = np.flatnonzero(~continues & ~unnamed)
    anchor = everyone.copy()
    anchor[heads] = list(map(first_with_id.setdefault, ids[heads].tolist(), heads.tolist()))
    if len(first_with_id) < len(heads) and "visit_date" not in log.undecided:
        _separate_repeats(heads[~is_visit[heads]], anchor, table, ids, values, log)
    anchor = anchor[np.maximum.accumulate(np.where(continues, 0, everyone))]
    starts = anchor == everyone
    return Grouping((np.cumsum(starts) - 1)[anchor], np.flatnonzero(starts), is_visit, dates)


def _any_known(values: Mapping[str, Column], names: list[str], rows: int, log: Log) -> Mask:
    """Rows with a value, good or bad, for any of the fields."""
    given = np.zeros(rows, dtype=bool)
    for name in names:
        given |= ~np.isnan(values[name])
    for fault in log.faults:
        given[fault.rows] |= fault.field in names
    return given


def _visit_rows(table: Table, values: Mapping[str, Column], dates: Column, nested: Mask, log: Log) -> Mask:
    """Also refuses a visit with no date, or asks for one if the file has none at all."""
    names = [name for name in values if FIELDS[name].level == "visit" and name != "visit_date"]
    dated = _any_known(values, ["visit_date"] if "visit_date" in values else [], len(table), log)
    undated = _any_known(values, names, len(table), log) & ~dated
    if nested.any():
        undated |= nested & ~dated & _any_known(values, list(values), len(table), log)
    if undated.any() and "visit_date" not in log.undecided:
        labels = listed(FIELDS[name].label for name in names)
        unused = undated & ~nested & (values.get("diagnosis", np.nan) == _RA)
        undated &= ~unused
        if unused.any():
            log.notes.append(
                f"Left out {labels} on {counted(int(unused.sum()), 'row')} with RA and no visit date."
            )
        if "visit_date" in values or nested.any():
            log.refuse(
                np.flatnonzero(undated), "visit_date", lambda _: "A visit needs a date, such as 2026-03-14."
            )
        elif undated.any():
            headers = [column.header for column in log.columns.values() if column.field in names]
            options = setting_option("Today", "visit_date", "today"), ignoring("Leave them out", headers)
            log.questions.append(
                Question("", f"The file has {labels}, but no visit date. When was the visit?", options)
            )
            log.undecided.add("visit_date")
    is_visit = dated | undated | nested
    is_visit[list(table.broken)] = True
    return is_visit


def _continuing(
    candidates: Mask, values: Mapping[str, Column], dates: Column, answer: str | None, log: Log
) -> Mask:
    """Visits with no ID that belong to the row above, as under merged cells: they have no details."""
    candidates[0] = False
    details = [name for name in REQUIRED if name in log.headers and name in values]
    # Age may be written at every visit even where the rest is not.
    details = [name for name in details if name != "age"] or details
    described = _any_known(values, details, len(dates), log) | (not details)
    blank = np.full(len(dates), np.nan)
    diagnosis, age, sex = (values.get(name, blank) for name in ("diagnosis", "age", "sex"))
    alike = candidates & described & (diagnosis != _RA)
    years = np.abs(np.diff(dates)) / 365.25
    alike[1:] &= (
        (np.diff(diagnosis) == 0) & (np.diff(sex) == 0) & (years > 0) & (np.abs(np.diff(age)) <= years + 1)
    )
    if alike.any() and answer is None:
        options = (
            setting_option("Visits of the patient above", "rows_without_id", "visits"),
            setting_option("Separate patients", "rows_without_id", "patients"),
        )
        text = "Dated rows with no ID match the row above in diagnosis, sex and age. What are they?"
        log.questions.append(Question("", text, options))
    continues = (candidates & ~described) | (alike & (answer == "visits"))
    if continues.any():
        log.notes.append(
            f"Took {counted(int(continues.sum()), 'row')} with no ID as visits of the patient above."
        )
    return continues


def _separate_repeats(
    undated: Rows,
    anchor: Rows,
    table: Table,
    ids: NDArray[np.object_],
    values: Mapping[str, Column],
    log: Log,
) -> None:
    """Two undated rows with one ID are two records, and neither can be preferred.

    In a cohort they are a patient's courses, if each has its own drug and an outcome.
    """
    repeated = undated[np.bincount(anchor[undated], minlength=len(anchor))[anchor[undated]] > 1]
    rows_of: dict[str, list[int]] = {}
    for row in repeated.tolist():
        rows_of.setdefault(ids[row], []).append(row)
    later = [row for rows in rows_of.values() for row in rows[1:]]
    anchor[later] = later

    def explain(row: int) -> str:
        places = ", ".join(table.place(each).lower() for each in rows_of[ids[row]][:5])
        return f"The ID {quoted(ids[row])} is repeated ({places}) with no visit date to tell the rows apart."

    drug = values.get("drug", np.full(len(table), np.nan))
    is_course = _any_known(values, [name for name in _COURSE_OUTCOMES if name in values], len(table), log)
    is_course &= ~np.isnan(drug)
    unclear = [rows for rows in rows_of.values() if len(set(drug[rows][is_course[rows]])) < len(rows)]
    log.refuse(np.array(sorted(row for rows in unclear for row in rows), dtype=np.intp), "id", explain)
