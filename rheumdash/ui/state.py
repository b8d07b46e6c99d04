"""One visitor's patient and choices. Widgets come and go with the page; this is what lasts."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import streamlit as st

from rheumdash.clinical.fields import Value
from rheumdash.clinical.patients import Patients, Record
from rheumdash.engine.bundle import Bundle
from rheumdash.models.assess import assess
from rheumdash.models.options import Options
from rheumdash.models.shelf import SHIPPED, Shelf
from rheumdash.models.what_if import changed
from rheumdash.ui.samples import sample, samples_with

# Models are the only thing that visitors share.
_shelf = SHIPPED


@dataclass
class Case:
    """The loaded patient. Loading another replaces all of it, so nothing of one can pass into the next.

    origin      a "stand-in" is the sample shown before anything is chosen
    refused     by field, why the last value given for it was not taken
    scenario    changes tried against the pinned record; None when nothing is pinned
    drafts      whatever else belongs to this patient, such as unfinished rows of the visit table
    """

    record: Record
    origin: Literal["stand-in", "sample", "own"]
    number: int = 0
    refused: dict[str, str] = field(default_factory=dict)
    scenario: dict[str, Value | None] | None = None
    drafts: dict[str, Any] = field(default_factory=dict)

    @property
    def is_sample(self) -> bool:
        return self.origin != "own"

    @property
    def tried(self) -> Record:
        """The record as the scenario would have it."""
        return changed(self.record, self.scenario or {})

    def edit(self, changes: Mapping[str, Any], in_scenario: bool = False) -> None:
        if in_scenario and self.scenario is not None:
            after = changed(self.tried, changes)
            self.scenario = {
                n: after.get(n) for n in {*after, *self.record} if after.get(n) != self.record.get(n)
            }
        else:
            self.record = changed(self.record, changes)
        self.origin = "sample" if self.is_sample else "own"


def serve_from(models: Shelf) -> None:
    global _shelf
    _shelf = models


def own_models() -> Mapping[str, Bundle]:
    return st.session_state.get("own_models", {})


def use_models(bundles: Mapping[str, Bundle]) -> None:
    """Replace the served models with these, for this visitor alone."""
    st.session_state["own_models"] = dict(bundles)


def shelf() -> Shelf:
    return _shelf.with_bundles(own_models())


def case() -> Case:
    return st.session_state["case"]


def load(record: Record, origin: Literal["stand-in", "sample", "own"] = "own") -> Case:
    """Replace the patient. A real one is kept aside, so that a stray click loses nothing."""
    leaving = st.session_state.get("case")
    if leaving and not leaving.is_sample and leaving.record:
        st.session_state["set_aside"] = leaving
    st.session_state["case"] = Case(record, origin, leaving.number + 1 if leaving else 0)
    return case()


def set_aside() -> Case | None:
    return st.session_state.get("set_aside")


def go_back() -> None:
    earlier = st.session_state.pop("set_aside")
    st.session_state["case"] = replace(earlier, number=load({}).number)


def stand_in(diagnosis: str | None) -> None:
    """Until the visitor picks a patient, each page shows a sample that it has a result for."""
    loaded = st.session_state.get("case")
    if not loaded or (loaded.origin == "stand-in" and diagnosis not in (None, loaded.record["diagnosis"])):
        load(sample(samples_with(diagnosis or "ra")[0]), "stand-in")


def conventional() -> bool:
    return st.session_state.get("units") == "Conventional"


def result(
    record: Record, models: Iterable[str], options: Options | None = None, explain: Container[str] = ()
) -> Record:
    return assess(Patients.from_records([record]), shelf(), options or Options(), models, explain).records()[
        0
    ]
