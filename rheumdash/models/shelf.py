"""The five models, and the bundles that they are served from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Final, Protocol

from rheumdash.clinical.patients import Patients
from rheumdash.engine import bundle as bundles
from rheumdash.engine.bundle import MANIFEST, Bundle, BundleError
from rheumdash.models import flare, infection, mortality, nonresponse, tnfi_response
from rheumdash.models.features import Feature
from rheumdash.models.options import Options
from rheumdash.models.scored import Exclusions, Tree
from rheumdash.paths import ARTIFACTS


class Model(Protocol):
    @property
    def FEATURES(self) -> Mapping[str, Feature]: ...

    def exclusions(self, patients: Patients) -> Exclusions: ...

    def score(self, patients: Patients, bundle: Bundle, options: Options) -> Tree: ...


MODELS: Final[dict[str, Model]] = {
    "infection": infection,
    "tnfi_response": tnfi_response,
    "nonresponse": nonresponse,
    "mortality": mortality,
    "flare": flare,
}


@dataclass
class Shelf:
    """Bundles, each loaded when first asked for.

    Those in the folder `own` replace the shipped ones, and those `held` in memory replace both.
    """

    own: Path | None = None
    held: Mapping[str, Bundle] = field(default_factory=dict, repr=False)
    _loaded: dict[str, Bundle] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        if self.own and not any((self.own / model / MANIFEST).is_file() for model in MODELS):
            raise BundleError(
                f"{self.own} holds no model. Give the folder that `rheumdash train --out` wrote to."
            )

    def with_bundles(self, bundles: Mapping[str, Bundle]) -> "Shelf":
        return replace(self, held={**self.held, **bundles}) if bundles else self

    def __getitem__(self, model: str) -> Bundle:
        if model in self.held:
            return self.held[model]
        if model not in self._loaded:
            folder = (self.own if self.own and (self.own / model).is_dir() else ARTIFACTS) / model
            bundle = bundles.load(folder)
            if bundle.facts.get("model") != model:
                raise BundleError(f"The bundle in {folder} is not a {model} model.")
            self._loaded[model] = bundle
        return self._loaded[model]


SHIPPED: Final = Shelf()
