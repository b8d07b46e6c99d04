"""The `paper` recipe: each study's own method in full, on parts that the five share."""

from collections.abc import Callable
from typing import Final

from rheumdash.engine.bundle import Bundle
from rheumdash.train.paper import bundles, flare, mortality
from rheumdash.train.run import Run

RECIPES: Final[dict[str, Callable[[Run], Bundle]]] = {
    "infection": bundles.of_infection,
    "tnfi_response": bundles.of_tnfi_response,
    "nonresponse": bundles.of_nonresponse,
    "mortality": mortality.train,
    "flare": flare.train,
}
