"""Splits that keep each patient on one side, and work on several of them at once."""

import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple, TypeVar

import numpy as np
from joblib import Parallel, delayed

from rheumdash.engine.arrays import Floats, Indices
from rheumdash.train.learner import Effort

_THREADS = 2

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Split(NamedTuple):
    train: Indices
    test: Indices


def splits(patient: Indices, outcome: Floats, count: int, seed: int) -> list[Split]:
    """Row numbers of `count` folds. Patients are dealt out in order of outcome, so each fold gets its share.

    With as many folds as patients, or more, each patient is left out in turn.
    """
    _, owner = np.unique(patient, return_inverse=True)
    level = np.bincount(owner, outcome) / np.bincount(owner)
    order = np.lexsort((np.random.default_rng(seed).random(len(level)), -level))
    fold = (np.argsort(order) % count)[owner]
    return [Split(np.flatnonzero(fold != held), np.flatnonzero(fold == held)) for held in np.unique(fold)]


def hold_out(patient: Indices, outcome: Floats, share: float, seed: int) -> Split:
    """One split, with about `share` of the patients in its test part. `share` is one over a whole number."""
    return splits(patient, outcome, round(1 / share), seed)[0]


def in_parallel(
    task: Callable[[_Item], _Result], items: Sequence[_Item], effort: Effort, step: str
) -> list[_Result]:
    """Each item's result, in order. Progress is reported from the caller's thread."""
    effort.progress(0, step)
    results: list[_Result] = []
    working, stopped = threading.Semaphore(_THREADS), threading.Event()

    def unless_stopped(item: _Item) -> _Result | None:
        with working:
            return None if stopped.is_set() else task(item)

    # Threads, because worker processes would be handed the patients through files on disk.
    jobs = Parallel(n_jobs=_THREADS, backend="threading", return_as="generator")
    with _filters_kept(), closing(jobs(map(delayed(unless_stopped), items))) as running:
        try:
            for result in running:
                results.append(result)
                effort.progress(len(results) / len(items), step)
        finally:
            # A thread still inside a learner when Python exits would abort the process.
            stopped.set()
            for _ in range(_THREADS):
                working.acquire()
            working.release(_THREADS)
    return results


@contextmanager
def _filters_kept() -> Iterator[None]:
    """scikit-learn's ensembles rebuild the process's warning filters, and in two threads can lose them.

    They then complain of it. So warnings are held back until the filters are restored, and that one dropped.
    """
    with warnings.catch_warnings(record=True) as raised:
        yield
    for each in raised:
        if "sklearn.utils.parallel.delayed" not in str(each.message):
            warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)
