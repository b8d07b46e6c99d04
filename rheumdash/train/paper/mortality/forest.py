"""The random survival forest of Lezcano-Valverde 2017, with its out-of-bag predictions and importances."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Final, NamedTuple

import numpy as np
from sklearn.tree import DecisionTreeRegressor
from sksurv.tree import SurvivalTree
from sksurv.util import Surv

from rheumdash.engine.arrays import Floats, Indices
from rheumdash.engine.trees import Tree
from rheumdash.evaluate.survival import c_index
from rheumdash.models.mortality import MAX_YEARS
from rheumdash.train.learner import Effort
from rheumdash.train.parallel import in_parallel

LOG_RANK: Final = "log-rank"
LOG_RANK_SCORE: Final = "log-rank score"
SMALLEST_LEAF: Final = 3
BATCHES: Final = 5
# The times, in years, at which a forest gives risk.
TIMES: Final = np.arange(1, 4 * MAX_YEARS + 1) / 4

_TREES_A_BATCH = 200
_MONTHS = 12 * MAX_YEARS


class Grown(NamedTuple):
    """The library's tree, and for each leaf its ensemble mortality and its risk by each of `TIMES`."""

    splits: Any
    mortality: Floats
    risk: Floats


class _Batch(NamedTuple):
    """Trees, and sums over those that did not draw each patient.

    Row 0 of `mortality` is for the data as they are, and row `i + 1` for variable `i` shuffled.
    """

    trees: list[Grown]
    left_out: Floats
    mortality: Floats
    risk: Floats


@dataclass(frozen=True)
class Forest:
    rule: str
    time: Floats
    died: Floats
    batches: Sequence[_Batch]

    @cached_property
    def trees(self) -> list[Grown]:
        return [tree for batch in self.batches for tree in batch.trees]

    @cached_property
    def out_of_bag(self) -> tuple[Floats, Floats]:
        """Each training patient's ensemble mortality and risk by `TIMES`, from trees that never saw them."""
        _, left_out, mortality, risk = self._pooled
        return mortality[0] / left_out, risk / left_out[:, None]

    @cached_property
    def error(self) -> float:
        """One minus Harrell's C, out of bag."""
        return self._error(self.out_of_bag[0])

    @cached_property
    def importance(self) -> Floats:
        """How far the error rises when each variable is shuffled among the out-of-bag patients."""
        return self._errors(self._pooled)[1:] - self.error

    def spreads(self) -> tuple[float, Floats]:
        """The standard deviation, between batches, of the error and of each importance."""
        errors = np.array([self._errors(batch) for batch in self.batches])
        return float(errors[:, 0].std(ddof=1)), (errors[:, 1:] - errors[:, :1]).std(axis=0, ddof=1)

    def errors_as_it_grows(self) -> tuple[list[int], list[float]]:
        """The number of trees and the error, after each batch."""
        stages = [_summed(self.batches[:end]) for end in range(1, len(self.batches) + 1)]
        return [len(s.trees) for s in stages], [self._error(s.mortality[0] / s.left_out) for s in stages]

    def mean(self, rows: Floats, of: Callable[[Grown], Floats]) -> Floats:
        """The mean over the trees of a figure of each leaf, with the library finding the leaves."""
        single = np.ascontiguousarray(rows, dtype=np.float32)
        return np.asarray(sum(of(tree)[tree.splits.apply(single)] for tree in self.trees)) / len(self.trees)

    def exported(self, of: Callable[[Grown], Floats]) -> list[Tree]:
        """Trees that add up to that mean."""
        return [
            Tree(s.feature, s.threshold, s.children_left, s.children_right, of(tree) / len(self.trees))
            for tree in self.trees
            for s in [tree.splits]
        ]

    @cached_property
    def _pooled(self) -> _Batch:
        return _summed(self.batches)

    def _error(self, mortality: Floats) -> float:
        return 1 - c_index(self.time, self.died, mortality)

    def _errors(self, batch: _Batch) -> Floats:
        return np.array([self._error(each) for each in batch.mortality / batch.left_out])


def _summed(batches: Sequence[_Batch]) -> _Batch:
    trees, *sums = zip(*batches, strict=True)
    return _Batch([tree for each in trees for tree in each], *(np.sum(each, axis=0) for each in sums))


def column_of(years: float) -> int:
    return int(np.searchsorted(TIMES, years))


def tried_at_a_split(variables: int) -> int:
    return int(np.ceil(np.sqrt(variables)))


def grow(rows: Floats, time: Floats, died: Floats, rule: str, effort: Effort) -> Forest:
    """Time is counted in whole months, since each distinct time slows the log-rank search."""
    month = np.clip(np.ceil(12 * time), 1, _MONTHS).astype(np.intp)
    dies, rows = died * (time <= MAX_YEARS), np.ascontiguousarray(rows, dtype=np.float32)
    seeds = np.random.SeedSequence(effort.seed).spawn(BATCHES)
    step = f"Growing a forest on {rows.shape[1]} variables, split by {rule}"
    batches = in_parallel(
        partial(_batch, rows, month, dies, rule, effort.trees(_TREES_A_BATCH)), seeds, effort, step
    )
    return Forest(rule, time, died, batches)


def _batch(rows: Floats, month: Indices, dies: Floats, rule: str, size: int, seed: Any) -> _Batch:
    rng, (n, variables) = np.random.default_rng(seed), rows.shape
    # The trace keeps finite the mean of a patient whom every tree drew.
    batch = _Batch([], np.full(n, 1e-9), np.zeros((variables + 1, n)), np.zeros((n, len(TIMES))))
    for _ in range(size):
        drawn = np.bincount(rng.integers(n, size=n), minlength=n)
        tree, out = (
            grow_tree(rows, month, dies, drawn, rule, int(rng.integers(2**31))),
            np.flatnonzero(drawn == 0),
        )
        versions = np.tile(rows[out], (variables + 1, 1, 1))
        for column in range(variables):
            rng.shuffle(versions[column + 1, :, column])
        leaves = tree.splits.apply(versions.reshape(-1, variables)).reshape(variables + 1, -1)
        batch.trees.append(tree)
        batch.left_out[out] += 1
        batch.mortality[:, out] += tree.mortality[leaves]
        batch.risk[out] += tree.risk[leaves[0]]
    return batch


def grow_tree(rows: Floats, month: Indices, dies: Floats, drawn: Indices, rule: str, seed: int) -> Grown:
    """`drawn` is how often the bootstrap drew each patient."""
    deaths_a_month, kept = np.bincount(month - 1, dies, _MONTHS), drawn > 0
    rows, month, dies, drawn = rows[kept], month[kept], dies[kept], drawn[kept]
    settings = {
        "min_samples_leaf": SMALLEST_LEAF,
        "max_features": tried_at_a_split(rows.shape[1]),
        "random_state": seed,
    }
    if rule == LOG_RANK:
        tree = SurvivalTree(low_memory=True, **settings).fit(rows, Surv.from_arrays(dies > 0, month), drawn)
    else:
        # The split with the greatest standardised sum of log-rank scores is the least-squares split on them.
        expected = _hazards(np.zeros_like(month), 1, month, dies, drawn)[0].cumsum()[month - 1]
        tree = DecisionTreeRegressor(**settings).fit(rows, dies - expected, drawn)
    hazards = _hazards(tree.tree_.apply(rows), tree.tree_.node_count, month, dies, drawn)
    risk = 1 - np.cumprod(1 - hazards, axis=1)[:, 2::3]
    return Grown(tree.tree_, hazards.cumsum(axis=1) @ deaths_a_month, risk)


def _hazards(node: Indices, nodes: int, month: Indices, dies: Floats, drawn: Indices) -> Floats:
    """Deaths over patients at risk, shape (nodes, months)."""
    deaths, leaving = (
        np.bincount(node * _MONTHS + month - 1, weight, nodes * _MONTHS).reshape(nodes, _MONTHS)
        for weight in (dies * drawn, drawn)
    )
    return deaths / np.maximum(leaving[:, ::-1].cumsum(axis=1)[:, ::-1], 1)
