"""A case's reveal: the model's answer, on the charts of the page that it belongs to."""

from collections.abc import Callable

import streamlit as st

from rheumdash.clinical.patients import Record
from rheumdash.learn.cases import VIEWS
from rheumdash.present import drug_views, figures, response_views, sentences
from rheumdash.present.case_text import Lesson
from rheumdash.present.markup import Html
from rheumdash.ui import drug_tabs, parts, state
from rheumdash.ui.drug_tabs import Plan


def show(lesson: Lesson, topic: str, debrief: Html) -> None:
    model = VIEWS[lesson.case.view].model
    whole = state.result(lesson.tried, [model], lesson.options, explain=[model])
    result = whole[model]
    parts.answer(topic, *_headline(model, result, lesson))
    if debrief:
        st.html(debrief)
    _CHARTS[lesson.case.view](Plan(lesson.tried, lesson.options, whole), result)
    st.subheader("Why", anchor=False)
    parts.why(result["explanation"], more_is_better=model in ("tnfi_response", "mortality"))
    parts.small_print(result, whole["notes"], model)


def _headline(model: str, result: Record, lesson: Lesson) -> list[str]:
    changes = [f"That is with {lesson.changes}."] if lesson.case.what_if else []
    match model:
        case "infection":
            setting = f"Setting: {result['setting']}."
            return [sentences.infection(result), *changes, *sentences.extrapolation(result), setting]
        case "tnfi_response":
            group = result["group"]
            return [sentences.tnfi_response(result, group), sentences.expected_das28(result, group)]
        case "nonresponse":
            return [sentences.nonresponse(result, lesson.tried["drug"]), *changes]
        case "mortality":
            return [sentences.mortality(result), sentences.mortality_context(result)]
    return [sentences.flare(result), sentences.flare_movement(result)]


def _drugs(plan: Plan, _: Record) -> None:
    st.html(drug_views.infection_plot(plan.result, plan.options.lead))


def _response(_: Plan, result: Record) -> None:
    st.html(response_views.scale(result, result["group"]))
    st.html(response_views.strategies(result, result["group"], state.shelf()["tnfi_response"].facts))


def _nonresponse(plan: Plan, result: Record) -> None:
    st.html(drug_views.nonresponse_plot(result, plan.record["drug"]))


def _survival(_: Plan, result: Record) -> None:
    parts.chart(
        figures.survival(result, state.shelf()["mortality"].facts["groups"]),
        "Survival of the three risk groups, this patient and the general population",
    )


def _flare(_: Plan, result: Record) -> None:
    ahead, so_far = st.columns([2, 3], gap="medium")
    with ahead:
        parts.chart(figures.flare_ahead(result), "Chance of a flare by 3, 6, 9 and 12 months")
    with so_far:
        parts.chart(
            figures.flare_history(result["history"], 12), "The forecast at each visit, with BASDAI and ASDAS"
        )


_CHARTS: dict[str, Callable[[Plan, Record], None]] = {
    "drug_choice": _drugs,
    "steroid_dose": lambda plan, _: drug_tabs.steroid(plan),
    "missing_inputs": lambda plan, _: drug_tabs.missing(plan),
    "tnfi_response": _response,
    "nonresponse": _nonresponse,
    "mortality": _survival,
    "flare": _flare,
}
