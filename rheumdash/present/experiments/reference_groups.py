"""A waterfall in words, as far as it has been built."""

from typing import Final

from rheumdash.present.numbers import percent, points
from rheumdash.present.waterfall import Waterfall

GROUP_NAMES: Final = {
    "everybody": "Average patient",
    "lowest_risk": "Lowest-risk quarter",
    "highest_risk": "Highest-risk quarter",
    "nearest_in_age": "Quarter nearest in age",
}


def lesson(steps: Waterfall) -> str:
    return (
        f"Start from the {steps.reference.lower()} at {percent(steps.baseline)}, and the bars lead to this "
        f"patient's {percent(steps.value)}. Another start changes the bars, never the end."
    )


def latest_step(steps: Waterfall, shown: int) -> str:
    if not shown:
        return f"Before we know anything of this patient, the risk is the group's: {percent(steps.baseline)}."
    bar = steps.bars[shown - 1]
    so_far = steps.baseline + sum(each.amount for each in steps.bars[:shown])
    return (
        f"Bar {shown} of {len(steps.bars)}. {bar.label}. Against this group, that counts {points(bar.amount, 1)} "
        f"points, which makes {percent(so_far)}{' so far' * (shown < len(steps.bars))}."
    )
