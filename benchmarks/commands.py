"""Times the command and the library, each in a process of its own."""

from pathlib import Path

from benchmarks import table
from benchmarks.plan import Plan, run
from benchmarks.table import Row, medians

_PREDICT = {"ours": ("rheumdash", "predict"), "plain": ("benchmarks.plain",)}
# A process that has taken this many seconds is not run again.
_PATIENCE = 1.5

# What is timed; the kind, usual size and form of its file; and the words that run it. OUT is a new name.
_FEATURES = [
    ("`predict`, CSV to CSV", "clinic", 10_000, "csv", "rheumdash predict FILE --out OUT.csv"),
    ("`predict`, CSV to JSON", "clinic", 1000, "csv", "rheumdash predict FILE --out OUT.json"),
    ("`predict`, CSV to Excel", "clinic", 1000, "csv", "rheumdash predict FILE --out OUT.xlsx"),
    ("`predict`, Excel to CSV", "clinic", 1000, "xlsx", "rheumdash predict FILE --out OUT.csv"),
    ("`predict`, FHIR to CSV", "ra", 1000, "fhir", "rheumdash predict FILE --out OUT.csv"),
    ("`predict --explain`", "clinic", 100, "csv", "rheumdash predict FILE --explain --out OUT.json"),
    ("`report`", "history", 6, "json", "rheumdash report FILE --out OUT.pdf"),
    ("`validate`", "cohort", 1000, "csv", "rheumdash validate infection FILE"),
    ("`train`", "cohort", 1000, "csv", "rheumdash train infection FILE --out OUT"),
    ("`read()`, CSV", "clinic", 1000, "csv", "benchmarks.library read FILE"),
    ("`predict()`", "clinic", 1000, "csv", "benchmarks.library predict FILE"),
    ("`predict_table()`", "clinic", 10_000, "csv", "benchmarks.library predict_table FILE"),
    ("`report()`", "history", 6, "json", "benchmarks.library report FILE"),
    ("`validate()`", "cohort", 1000, "csv", "benchmarks.library validate FILE"),
    ("`train_model()`", "cohort", 1000, "csv", "benchmarks.library train_model FILE"),
]


def predict(plan: Plan) -> str:
    many = 100 if plan.quick else 10_000
    one, few, long = plan.file("whole", 1), plan.file("ra", 30), plan.file("ra", many)
    plan.draw(one, few, long)

    def both(action: str, file: Path, form: str, *options: str) -> Row:
        words = (file, *options, "--out", plan.folder / f"results.{form}")
        sides = medians(
            lambda _: {side: run(*command, *words)["seconds"] for side, command in _PREDICT.items()},
            1 if plan.quick else 3,
        )
        return Row(action, **sides, times_as_fast=2.5)

    curves = (run("benchmarks.library", call, few)["seconds"] for call in ("survival", "plain_survival"))
    return table.against_targets(
        [
            Row("Survival curve with its explanation", *curves, times_as_fast=500),
            both(f"`predict`, infection, {many:,} patients", long, "csv", "--models", "infection"),
            both("`predict`, one patient", one, "json"),
            both("`predict --explain`, one patient", one, "json", "--explain"),
        ]
    )


def features(plan: Plan) -> str:
    """A quick run times the usual size alone."""
    scales = (1,) if plan.quick else (1, 10)
    plan.draw(*(plan.file(kind, size * by, form) for _, kind, size, form, _ in _FEATURES for by in scales))
    rows = []
    for action, kind, size, form, line in _FEATURES:
        usual, *larger = (_timed(line, plan.file(kind, size * by, form)) for by in scales)
        tenfold = larger[0] if larger else {}
        rows.append(
            [action, sized(kind, size), usual["seconds"], *map(tenfold.get, ("seconds", "megabytes"))]
        )
    return table.markdown(["Seconds", "Usual size", "At that size", "At ten times it", "Its peak MB"], rows)


def sized(kind: str, size: int) -> str:
    return f"{size:,} {'visits' if kind == 'history' else 'patients'}"


def _timed(line: str, file: Path) -> table.Figures:
    out = str(file.with_name("results"))
    words = [file if word == "FILE" else word.replace("OUT", out) for word in line.split()]
    return medians(lambda _: run(*words), 3, _PATIENCE)
