"""One model on the Evidence page: its standing, then its card or its figures."""

from pathlib import Path

import streamlit as st
from msgspec.structs import replace

from rheumdash.engine.bundle import DAMAGE, Bundle, BundleError
from rheumdash.engine.findings import Table
from rheumdash.models.shelf import paper_findings
from rheumdash.present.card import Card, card, parameters, view
from rheumdash.ui import findings, parts, state
from rheumdash.ui.findings import Run

_STYLE = f"<style>{Path(__file__).with_name('card.css').read_text(encoding='utf-8')}</style>"


def show(model: str, title: str) -> None:
    topic = f"Evidence: {title}"
    try:
        bundle = state.shelf()[model]
        made = Card.of(bundle)
    except BundleError as error:
        parts.answer(topic, "This model has no card to show.")
        parts.problem(str(error))
        return
    st.html(_STYLE)
    parts.answer(topic, made.verdict, f"Outcome: {made.facts.study['predicts']}")
    st.html(view.results(made))
    st.html(view.footing(made))
    words, figures = st.tabs(["Model card", "Figures"], key="evidence_view", on_change="rerun")
    if words.open:
        with words:
            st.html(view.sections(made))
            with st.container(horizontal=True, vertical_alignment="center"):
                parts.quiet(made.provenance)
                st.download_button(
                    "Download this card",
                    lambda: card(bundle),
                    f"{model}-card.md",
                    "text/markdown",
                    on_click="ignore",
                )
    if figures.open:
        with figures:
            _figures(bundle, made)


def _figures(bundle: Bundle, made: Card) -> None:
    runs, model = [], made.facts.model
    if bundle.findings.figures:
        name = f"This model, by the {made.facts.recipe} recipe" + ", before recalibration" * bool(
            made.facts.recalibrated
        )
        whose = "Our run" if made.facts.simulated else "A run"
        runs.append(Run(bundle.findings, name, f"{whose} on {bundle.findings.cohort}."))
    else:
        parts.quiet("This model was saved without figures. Train it again to get them.")
    if paper := _paper_run(model):
        runs.append(paper)
    findings.compare(runs, f"evidence_{model}")


def _paper_run(model: str) -> Run | None:
    try:
        found = paper_findings(model)
    except DAMAGE:
        parts.problem("The stored results of the paper's recipe are damaged.")
        return None
    if not found:
        return None
    if rows := [each[:5] for each in parameters.of(model) if each.paper_only]:
        columns = ["About", "Parameter", "Value", "Status", "Source or reason"]
        extra = Table(
            section="cohort", title="Parameters that only this recipe needs", columns=columns, rows=rows
        )
        found = replace(found, figures=[*found.figures, extra])
    return Run(found, "The paper's recipe", f"Our run on {found.cohort}, not the paper's own result.")
