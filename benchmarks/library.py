"""Prints the seconds of a library call: `python -m benchmarks.library CALL FILE`.

Another patient has been scored first, so the models are loaded. Each side imports only its own libraries.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

from benchmarks.table import medians

_SAMPLE = Path(__file__).parents[1] / "sample_patients" / "ra_older_on_steroids.json"
_PATIENCE = 5


def _seconds(call: Callable[[], object]) -> float:
    started = perf_counter()
    call()
    return perf_counter() - started


def _each_patient(explain: Callable[[int], object], patients: int) -> float:
    """The first patient loads the model, and is not counted."""
    explain(0)
    return medians(lambda turn: {"": _seconds(lambda: explain(turn + 1))}, patients - 1, _PATIENCE)[""]


def _plain_survival(file: Path) -> float:
    from benchmarks.plain import features, score

    rows = features.read(file)
    return _each_patient(lambda row: score.predict(rows.iloc[[row]], True, ["mortality"]), len(rows))


def _ours(call: str, file: Path) -> float:
    import rheumdash

    if call == "survival":
        patients = rheumdash.read(file).patients
        return _each_patient(
            lambda row: rheumdash.predict(patients.take([row]), models=["mortality"], explain=True),
            len(patients),
        )
    calls = {
        "read": rheumdash.read,
        "predict": rheumdash.predict,
        "predict_table": rheumdash.predict_table,
        "report": rheumdash.report,
        "validate": lambda cohort: rheumdash.validate("infection", cohort),
        "train_model": lambda cohort: rheumdash.train_model("infection", cohort, file.with_suffix("")),
    }
    calls[call if call in ("predict_table", "report") else "predict"](_SAMPLE)
    return _seconds(lambda: calls[call](file))


if __name__ == "__main__":
    call, name = sys.argv[1:]
    print(_plain_survival(Path(name)) if call == "plain_survival" else _ours(call, Path(name)))
