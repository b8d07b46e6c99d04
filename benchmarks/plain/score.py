"""Predictions and SHAP values from the pickles. Each is loaded once, when it is first needed."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import joblib
import numpy as np
import pandas as pd

from benchmarks.plain import features

# Named for the code that trains them, so that a change there is never timed on old pickles.
_RECIPE = crc32(Path(__file__).with_name("train.py").read_bytes())
PICKLES = Path(__file__).resolve().parents[2] / "build" / "plain" / f"{_RECIPE:x}"
MONTHS = (3, 6, 9, 12)
YEARS = (1, 2, 5, 7)
_EXPLAINED = {"nonresponse": "adalimumab", "flare": "12"}


class Fitted(NamedTuple):
    imputer: Any
    estimators: dict[str, Any]
    reference: pd.DataFrame


@cache
def load(model: str) -> Fitted:
    return joblib.load(PICKLES / f"{model}.joblib")


def filled(model: str, patients: pd.DataFrame) -> pd.DataFrame:
    return load(model).imputer.transform(features.inputs(model, patients))


def risks(model: str, rows: pd.DataFrame) -> pd.DataFrame:
    estimators = load(model).estimators
    if model == "infection":
        drugs = features.DRUGS
        each_drug = rows.loc[rows.index.repeat(len(drugs))].assign(drug=np.tile(range(len(drugs)), len(rows)))
        risk = estimators["all"].predict_proba(each_drug)[:, 1]
        return pd.DataFrame(risk.reshape(len(rows), -1), rows.index, drugs)
    if model == "mortality":
        forest = estimators["all"]
        survival = forest.predict_survival_function(rows, return_array=True)
        at = np.searchsorted(forest.unique_times_, YEARS, "right") - 1
        return pd.DataFrame(survival[:, at], rows.index, YEARS)
    return pd.DataFrame(
        {name: each.predict_proba(rows)[:, 1] for name, each in estimators.items()}, rows.index
    )


def explainer(model: str) -> Callable[[pd.DataFrame], Any]:
    import shap

    _, estimators, reference = load(model)
    estimator = estimators[_EXPLAINED.get(model, "all")]
    if model == "mortality":
        # TreeExplainer refuses a survival forest, and shap's default spends seconds compiling itself.
        return partial(shap.KernelExplainer(estimator.predict, reference).shap_values, nsamples=500)
    trees = shap.TreeExplainer(estimator, reference, model_output="probability")
    return partial(trees.shap_values, check_additivity=False)


def shares(explain: Callable[[pd.DataFrame], Any], rows: pd.DataFrame) -> pd.DataFrame:
    values = explain(rows)
    return pd.DataFrame(values[..., 1] if values.ndim == 3 else values, rows.index, rows.columns)


_kept_explainer = cache(explainer)


def predict(
    table: pd.DataFrame, explain: bool = False, models: Iterable[str] = features.INPUTS
) -> pd.DataFrame:
    """One row a patient, from the latest visit where there are several."""
    patients = table.drop_duplicates("id", keep="last")
    results = [patients[["id"]]]
    for model in models:
        in_scope = patients[patients["diagnosis"] == ("axspa" if model == "flare" else "ra")]
        if len(in_scope):
            rows = filled(model, in_scope)
            results.append(risks(model, rows).add_prefix(f"{model}."))
            if explain:
                results.append(shares(_kept_explainer(model), rows).add_prefix(f"{model}.shap."))
    return pd.concat(results, axis=1)
