"""From a table with an outcome to a calibrated predictor: the steps that all five models share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from rheumdash.engine.arrays import Floats, Indices, sigmoid
from rheumdash.engine.impute import Imputer
from rheumdash.engine.predictor import Predictor, Scorer
from rheumdash.evaluate.binary import log_losses, logistic_fit
from rheumdash.models.features import Feature
from rheumdash.models.outcomes import Outcomes
from rheumdash.train import sweeps
from rheumdash.train.additive import ADDITIVE
from rheumdash.train.learner import Effort, Fitted, Learner, Sample, TrainingError

FEWEST_EVENTS: Final = 20
EXPORT_TOLERANCE: Final = 1e-5

_FOLDS = 3
_REFERENCE_ROWS = 128
# A learner clearly loses when its held-out log loss is worse by two standard errors and by this share.
_CLEAR_LOSS = 0.005
# Hidden and then estimated during training, so that trees learn what an estimate between no and yes is worth.
_HIDDEN_SHARE = 0.03
_ALWAYS_KNOWN = ("age", "sex", "drug", "das28")
# Assumed: prior standard deviation of a slope, in log-odds per standard deviation, when sizing intervals.
_INTERVAL_PRIOR_SD = 0.3


@dataclass(frozen=True)
class Fit:
    """`held_out` is each row's margin from the folds that did not see its patient."""

    predictor: Predictor
    sample: Sample
    held_out: Floats
    report: dict[str, Any]


@dataclass(frozen=True)
class _Candidate:
    name: str
    scorer: Scorer
    offsets: Floats
    held_out: Floats
    losses: Floats
    export_error: float


def fit(data: Outcomes, paper_learner: Learner, study_share: float, effort: Effort) -> Fit:
    """Fit the paper's learner and the additive one, and keep the paper's unless it fails or clearly loses.

    `study_share` is the real study's size over this cohort's: 1 for real patients.
    """
    require_events(data)
    rng = np.random.default_rng(effort.seed)
    sample, imputer = sample_of(data, rng)
    rows = sample.rows

    fold = (rng.permutation(data.patient.max() + 1) % _FOLDS)[data.patient]
    paper, additive = (
        _cross_validated(learner, sample, fold, effort) for learner in (paper_learner, ADDITIVE)
    )
    swept = sample.rows[rng.permutation(len(rows))[:200]]
    objections = sweeps.faults(paper.scorer, lambda margin: sigmoid(margin + paper.offsets[0]), sample, swept)
    excess = paper.losses - additive.losses
    if excess.mean() > max(2 * excess.std() / np.sqrt(len(excess)), _CLEAR_LOSS * additive.losses.mean()):
        objections.insert(0, f"its held-out log loss is {excess.mean() / additive.losses.mean():.1%} worse")
    chosen = additive if objections else paper

    report = {
        "learner": chosen.name,
        "paper_learner": paper.name,
        "objections": objections,
        "log_loss": {each.name: float(each.losses.mean()) for each in (paper, additive)},
        "export_error": max(paper.export_error, additive.export_error),
    }
    predictor = predictor_of(sample, imputer, chosen.scorer, chosen.offsets, study_share, rng)
    return Fit(predictor, sample, chosen.held_out, report)


def require_events(data: Outcomes, fewest: int = FEWEST_EVENTS) -> None:
    """Counts patients, since one flare is the outcome of several visits."""
    for state, words in ((1, "with"), (0, "without")):
        if (found := len(np.unique(data.patient[data.row_of[data.outcome == state]]))) < fewest:
            raise TrainingError(f"{fewest} patients {words} the outcome are needed; there are {found}.")


def sample_of(data: Outcomes, rng: np.random.Generator) -> tuple[Sample, Imputer]:
    """The usable inputs, completed by the imputer that will serve them."""
    features, rows = _informative(data.features, data.rows)
    imputer = _imputer(features, rows)
    may_hide = np.array([feature.name not in _ALWAYS_KNOWN for feature in features])
    hidden = np.where(may_hide & (rng.random(rows.shape) < _HIDDEN_SHARE), np.nan, rows)
    return Sample(features, _filled(imputer, hidden), data.row_of, data.interval, data.outcome), imputer


def predictor_of(
    sample: Sample,
    imputer: Imputer,
    scorer: Scorer,
    offsets: Floats,
    study_share: float,
    rng: np.random.Generator,
) -> Predictor:
    """A scorer of the sample's columns, with what serving needs: intervals, gaps and reference rows."""
    slopes, covariance = _uncertainty(sample, imputer, scorer.margin(sample.rows), offsets, study_share)
    shortfalls = _shortfalls(sample.rows[rng.permutation(len(sample.rows))[:10_000]], imputer, scorer)
    names, reference = tuple(feature.name for feature in sample.features), _reference(sample, scorer, rng)
    return Predictor(names, scorer, imputer, offsets, slopes, covariance, shortfalls, reference)


def export_error(fitted: Fitted, rows: Floats) -> float:
    """The largest gap between the export and the library's own model. Too large a gap stops training."""
    rows = rows[:5000].astype(np.float32).astype(float)
    error = float(abs(fitted.scorer.margin(rows) - fitted.native(rows)).max())
    if not error <= EXPORT_TOLERANCE:
        raise TrainingError(f"The exported model differs from the fitted one by {error:.2g}.")
    return error


def _informative(features: Sequence[Feature], rows: Floats) -> tuple[list[Feature], Floats]:
    """Without the inputs that the cohort hardly records or that never vary in it."""
    table = pd.DataFrame(rows)
    kept = (table.count() >= FEWEST_EVENTS) & (table.std() > 0)
    kept |= np.array([feature.role == "category" for feature in features])
    if not kept.any():
        raise TrainingError("The cohort holds none of this model's predictors.")
    return [feature for feature, keep in zip(features, kept, strict=True) if keep], rows[:, kept.to_numpy()]


def _imputer(features: Sequence[Feature], rows: Floats) -> Imputer:
    table = pd.DataFrame(rows)
    pairwise = table.sample(min(len(rows), 50_000), random_state=0).corr(min_periods=FEWEST_EVENTS).fillna(0)
    # Correlations from different pairs of rows need not fit together; flooring the eigenvalues mends that.
    values, vectors = np.linalg.eigh(pairwise.to_numpy())
    mended = (vectors * np.maximum(values, 0.05)) @ vectors.T
    graded = table.nunique() <= 12
    low = table.quantile(0.0005, interpolation="lower").mask(graded, table.min())
    high = table.quantile(0.9995, interpolation="higher").mask(graded, table.max())
    for column, feature in enumerate(features):
        if feature.role == "category":
            low[column], high[column] = feature.codes[[0, -1]]
    return Imputer(
        table.mean().to_numpy(),
        table.std().replace(0, 1).to_numpy(),
        mended / np.sqrt(np.outer(mended.diagonal(), mended.diagonal())),
        low.to_numpy(),
        high.to_numpy(),
        np.array([float(feature.direction) for feature in features]),
        np.array([feature.role in ("predictor", "context") for feature in features]),
    )


def _filled(imputer: Imputer, rows: Floats) -> Floats:
    blocks = np.array_split(rows, 1 + len(rows) // 20_000)
    return np.vstack([imputer.fill(block, np.zeros(rows.shape[1]))[0] for block in blocks])


def _cross_validated(learner: Learner, sample: Sample, fold: Indices, effort: Effort) -> _Candidate:
    """Fit on everything, and calibrate on predictions for patients whom each fold's model had not seen."""
    parts = [sample, *(sample.keeping(fold != held) for held in range(_FOLDS))]
    # Threads, because worker processes would be handed the patients through files on disk.
    whole, *folds = Parallel(n_jobs=2, prefer="threads")(delayed(learner.fit)(part, effort) for part in parts)
    raw, usual = np.empty(len(fold)), whole.scorer.margin(sample.rows).mean()
    for held, fitted in enumerate(folds):
        margin = fitted.scorer.margin(sample.rows)
        raw[fold == held] = (margin - margin.mean())[fold == held]
    spread = raw.std() or 1.0
    design = np.column_stack([raw[sample.row_of] / spread, sample.interval_flags])
    calibration = logistic_fit(design, sample.outcome)
    if calibration[0] < 0:
        # No signal: a negative slope would turn every direction round.
        calibration = np.append(0, logistic_fit(design[:, 1:], sample.outcome))
    slope = float(calibration[0] / spread)
    losses = log_losses(sample.outcome, sigmoid(design @ calibration))
    scorer, offsets = whole.scorer.scaled(slope), calibration[1:] - slope * usual
    return _Candidate(
        learner.name, scorer, offsets, slope * (raw + usual), losses, export_error(whole, sample.rows)
    )


def _uncertainty(
    sample: Sample, imputer: Imputer, margin: Floats, offsets: Floats, study_share: float
) -> tuple[Floats, Floats]:
    """The scorer's linear summary, and the covariance that a study of the real size would give it."""
    estimated = np.array([True, *(feature.role in ("predictor", "choice") for feature in sample.features)])
    design = np.column_stack([np.ones(len(margin)), imputer.standardised(sample.rows)]) * estimated
    p = sigmoid(margin[sample.row_of] + offsets[sample.interval])
    weight = study_share * np.bincount(sample.row_of, p * (1 - p), len(margin))
    prior = np.diag(np.append(0, np.full(len(sample.features), _INTERVAL_PRIOR_SD**-2)))
    covariance = np.linalg.inv(design.T @ (design * weight[:, None]) + prior) * np.outer(estimated, estimated)
    return np.linalg.lstsq(design, margin)[0][1:], covariance


def _shortfalls(rows: Floats, imputer: Imputer, scorer: Scorer) -> Floats:
    each_hidden = (np.where(column, np.nan, rows) for column in np.eye(rows.shape[1], dtype=bool))
    return scorer.margin(rows).mean() - np.array(
        [scorer.margin(_filled(imputer, h)).mean() for h in each_hidden]
    )


def _reference(sample: Sample, scorer: Scorer, rng: np.random.Generator) -> Floats:
    """Rows that stand for the cohort, spread evenly over its range of risk, and that are nobody's record.

    Each column is shuffled among patients of about the same risk, so a bundle can be shared.
    """
    margin = scorer.margin(sample.rows)
    bands = np.array_split(np.argsort(margin), min(_REFERENCE_ROWS, max(1, len(margin) // 20)))
    picked = []
    for band in bands:
        shuffled = rng.permuted(sample.rows[band], axis=0)
        # Shuffling spreads the risk, so the rows nearest the band's own mean odds are the ones kept.
        distance = abs(scorer.margin(shuffled) - np.log(np.exp(margin[band]).mean()))
        picked.append(shuffled[np.argsort(distance)[: _REFERENCE_ROWS // len(bands)][: len(band) // 4]])
    return np.vstack(picked)
