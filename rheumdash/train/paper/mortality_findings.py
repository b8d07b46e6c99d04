"""The tables and figures of Lezcano-Valverde 2017 that concern the forests, and where the recipe departs."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from rheumdash.clinical.derive import derive
from rheumdash.engine.arrays import Floats
from rheumdash.engine.findings import AnyFigure, Bars, Departure, Estimates, Findings, Line, Lines, Table
from rheumdash.evaluate import effects
from rheumdash.models.features import SHOWN_AS, matrix
from rheumdash.models.mortality import HEADLINE_YEARS
from rheumdash.simulate.mortality import pearl_like
from rheumdash.train.describe import as_input
from rheumdash.train.learner import Effort
from rheumdash.train.paper import mortality_groups
from rheumdash.train.paper.mortality_forest import BATCHES, MOST_DRAWN, TIMES, column_of, tried_at_a_split
from rheumdash.train.paper.mortality_groups import Followed
from rheumdash.train.paper.mortality_measures import integrated_brier
from rheumdash.train.paper.mortality_models import CANDIDATES, MOST_MISSING, Model, Study
from rheumdash.train.preparing import filled

_PARTIAL_ROWS = 200


def findings(
    study: Study, rivals: Sequence[Model], final: Model, cuts: Floats, gap: Floats, effort: Effort
) -> Findings:
    models = {
        "Final": final,
        "Reduced": study.reduced(final, effort.part(0, 0.3)),
        "Expanded": study.expanded(final, effort.part(0.3, 0.7)),
    }
    rules = {model.forest.rule.capitalize(): model for model in rivals}
    effort.progress(0.7, "Measuring the forests")
    patients, pearl = study.run.patients, derive(pearl_like(np.random.default_rng([effort.seed, 1])))
    rows = filled(final.imputer, matrix(pearl, final.sample.features))
    inside = Followed.training(patients, *final.forest.out_of_bag, study.years)
    outside = Followed.pearl(
        pearl,
        final.forest.mean(rows, lambda tree: tree.mortality),
        final.forest.mean(rows, lambda tree: tree.risk),
        study.years,
    )
    figures = [
        _variables(study, rivals[0], final),
        _compared("Splitting rules", "The rule with the lower error is kept.", rules, inside.horizons),
        _growth(rules),
        _compared("Reduced and expanded models", _SENSITIVITY, models, inside.horizons),
        *(_importance(name, model) for name, model in models.items()),
        *mortality_groups.figures(inside, cuts),
        *mortality_groups.figures(outside, cuts),
    ]
    effort.progress(0.85, "Drawing the partial plots")
    figures += _partial_plots(final, effort)
    measures = [*inside.headlines(effort), *outside.headlines(effort)]
    return Findings(measures, figures, _departures(len(final.forest.trees), gap))


_SENSITIVITY = (
    "The reduced model leaves out variables with under 1% of the greatest importance, and the expanded one adds "
    "those that were too often missing. With nothing to leave out or add, it is the final model."
)


def _variables(study: Study, first: Model, final: Model) -> Table:
    def fate(name: str) -> str:
        if name in final.variables:
            return "In the final model"
        if study.missing(name) == 1:
            return "Left out: not recorded"
        if study.missing(name) > MOST_MISSING:
            return f"Left out: missing in over {MOST_MISSING:.0%}"
        return "Left out: negative importance" if name in first.variables else "Left out: does not vary"

    patients = study.run.patients
    deaths, years = patients["died"].sum(), patients["followup_years"].sum()
    return Table(
        section="cohort",
        title="The paper's variables",
        note=f"{len(patients):,} patients, with {deaths:,.0f} deaths in {years:,.0f} patient-years.",
        columns=["Variable", "Missing", "Use"],
        rows=[[SHOWN_AS[name].label, f"{study.missing(name):.0%}", fate(name)] for name in CANDIDATES],
    )


def _compared(title: str, note: str, models: Mapping[str, Model], horizons: Sequence[int]) -> Table:
    def column(model: Model) -> list[str]:
        forest, variables = model.forest, len(model.variables)
        brier = partial(integrated_brier, forest.time, forest.died, forest.out_of_bag[1], TIMES)
        return [
            str(variables),
            str(tried_at_a_split(variables)),
            f"{np.mean([tree.splits.n_leaves for tree in forest.trees]):.0f}",
            f"{forest.error:.3f} ({forest.spreads()[0]:.3f})",
            *(mortality_groups.shown(brier(until), ".3f") for until in (*horizons, TIMES[-1])),
        ]

    labels = [
        "Variables",
        "Tried at each split",
        "Leaves a tree",
        "Out-of-bag error (SD)",
        *(f"Integrated Brier score to year {year}" for year in horizons),
        "Integrated Brier score overall",
    ]
    return Table(
        section="choices",
        title=title,
        note=f"{note} The error is one minus the C index; its SD is between the forest's {BATCHES} batches.",
        columns=["Measure", *models],
        rows=[list(row) for row in zip(labels, *map(column, models.values()), strict=True)],
    )


def _growth(rules: Mapping[str, Model]) -> Lines:
    return Lines(
        section="choices",
        title="Error by number of trees",
        note="There are enough trees where the line is flat.",
        x_label="Trees",
        y_label="Out-of-bag error",
        lines=[Line(name, *model.forest.errors_as_it_grows()) for name, model in rules.items()],
    )


def _importance(name: str, model: Model) -> Bars:
    order = np.argsort(-model.forest.importance)
    values, spread = model.forest.importance[order], model.forest.spreads()[1][order]
    relative = [f" ({value / values[0]:.0%})" if value > 0 else "" for value in values]
    return Bars(
        section="explanation",
        title="Variable importance",
        variant=f"{name} model",
        note="With each one's share of the greatest, and whiskers of one SD between batches of trees.",
        label="Rise in out-of-bag error when shuffled",
        categories=[
            SHOWN_AS[model.variables[at]].label + share for at, share in zip(order, relative, strict=True)
        ],
        series=[
            Estimates("Importance", values.tolist(), (values - spread).tolist(), (values + spread).tolist())
        ],
    )


def _partial_plots(model: Model, effort: Effort) -> list[AnyFigure]:
    rows, features = model.sample.rows, model.sample.features
    some = np.random.default_rng(effort.seed).permutation(rows)[:_PARTIAL_ROWS]

    def mean_risk(column: int, values: Floats) -> Floats:
        varied = np.tile(some, (len(values), 1))
        varied[:, column] = np.repeat(features[column].encode(values), len(some))
        risk = model.forest.mean(varied, lambda tree: tree.risk[:, column_of(HEADLINE_YEARS)])
        return risk.reshape(len(values), -1).mean(axis=1)

    return [
        effects.partial_dependence(
            as_input(features[at], rows[:, at]), partial(mean_risk, at), "Death within five years"
        )
        for at in np.argsort(-model.forest.importance)
    ]


def _departures(trees: int, gap: Floats) -> list[Departure]:
    return [
        Departure(
            "Log-rank score split",
            "randomForestSRC works the scores out afresh in every node.",
            "scikit-survival lacks this rule. A regression tree splits on scores worked out once for each tree.",
        ),
        Departure(
            "Repeats",
            "Each forest of 1,000 trees is grown 100 times, for a mean and an SD.",
            f"Each forest of {trees:,} trees is grown once, in {BATCHES} batches that give the SD.",
        ),
        Departure(
            "Trees",
            "Exact times, and a bootstrap sample of everybody with at least three in a leaf.",
            f"Times in whole months, up to ten years. A tree draws at most {MOST_DRAWN:,} patients, and a leaf "
            "holds at least three different ones.",
        ),
        Departure(
            "Missing values",
            "The forest imputes them iteratively, from patients in the same leaf.",
            "Regression on the known variables, without the outcome, since a bundle may hold no patients.",
        ),
        Departure(
            "Variables",
            "Age at diagnosis; median ESR and HAQ and any biologic in the first two years; being Spanish.",
            "Age, ESR, HAQ and b/tsDMARD use as recorded when follow-up starts; being a foreign national.",
        ),
        Departure(
            "Survival tree",
            "rpart with its defaults, which gave five groups.",
            "A log-rank tree on yearly survival, with up to five groups of at least 5% of patients each.",
        ),
        Departure(
            "Sensitivity and specificity",
            "The survivalROC package.",
            "Inverse probability of censoring weights, as in scikit-survival's time-dependent AUC.",
        ),
        Departure(
            "Partial plots", "Predicted ensemble mortality.", "Predicted risk of death within five years."
        ),
        Departure(
            "Validation",
            "280 real patients of the PEARL register.",
            "280 patients simulated from PEARL's baseline table. It shows the step, and validates nothing.",
        ),
        Departure(
            "A patient's own curve",
            "The mean of the trees' curves.",
            "The forest's five-year risk, spread over the years by one shared shape. At five years the two differ "
            f"by {100 * gap.mean():.1f} percentage points on average, and {100 * gap.max():.1f} at most.",
        ),
    ]
