"""The Learn page's experiments, one screen each."""

from importlib import import_module
from typing import Final

EXPERIMENTS: Final = {
    "thresholds": "Thresholds",
    "confounding": "Confounding by indication",
    "calibration": "Calibration",
    "small-samples": "Small samples",
    "waterfall": "Reading a waterfall",
}


def show(slug: str) -> None:
    """Each screen is imported when first shown, since most bring the simulators with them."""
    topic = f"Experiment {list(EXPERIMENTS).index(slug) + 1} · {EXPERIMENTS[slug]}"
    import_module(f"{__name__}.{slug.replace('-', '_')}").show(topic)
