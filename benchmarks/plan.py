"""What one run of the benchmark works with."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from time import perf_counter

from benchmarks.table import MEGABYTE, Figures

_BYTES_A_UNIT_OF_RSS = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Plan:
    folder: Path
    seed: int
    quick: bool

    def file(self, kind: str, size: int, form: str = "csv") -> Path:
        """One of the files that `benchmarks.lists` draws."""
        return self.folder / f"{kind}-{size}.{form}"

    def draw(self, *files: Path) -> None:
        """In another process, because a child's peak memory starts from its parent's."""
        if missing := [file for file in dict.fromkeys(files) if not file.exists()]:
            run("benchmarks.lists", self.seed, *missing)


def run(*words: object) -> Figures:
    """Seconds and peak megabytes of a module's process. `benchmarks.library` prints its own seconds."""
    started = perf_counter()
    with TemporaryFile("w+") as printed, TemporaryFile("w+") as messages:
        process = subprocess.Popen([sys.executable, "-m", *map(str, words)], stdout=printed, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        figures = {"seconds": perf_counter() - started}
        printed.seek(0)
        messages.seek(0)
        if status:
            raise RuntimeError(f"{' '.join(map(str, words))} failed:\n{messages.read()}")
        if words[0] == "benchmarks.library":
            figures["seconds"] = float(printed.read())
        return figures | {"megabytes": usage.ru_maxrss * _BYTES_A_UNIT_OF_RSS / MEGABYTE}
