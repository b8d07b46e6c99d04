"""What happened in the lecture hall, beside the targets."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

_MOST_SLOWDOWN = 3
_MOST_MB = 1000


@dataclass(frozen=True)
class Report:
    """`alone` and `together` are seconds from sending an edit until the last message of its page."""

    visitors: int
    alone: list[float]
    together: list[float]
    errors: list[str]
    wrong_answers: int
    saw_another: int
    before_mb: float
    peak_mb: float
    after_mb: float

    def markdown(self) -> str:
        (median_alone, slow_alone), (median, slow) = (
            1000 * np.percentile(seconds or [np.nan], [50, 95]) for seconds in (self.alone, self.together)
        )
        slowdown = slow / slow_alone
        faults = {
            "Errors": len(self.errors),
            "Answers that differ from the library's": self.wrong_answers,
            "Visitors who were sent another's patient": self.saw_another,
        }
        rows = [
            *((name, count, _target("0", not count)) for name, count in faults.items()),
            ("One visitor's edit: median; 95th percentile", f"{median_alone:.0f}; {slow_alone:.0f} ms", ""),
            ("An edit in the crowd: median; 95th percentile", f"{median:.0f}; {slow:.0f} ms", ""),
            (
                "95th percentile, crowd ÷ one visitor",
                f"{slowdown:.1f}",
                _target(f"At most {_MOST_SLOWDOWN}", slowdown <= _MOST_SLOWDOWN),
            ),
            ("Server memory before they came", f"{self.before_mb:.0f} MB", ""),
            ("At its peak", f"{self.peak_mb:.0f} MB", _target("Under 1 GB", self.peak_mb < _MOST_MB)),
            ("After they left", f"{self.after_mb:.0f} MB", ""),
        ]
        lines = [
            f"| {self.visitors} visitors, {len(self.together)} edits | Measured | Target |",
            "|---|--:|---|",
            *(f"| {name} | {measured} | {target} |" for name, measured, target in rows),
            *(f"\n{count} × {error}" for error, count in Counter(self.errors).items()),
        ]
        return "\n".join(lines)


def _target(words: str, met: bool) -> str:
    return f"{words}: {'met' if met else 'missed'}"
