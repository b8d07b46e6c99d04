"""The examples in docs/files.md."""

import re
from pathlib import Path

from rheumdash.intake import ColumnMapping

MANUAL = (Path(__file__).parents[2] / "docs" / "files.md").read_text(encoding="utf-8")
TABLE, PATIENT, MAPPING, SCRIPT = re.findall(r"```\w+\n(.*?)```", MANUAL, re.DOTALL)


def test_the_sample_files_are_read(read_text):
    (record,) = read_text(TABLE).patients.records()
    assert (record["id"], record["age"], record["crp_mg_l"], record["prednisolone_mg"]) == (
        "007",
        65,
        2.5,
        7.5,
    )
    assert read_text(PATIENT).patients.visits["basdai"] == 4.5
    assert ColumnMapping.from_json(MAPPING).columns["CRP"].unit == "mg/dL"


def test_the_script_runs():
    names = {}
    exec(SCRIPT, names)
    assert len(names["reading"].patients) == 1


def test_the_options_are_accepted():
    columns, constants = re.findall(r"`--column '(.*?)'`", MANUAL), re.findall(r"`--set (.*?)`", MANUAL)
    mapping = ColumnMapping().with_options(columns, constants)
    assert (len(mapping.columns), len(mapping.constants), len(mapping.settings)) == (5, 3, 2)


def test_a_code_for_unknown_works_in_any_column(read_column):
    for header, field in (("ESR", "esr_mm_h"), ("Diabetes", "diabetes"), ("Date", "visit_date")):
        reading = read_column(header, "999", option=f"{field}:999=unknown")
        assert reading.patients.records() == [{"diagnosis": "ra", "age": 50, "sex": "female"}]
