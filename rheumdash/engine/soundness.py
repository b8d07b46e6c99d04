"""Checks that stored arrays describe a model, so that a bad file cannot hang or overrun the engine."""

import numpy as np

from rheumdash.engine.predictor import Scorer
from rheumdash.engine.trees import Trees

_MOST_DEPTH = 200


def check(scorer: Scorer) -> None:
    """Raises ValueError, with the reason."""
    sizes = np.diff(scorer.bounds)
    if not len(sizes) or scorer.bounds[0] != 0 or sizes.min() < 1:
        raise ValueError("a model's parts are out of order")
    if isinstance(scorer, Trees):
        _check_trees(scorer)
    elif not scorer.knots.shape == scorer.heights.shape == (scorer.bounds[-1],):
        raise ValueError("a model's curves are incomplete")


def _check_trees(trees: Trees) -> None:
    arrays = trees.feature, trees.threshold, trees.left, trees.right, trees.value
    if any(array.shape != (trees.bounds[-1],) for array in arrays) or trees.feature.min() < 0:
        raise ValueError("a model's trees are incomplete")
    splits = np.flatnonzero((trees.left >= 0) | (trees.right >= 0))
    tree = np.searchsorted(trees.bounds, splits, "right") - 1
    children = np.array([trees.left[splits], trees.right[splits]]) + trees.bounds[tree]
    in_order = (children > splits) & (children < trees.bounds[tree + 1])
    if not in_order.all() or np.bincount(children.ravel(), minlength=1).max() > 1:
        raise ValueError("a model's trees have branches that lead astray")
    parent = np.full(trees.bounds[-1], -1)
    parent[children] = splits
    level = splits
    for _ in range(_MOST_DEPTH):
        level = parent[level]
        if not len(level := level[level >= 0]):
            return
    raise ValueError(f"a tree is more than {_MOST_DEPTH} levels deep")
