"""What every command does: read a file of patients, write a result, and say a message."""

import argparse
import contextlib
import sys
from collections.abc import Iterable
from pathlib import Path

from rheumdash import api, intake
from rheumdash.clinical.patients import Patients
from rheumdash.models.options import UNITED_STATES, Setting

_MOST_MESSAGES = 200


def say(*messages: object) -> None:
    for message in messages[:_MOST_MESSAGES]:
        print(message, file=sys.stderr)
    if len(messages) > _MOST_MESSAGES:
        print(f"... and {len(messages) - _MOST_MESSAGES:,} more.", file=sys.stderr)


def read_patients(args: argparse.Namespace) -> tuple[Patients, int]:
    """The file's usable patients, and the exit code that its problems call for."""
    out = getattr(args, "out", None)
    if out and out.exists() and out.samefile(args.file):
        raise ValueError(f"{out} is the file being read. Give another name to --out.")
    saved = (
        intake.ColumnMapping.from_json(args.mapping.read_bytes()) if args.mapping else intake.ColumnMapping()
    )
    reading = api.read(args.file, mapping=saved.with_options(args.column, args.set))
    say(*reading.notes)
    faults = [*reading.questions, *reading.problems]
    if not len(reading.patients):
        raise ValueError("\n".join(["No patient was scored.", *map(str, faults[:_MOST_MESSAGES])]))
    say(*faults)
    return reading.patients, int(bool(reading.problems))


def setting_of(args: argparse.Namespace) -> Setting:
    named = UNITED_STATES if args.setting == "united-states" else Setting()
    return named if args.local_rate is None else Setting(args.local_rate / 100, named.case_mix)


def write(pieces: Iterable[bytes], out: Path | None) -> None:
    """The first piece is made before the file is opened, so a failure leaves an earlier file as it was."""
    rest = iter(pieces)
    first = next(rest)
    with out.open("wb") if out else contextlib.nullcontext(sys.stdout.buffer) as stream:
        stream.write(first)
        stream.writelines(rest)
        stream.flush()
