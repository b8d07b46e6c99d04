"""From each of the three classification studies to the bundle that serves it."""

from dataclasses import replace
from typing import Any

import numpy as np

from rheumdash.engine.arrays import sigmoid
from rheumdash.engine.bundle import Bundle
from rheumdash.engine.findings import Findings
from rheumdash.engine.predictor import Predictor
from rheumdash.evaluate.binary import auroc
from rheumdash.models import thresholds
from rheumdash.models.nonresponse import FEATURES, MODELLED
from rheumdash.train import facts
from rheumdash.train.paper import (
    infection,
    infection_findings,
    nonresponse,
    nonresponse_findings,
    resampling,
    tnfi_findings,
    tnfi_response,
)
from rheumdash.train.paper.cases import Cases
from rheumdash.train.paper.serving import Stage, fit_report
from rheumdash.train.run import Run


def _part(run: Run, start: float, end: float) -> Run:
    return replace(run, effort=run.effort.part(start, end))


def of_infection(run: Run) -> Bundle:
    study = infection.study(_part(run, 0, 0.7))
    run.effort.progress(0.7, "Scoring the case mixes")
    # The smaller US case mix of a quick run: 500 full-grown trees take most of a minute over the larger.
    served = facts.infection_facts(
        replace(study.run, effort=replace(run.effort, quick=True)), study.predictor
    )
    report = fit_report(study.served.name, study.best.name, study.served.auroc, study.export_error)
    bundle = Bundle({"infection": study.predictor}, {"fits": {"infection": report}, **served})
    if not run.effort.findings:
        return bundle
    run.effort.progress(0.8, "Measuring and drawing")
    drawing = replace(study.run, effort=run.effort.part(0.8, 1))
    return replace(bundle, findings=infection_findings.of(replace(study, run=drawing)))


def of_tnfi_response(run: Run) -> Bundle:
    groups = tnfi_response.study(_part(run, 0, 0.9))
    reports, served = {}, {}
    for name, group in groups.items():
        response, change = group.response, group.change
        discrimination = auroc(response.cases.outcome, response.held_out)
        reports[name] = fit_report(response.learner, response.learner, discrimination, group.export_error)
        served[name] = {
            "strategies": thresholds.strategies(response.cases.outcome, sigmoid(response.held_out)),
            "change_intercept": group.exported_change.intercept,
            "change_sd": float(np.sqrt(tnfi_response.squared_error(change.cases.outcome, change.held_out))),
        }
    return Bundle(
        {name: group.predictor for name, group in groups.items()},
        {"fits": reports, "groups": served},
        {f"{name}_change": group.exported_change.scorer for name, group in groups.items()},
        findings=tnfi_findings.of(_part(run, 0.9, 1), groups) if run.effort.findings else Findings(),
    )


def of_nonresponse(run: Run) -> Bundle:
    drugs = nonresponse.study(_part(run, 0, 0.95))
    predictors, reports, notes = {}, {}, {}
    for name in MODELLED:
        predictors[name], reports[name], notes[name] = _served(run, name, drugs[name])
    return Bundle(
        predictors,
        {"fits": reports, "notes": {name: note for name, note in notes.items() if note}},
        findings=nonresponse_findings.of(_part(run, 0.95, 1), drugs) if run.effort.findings else Findings(),
    )


def _served(run: Run, name: str, drug: nonresponse.Drug) -> tuple[Predictor, dict[str, Any], str]:
    """A drug's predictor, its report, and what a reader of its figure must be told."""
    best = drug.search.best[0].name if drug.search else "model"
    if drug.search and drug.served:
        candidate = drug.served.candidate
        discrimination = drug.search.auroc(drug.search.best_exportable)
        report = fit_report(candidate.method.name, best, discrimination, drug.served.export_error)
        note = (
            f"The {name} model was fitted as if half of all courses failed, as in its paper. "
            "Its figure only ranks patients: it is not their risk, and cannot be set against another drug's."
        )
        return (
            drug.served.predictor,
            report | {"served": True},
            note * (candidate.sampling != resampling.NONE),
        )

    own = len(drug.cases) >= nonresponse.FEWEST_COURSES
    source = drug.run if own else run
    cases = Cases.of(source.patients, [FEATURES["age"]], source.patients["ineffective"])
    note = (
        f"There is no model for {name}: {drug.obstacle}. Its figure is the rate in the training cohort's "
        f"courses of {name if own else 'all drugs'}, and is the same for every patient."
    )
    report = fit_report("one rate for everybody", best, 0.5, 0, drug.obstacle)
    return Stage.of(source, cases).one_rate(), report | {"served": False}, note
