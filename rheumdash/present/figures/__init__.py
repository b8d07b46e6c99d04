"""Plotly figures."""

from rheumdash.present.figures.base import figure, titled
from rheumdash.present.figures.drugs import benefit_and_harm, steroid_curve
from rheumdash.present.figures.flare import flare_ahead, flare_history
from rheumdash.present.figures.mortality import numbers_at_risk, survival

__all__ = [
    "benefit_and_harm",
    "figure",
    "flare_ahead",
    "flare_history",
    "numbers_at_risk",
    "steroid_curve",
    "survival",
    "titled",
]
