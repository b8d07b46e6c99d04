"""Measures for censored times to an event."""

import numpy as np

from rheumdash.engine.arrays import Floats, Indices


def c_index(time: Floats, event: Floats, risk: Floats) -> float:
    """Harrell's C: how often the earlier of two comparable subjects had the higher risk.

    A subject censored at the moment of another's event counts as outliving them.
    """
    order = np.lexsort((-event, time))
    time, died, rank = time[order], event[order] == 1, np.unique(risk[order], return_inverse=True)[1]
    deaths = time[died]
    later = (
        np.searchsorted(time, deaths)
        + np.searchsorted(deaths, deaths, "right")
        - np.searchsorted(deaths, deaths)
    )
    pairs = (len(time) - later).sum()
    below_or_tied = _count_below(rank, np.tile(later, 2), np.append(rank[died], rank[died] + 1))
    return below_or_tied / 2 / float(pairs) if pairs else np.nan


def _count_below(rank: Indices, start: Indices, limit: Indices) -> int:
    """Over all queries, the ranks from position `start` on that are under `limit`, in n log² n steps.

    Such a rank agrees with the limit down to some bit, where it has 0 and the limit has 1.
    """
    size, total = len(rank), 0
    for bit in range(int(limit.max(initial=0)).bit_length()):
        keys, asks = np.sort((rank >> bit) * size + np.arange(size)), (limit >> bit) & 1 == 1
        block = ((limit[asks] >> bit) - 1) * size
        total += int((np.searchsorted(keys, block + size) - np.searchsorted(keys, block + start[asks])).sum())
    return total


def kaplan_meier(time: Floats, event: Floats, at: Floats) -> tuple[Floats, Floats, Indices]:
    """Survival, Greenwood's variance of its logarithm, and the number still at risk, at each of `at`."""
    ordered = np.sort(time)
    times, deaths = np.unique(time[event == 1], return_counts=True)
    at_risk = len(time) - np.searchsorted(ordered, times)
    survival = np.cumprod(np.append(1, 1 - deaths / at_risk))
    variance = np.cumsum(np.append(0, deaths / at_risk / np.maximum(at_risk - deaths, 1)))
    step = np.searchsorted(times, at, "right")
    return survival[step], variance[step], len(time) - np.searchsorted(ordered, at)


def band(survival: Floats, reach: Floats) -> tuple[Floats, Floats]:
    """Log-log limits of a survival curve, whose logarithm is known to within `reach`."""
    power = np.exp(np.minimum(reach / np.maximum(-np.log(np.maximum(survival, 1e-9)), 1e-9), 20))
    return survival**power, survival ** (1 / power)


def by_horizon(time: Floats, event: Floats, horizon: float) -> tuple[Floats, Floats]:
    """Whether the event had come by the horizon, and each subject's inverse chance of being seen that long.

    Those censored sooner weigh nothing. The weighted share with the event is then Kaplan-Meier's.
    """
    came = (event == 1) & (time <= horizon)
    times, lost = np.unique(time[event == 0], return_counts=True)
    # At a tie, events come before censoring.
    at_risk = len(time) - np.searchsorted(np.sort(time), times, "right") + lost
    seen = np.cumprod(np.append(1, 1 - lost / at_risk))[np.searchsorted(times, np.minimum(time, horizon))]
    return came.astype(float), np.divide(1, seen, out=np.zeros(len(time)), where=came | (time >= horizon))


def split_into_intervals(time: Floats, event: Floats, intervals: int) -> tuple[Indices, Indices, Floats]:
    """One row for each unit interval that a subject was at risk in: the subject, the interval, the outcome.

    An interval that ends in censoring counts if at least half of it was seen, as in an actuarial table.
    """
    reached = np.where(event == 1, np.maximum(np.ceil(time), 1), np.floor(time + 0.5)).astype(np.intp)
    counts = np.minimum(reached, intervals)
    subject = np.repeat(np.arange(len(time)), counts)
    interval = np.arange(len(subject)) - np.repeat(np.cumsum(counts) - counts, counts)
    return subject, interval, event[subject] * (interval == reached[subject] - 1)
