"""The format version that saved patients carry: a key of each JSON object, or a table's last column."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Final

import numpy as np

from rheumdash.intake.cells import Table, cell_of
from rheumdash.intake.limits import IntakeError
from rheumdash.intake.text import is_unknown, quoted, squash, text_of

VERSION_KEY: Final = "format_version"
# Raise it when a field's name comes to mean something else. A file with no version is read as 1.
PATIENT_FORMAT: Final = 1


def names_version(header: str) -> bool:
    return squash(header) == squash(VERSION_KEY)


def check_versions(stated: Iterable[Any]) -> None:
    for cell in map(cell_of, stated):
        version = text_of(cell)
        # A spreadsheet may have saved 1 as 1.0 or 1,00.
        whole, _, fraction = version.replace(",", ".").partition(".")
        if not is_unknown(cell) and (whole != str(PATIENT_FORMAT) or fraction.strip("0")):
            raise IntakeError(
                f"The file has format version {quoted(version)}; this release reads {PATIENT_FORMAT}. "
                f"Update RheumDash or, if another program wrote the file, remove its {VERSION_KEY}."
            )


def without_version(table: Table) -> Table:
    """The patients' own columns, if this release can read them."""
    columns = dict(table.columns)
    for header in filter(names_version, table.columns):
        # In a broken row the cell may hold its neighbour's value, which is that row's problem alone.
        sound = np.delete(np.arange(len(table)), list(table.broken))
        check_versions(columns.pop(header).take(sound).distinct)
    return replace(table, columns=columns)
