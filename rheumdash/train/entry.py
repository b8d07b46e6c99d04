"""The way into training. It can be imported without the `train` extra, and then says how to add it."""

from importlib.util import find_spec
from typing import Final

from rheumdash.clinical.patients import Patients
from rheumdash.engine.bundle import Bundle
from rheumdash.models.progress import Progress

RECIPES: Final = ("default", "paper")
HOW_TO_INSTALL: Final = (
    'Training needs the train extra. Install RheumDash again with it: pip install ".[train]" in a checkout, '
    'or pip install "<path or URL>[train]". Validation and recalibration work without it.'
)
_LIBRARIES = ("catboost", "imblearn", "joblib", "lightgbm", "sklearn", "sksurv", "xgboost")


def is_installed() -> bool:
    return all(map(find_spec, _LIBRARIES))


def trained(model: str, cohort: Patients, recipe: str, quick: bool, seed: int, progress: Progress) -> Bundle:
    try:
        from rheumdash.train import pipelines
        from rheumdash.train.learner import Effort

        return pipelines.train(model, cohort, Effort(seed, quick, progress), recipe)
    except ModuleNotFoundError as error:
        if str(error.name).partition(".")[0] not in _LIBRARIES:
            raise
        raise ModuleNotFoundError(HOW_TO_INSTALL, name=error.name) from None
