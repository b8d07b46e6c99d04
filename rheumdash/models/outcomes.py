"""A cohort as each model sees it: rows of features, with what happened. For training and validation."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rheumdash.clinical.fields import FIELDS
from rheumdash.clinical.history import with_history
from rheumdash.clinical.patients import Patients, Visits
from rheumdash.engine.arrays import Flags, Floats, Indices
from rheumdash.evaluate.survival import split_into_intervals
from rheumdash.models import flare
from rheumdash.models.features import Feature, matrix
from rheumdash.models.shelf import MODELS

OUTCOME_FIELDS = {
    "infection": ("infection", "drug"),
    "tnfi_response": ("eular_response", "drug"),
    "nonresponse": ("ineffective", "drug"),
    "mortality": ("died", "followup_years"),
    "flare": (),
}


class CohortError(ValueError):
    """A cohort that lacks what a model needs, and what that is."""


@dataclass(frozen=True)
class Outcomes:
    """`patient` is each row's owner. Each outcome belongs to a row and to one interval of its follow-up."""

    features: Sequence[Feature]
    rows: Floats
    patient: Indices
    row_of: Indices
    interval: Indices
    outcome: Floats

    def keeping(self, kept: Flags) -> "Outcomes":
        return Outcomes(self.features, self.rows[kept], self.patient[kept], *of_rows(self, kept))


def of_rows(data: Any, kept: Flags) -> tuple[Indices, Indices, Floats]:
    """The `row_of`, `interval` and `outcome` of the kept rows, renumbered."""
    outcomes = kept[data.row_of]
    return (np.cumsum(kept) - 1)[data.row_of[outcomes]], data.interval[outcomes], data.outcome[outcomes]


def owners(patients: Patients) -> Indices:
    """A number for the person behind each row: one may have several courses. A row with no ID is its own."""
    first: dict[str, int] = {}
    return np.array(
        [first.setdefault(label, row) if label else row for row, label in enumerate(patients.ids)], np.intp
    )


def eligible(model: str, patients: Patients) -> Patients:
    """Derived patients in the model's scope whose outcome is known."""
    left_out = [excluded for excluded, _ in MODELS[model].exclusions(patients)]
    left_out += [np.isnan(patients[name]) for name in OUTCOME_FIELDS[model]]
    kept = np.flatnonzero(~np.any(left_out, axis=0))
    if not len(kept):
        needs = ", ".join(OUTCOME_FIELDS[model]) or "visits"
        raise CohortError(
            f"No patient is in the {model} model's scope and has its outcome. It needs: {needs}."
        )
    return patients.take(kept)


def given(patients: Patients, drugs: Iterable[str]) -> Patients:
    return patients.take(
        np.flatnonzero(np.isin(patients["drug"], [FIELDS["drug"].encode(drug) for drug in drugs]))
    )


def yes_or_no(patients: Patients, features: Iterable[Feature], outcome: Floats) -> Outcomes:
    each, features = np.arange(len(patients)), list(features)
    return Outcomes(
        features, matrix(patients, features), owners(patients), each, np.zeros_like(each), outcome
    )


def over_time(
    table: Patients | Visits, features: Mapping[str, Feature], time: Floats, event: Floats, intervals: int
) -> Outcomes:
    patient = table.owner if isinstance(table, Visits) else owners(table)
    listed = list(features.values())
    return Outcomes(listed, matrix(table, listed), patient, *split_into_intervals(time, event, intervals))


def time_to_flare(patients: Patients) -> tuple[Visits, Floats, Floats]:
    """Each visit with its history, the intervals until the next flare or the last visit, and which it was."""
    visits = with_history(patients)
    if not (visits["flare"] == 1).any():
        raise CohortError("No visit is marked as a flare. The flare model needs the field: flare.")
    position, last = np.arange(len(visits)), patients.visit_bounds[visits.owner + 1] - 1
    flares = np.append(position[visits["flare"] == 1], len(visits))
    upcoming = flares[np.searchsorted(flares, position, "right")]
    days = visits["visit_date"][np.minimum(upcoming, last)] - visits["visit_date"]
    return visits, days / flare.INTERVAL_DAYS, (upcoming <= last).astype(float)
