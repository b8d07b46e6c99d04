"""LOINC, SNOMED CT, ICD-10 and UCUM codes for the registry's fields, loaded from `codes.toml`."""

import dataclasses
import math
import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

from rheumdash.clinical.fields import FIELDS, Field, Value

_TABLE: Final = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
DAYS: Final[Mapping[str, float]] = _TABLE["days"]
_IGNORED_IN_A_UNIT: Final = re.compile(r"\{[^{}]*\}|\s")
_INVERSE: Final = re.compile(r"\.([a-z]+)-1$")
_POWER_OF_TEN: Final = re.compile(r"^[x×*]?10[*^e]?(?=\d)")


@dataclass(frozen=True)
class Measurement:
    """How a field is coded as an observation. `codes.toml` explains the attributes."""

    field: Field
    kind: str
    loinc: Sequence[str] = ()
    percent: Sequence[str] = ()
    names: Sequence[str] = ()
    unit_of: Mapping[str, str] = dataclasses.field(default_factory=dict)
    answers: Mapping[str, Value] = dataclasses.field(default_factory=dict)
    ever: bool = False

    @property
    def days(self) -> float:
        return DAYS[self.kind]


@dataclass(frozen=True)
class Disease:
    """The codes of a condition that gives the field `name` its `value`."""

    name: str
    value: Value = True
    snomed: Sequence[str] = ()
    icd10: Sequence[str] = ()
    excepted: Sequence[str] = ()
    names: Sequence[str] = ()
    past: bool = False
    days: float = math.inf
    hint: str = ""

    def has_icd10(self, code: str) -> bool:
        code = plain(code).upper()
        return code.startswith(tuple(self.icd10)) and not code.startswith(tuple(self.excepted))


def plain(name: str) -> str:
    """A name in lower-case letters and digits, less SNOMED CT's closing tag and the word "score"."""
    return re.sub(r"\((disorder|finding|observable entity)\)|\bscore\b|[\W_]", "", name.lower())


def unit_key(unit: str) -> str:
    """A unit's spelling with what does not matter taken out: `x10^9/l`, `10*9/L`, `10*9.L-1` agree."""
    unit = unicodedata.normalize("NFKC", _IGNORED_IN_A_UNIT.sub("", unit)).lower().replace("μ", "u")
    return _POWER_OF_TEN.sub("10*", _INVERSE.sub(r"/\1", unit))


def _spellings() -> dict[str, set[str]]:
    units = {unit for field in FIELDS.values() for unit in field.units}
    return {unit: {unit_key(text) for text in (unit, *_TABLE["units"].get(unit, ()))} for unit in units}


_SPELLINGS: Final = _spellings()


def units_spelled(field: Field, spelling: str) -> list[str]:
    """The field's units that a spelling can mean: none, one, or both kinds of mg/dL for urea."""
    key = unit_key(spelling)
    return [unit for unit in field.units if key in _SPELLINGS[unit]]


def _with_assumed(entry: dict[str, Any], system: str) -> dict[str, Any]:
    rest = {key: value for key, value in entry.items() if key != f"{system}_assumed"}
    return {**rest, system: (*entry.get(system, ()), *entry.get(f"{system}_assumed", ()))}


def _prefixes(listed: Sequence[str]) -> Iterator[str]:
    for prefix in listed:
        first, _, last = prefix.partition("-")
        yield from (
            (f"{first[0]}{n:02}" for n in range(int(first[1:]), int(last[1:]) + 1)) if last else [first]
        )


def _disease(name: str, entry: dict[str, Any], value: Value = True, label: str = "") -> Disease:
    entry = _with_assumed(entry, "snomed")
    entry["icd10"] = tuple(_prefixes(entry.get("icd10", ())))
    entry["excepted"] = tuple(entry.pop("except", ()))
    entry["names"] = (*entry.get("names", ()), *([plain(label)] if label else ()))
    return Disease(name, value, **entry)


def _diseases() -> Iterator[Disease]:
    for name, entry in _TABLE["conditions"].items():
        field = FIELDS[name]
        if field.kind == "choice":
            for choice, codes in entry.items():
                yield _disease(name, codes, choice, field.choices[choice] if field.required else "")
        else:
            yield _disease(name, entry, label=field.label)


MEASUREMENTS: Final = tuple(
    Measurement(FIELDS[name], **_with_assumed(entry, "loinc")) for name, entry in _TABLE["results"].items()
)
BY_LOINC: Final = {code: each for each in MEASUREMENTS for code in (*each.loinc, *each.percent)}
BY_NAME: Final = {name: each for each in MEASUREMENTS for name in each.names}
DISEASES: Final = tuple(_diseases())
ALWAYS_SERIOUS: Final = _disease("serious_infection_3y", _TABLE["infections"]["always"])
SERIOUS_IF_ADMITTED: Final = _disease("serious_infection_3y", _TABLE["infections"]["if_admitted"])
