"""A widget for any field of the registry. The record holds the value; the widget only shows it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import streamlit as st

from rheumdash.clinical.checks import impossible, refusal
from rheumdash.clinical.derive import SCORES, derive
from rheumdash.clinical.fields import FIELDS, Field
from rheumdash.clinical.patients import Patients, Record
from rheumdash.ui import parts, state

_UNKNOWN = "Unknown"
_YES_NO = {"Yes": True, "No": False, _UNKNOWN: None}
_SHORT = {"Rheumatoid arthritis": "RA", "Axial spondyloarthritis": "axSpA"}


def side_panel(first: Sequence[str], folded: Mapping[str, Sequence[str]], in_scenario: bool = False) -> None:
    """The inputs beside a result. A folded group is not even built until it is opened."""
    with st.sidebar:
        form(first, in_scenario)
        for title, names in folded.items():
            with (group := st.expander(title, key=f"group:{title}", on_change="rerun", type="compact")):
                if group.open:
                    form(names, in_scenario)


def form(names: Sequence[str], in_scenario: bool = False) -> None:
    case = state.case()
    record = case.tried if in_scenario else case.record
    with st.container(key=f"fields_{names[0]}"):
        for name in names:
            _widget(FIELDS[name], record, in_scenario)
            if name in case.refused:
                parts.problem(case.refused[name])


def no_to_the_rest(names: Sequence[str]) -> None:
    """Most histories are a few yeses and many noes. The noes are the clinician's word, never a default."""
    case = state.case()
    entered = derive(Patients.from_records([case.record]))
    open_questions = [name for name in names if FIELDS[name].kind == "yes_no" and np.isnan(entered[name][0])]
    answers = dict.fromkeys(open_questions, False)
    st.button(
        "Answer No to the rest", on_click=case.edit, args=(answers,), disabled=not answers, size="small"
    )


def _widget(field: Field, record: Record, in_scenario: bool) -> None:
    case, unit = state.case(), field.shown_unit(state.conventional())
    # On another page it is a new widget, which `_show` must not take to hold the value already.
    key = f"field_{field.name}_{case.number}_{list(field.units).index(unit)}_{state.page()}"
    value = record.get(field.name)
    shared: dict[str, Any] = {
        "key": key,
        "help": field.help or None,
        "on_change": _take,
        "args": (field, key, unit, in_scenario),
    }
    if field.kind == "text":
        _show(key, value or "")
        # A sample's label stays, so that its print-out cannot pass for a real patient's.
        st.text_input(field.label, disabled=case.is_sample, autocomplete="off", **shared)
    elif field.kind in ("number", "count"):
        worked_out = _worked_out(field, record)
        value = value if worked_out is None else worked_out
        _show(key, None if value is None else float(f"{value / field.units[unit]:.5g}"))
        # No limits on the widget: Streamlit would swap a value beyond them without a word.
        st.number_input(
            f"{field.label} ({unit})" if unit else field.label,
            value=None,
            step=10.0 ** -field.decimals_in(unit),
            format="%g",
            placeholder=_UNKNOWN,
            disabled=worked_out is not None,
            **shared,
        )
    else:
        answers = _answers(field)
        _show(key, next((word for word, meaning in answers.items() if meaning == value), None))
        if len(answers) > 4:
            st.selectbox(field.label, answers, index=None, placeholder="None chosen", **shared)
        else:
            st.segmented_control(field.label, answers, required=True, size="small", **shared)


def _answers(field: Field) -> dict[str, Any]:
    if field.kind == "yes_no":
        return _YES_NO
    answers: dict[str, Any] = {_SHORT.get(label, label): choice for choice, label in field.choices.items()}
    return answers if field.required or len(answers) > 4 else answers | {_UNKNOWN: None}


def _worked_out(field: Field, record: Record) -> float | None:
    """A score whose parts are all known: it is shown, and changed only through them."""
    if field.name not in SCORES:
        return None
    parts_only = {name: value for name, value in record.items() if name not in (field.name, "visits")}
    value = derive(Patients.from_records([parts_only]))[field.name][0]
    return None if np.isnan(value) else round(value, field.decimals)


def _show(key: str, shown: Any) -> None:
    # Only on a difference: an assignment is sent to the browser, and would wipe what is being typed.
    if key not in st.session_state or st.session_state[key] != shown:
        st.session_state[key] = shown


def _take(field: Field, key: str, unit: str, in_scenario: bool) -> None:
    case, given = state.case(), st.session_state[key]
    case.refused.pop(field.name, None)
    if field.kind == "text":
        value = given.strip() or None
    elif field.kind in ("yes_no", "choice"):
        value = _answers(field).get(given)
    elif given is not None and impossible(field, np.array(given * field.units[unit])):
        case.refused[field.name] = f"{refusal(field, given, unit)} It was not taken."
        return
    else:
        value = None if given is None else field.decode(given * field.units[unit])
    case.edit({field.name: value}, in_scenario)
