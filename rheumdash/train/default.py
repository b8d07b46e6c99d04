"""The `default` recipe of each model: the paper's outcome and predictors, with its traps mended."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Final

import numpy as np
from sklearn.linear_model import RidgeCV

from rheumdash.engine.arrays import Floats
from rheumdash.engine.bundle import Bundle
from rheumdash.engine.predictor import Scorer
from rheumdash.evaluate import binary, survival
from rheumdash.models import flare, infection, mortality, nonresponse, outcomes, tnfi_response
from rheumdash.models.features import Feature
from rheumdash.models.outcomes import Outcomes
from rheumdash.train import facts, fitting, paper_learners, survival_forest
from rheumdash.train.fitting import Fit
from rheumdash.train.learner import Learner, TrainingError
from rheumdash.train.run import Run

_TNFI_LEARNERS = {
    "etanercept": paper_learners.RANDOM_FOREST,
    "monoclonal": paper_learners.CATBOOST,
    "all": paper_learners.CATBOOST,
}
_NONRESPONSE_LEARNERS = {
    "adalimumab": paper_learners.XGBOOST,
    "certolizumab": paper_learners.SUPPORT_VECTORS,
    "etanercept": paper_learners.RANDOM_FOREST,
    # Assumed: the paper names this drug's learner only in a table that was not available.
    "tocilizumab": paper_learners.XGBOOST,
    "abatacept": paper_learners.RIDGE,
}


def _fit(run: Run, name: str, data: Outcomes, learner: Learner) -> Fit:
    try:
        return fitting.fit(data, learner, run.study_share, run.effort)
    except TrainingError as error:
        raise TrainingError(f"The {name} model cannot be trained. {error}") from error


def _bundle(fits: dict[str, Fit], measures: Callable[[Fit], dict[str, Any]], **more: Any) -> Bundle:
    # Calibration was fitted to these same held-out predictions, so only discrimination says anything.
    reports = {
        name: fit.report | {key: value for key, value in measures(fit).items() if key in ("auroc", "c_index")}
        for name, fit in fits.items()
    }
    return Bundle({name: fit.predictor for name, fit in fits.items()}, {"fits": reports, **more})


def _held_out_probability(fit: Fit) -> Floats:
    return fit.predictor.probability(fit.held_out)


def _binary_measures(fit: Fit) -> dict[str, Any]:
    return binary.summary(fit.sample.outcome, _held_out_probability(fit))


def _infection(run: Run) -> Bundle:
    patients = infection.with_features(run.patients)
    data = outcomes.yes_or_no(patients, infection.FEATURES.values(), patients["infection"])
    fit = _fit(run, "infection", data, paper_learners.RANDOM_FOREST)
    return _bundle({"infection": fit}, _binary_measures, **facts.infection_facts(run, fit.predictor))


def _tnfi_response(run: Run) -> Bundle:
    fits, groups = {}, {}
    changes: dict[str, Scorer] = {}
    for group, drugs in tnfi_response.GROUPS.items():
        patients = tnfi_response.with_features(outcomes.given(run.patients, drugs))
        features = [tnfi_response.FEATURES[name] for name in tnfi_response.PREDICTORS[group]]
        data = outcomes.yes_or_no(patients, features, np.sign(patients["eular_response"]))
        fit = fits[group] = _fit(run, group, data, _TNFI_LEARNERS[group])
        measured = ~np.isnan(patients["das28_change"])
        if measured.sum() < fitting.FEWEST_EVENTS:
            raise TrainingError(
                f"The {group} model needs das28_change for {fitting.FEWEST_EVENTS} patients or more."
            )
        sample = replace(fit.sample, outcome=patients["das28_change"]).keeping(measured)
        ridge, intercept = paper_learners.straight_lines(RidgeCV(np.logspace(-1, 3, 9)), sample)
        fitting.export_error(ridge, sample.rows)
        changes[f"{group}_change"] = ridge.scorer
        groups[group] = {
            "strategies": facts.strategies(data.outcome, _held_out_probability(fit)),
            "change_intercept": intercept,
            "change_sd": float(
                (sample.outcome - ridge.scorer.margin(sample.rows)).std(ddof=len(features) + 1)
            ),
        }
    return replace(_bundle(fits, _binary_measures, groups=groups), scorers=changes)


def _nonresponse(run: Run) -> Bundle:
    fits = {}
    for drug in nonresponse.MODELLED:
        patients = nonresponse.with_features(outcomes.given(run.patients, [drug]))
        data = outcomes.yes_or_no(patients, nonresponse.FEATURES.values(), patients["ineffective"])
        fits[drug] = _fit(run, drug, data, _NONRESPONSE_LEARNERS[drug])
    return _bundle(fits, _binary_measures)


def _mortality(run: Run) -> Bundle:
    time, died = run.patients["followup_years"], run.patients["died"]
    years = facts.years_followed(time)
    data = outcomes.over_time(run.patients, mortality.FEATURES, time, died, years)
    fit = _fit(run, "mortality", data, survival_forest.SURVIVAL_FOREST)

    rows = mortality.forest_rows(fit.sample.rows, fit.predictor.scorer.margin(fit.sample.rows))
    sample = replace(fit.sample, features=[*fit.sample.features, Feature("index", 1)], rows=rows)
    forest, grown = survival_forest.monotone_forest(sample, run.effort)
    ensemble = forest.margin(rows)
    cuts = survival_forest.cut_points(ensemble, sample)
    group = np.searchsorted(cuts, ensemble)

    bundle = _bundle(
        {"hazard": fit},
        lambda fit: {"c_index": survival.c_index(time, died, fit.held_out)},
        cut_points=cuts,
        forest={
            "export_error": fitting.export_error(grown, rows),
            "regrouped_when_made_monotone": float(
                (np.searchsorted(cuts, grown.scorer.margin(rows)) != group).mean()
            ),
        },
        groups=facts.group_curves(run, group, years),
    )
    return replace(bundle, scorers={"forest": forest})


def _flare(run: Run) -> Bundle:
    visits, time, flared = outcomes.time_to_flare(run.patients)
    intervals = len(flare.MONTHS)
    data = outcomes.over_time(visits, flare.FEATURES, time, flared, intervals)
    if len(np.unique(data.interval)) < intervals:
        raise TrainingError("The flare model needs visits that were followed for a year.")
    # One flare is the outcome of every visit in the year before it, but is evidence only once.
    once = min(1, np.nansum(visits["flare"]) / max(data.outcome.sum(), 1))
    fit = _fit(replace(run, study_share=run.study_share * once), "flare", data, paper_learners.LIGHTGBM)
    return _bundle(
        {"hazard": fit},
        lambda fit: {"c_index": survival.c_index(time, flared, fit.held_out)},
    )


RECIPES: Final = {
    "infection": _infection,
    "tnfi_response": _tnfi_response,
    "nonresponse": _nonresponse,
    "mortality": _mortality,
    "flare": _flare,
}
