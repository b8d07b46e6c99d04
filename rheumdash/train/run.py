"""One training run, whichever the recipe."""

from dataclasses import dataclass

from rheumdash.clinical.patients import Patients
from rheumdash.train.learner import Effort


@dataclass(frozen=True)
class Run:
    """`patients` are derived and eligible. `study_share` scales a simulated cohort to its paper's size."""

    patients: Patients
    study_share: float
    simulated: bool
    effort: Effort
