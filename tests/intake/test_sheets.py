"""A workbook with the patients on one sheet and their visits on another."""

from datetime import date

from rheumdash.intake import table_xlsx

PATIENTS = {"MRN": ["A", "7"], "Diagnosis": ["AS", "AS"], "Age": [41, 30], "Sex": ["M", "F"]}
DAYS = [date(2026, 1, 10), date(2025, 1, 10), date(2026, 2, 1)]


def workbook(ids, scores=(5, 3, 4), patients=PATIENTS):
    return table_xlsx({"Visits": {"Patient ID": ids, "Date": DAYS, "BASDAI": scores}, "People": patients})


def scores_of(patients):
    return {each["id"]: [visit["basdai"] for visit in each.get("visits", [])] for each in patients.records()}


def test_the_sheets_are_joined_by_id(read_text):
    for ids in (["A", "A", 7], ["A", None, "7"]):
        reading = read_text(workbook(ids))
        assert scores_of(reading.patients) == {"A": [3, 5], "7": [4]}
        assert reading.notes[0] == 'Joined the sheets "People" and "Visits" by "MRN".'


def test_the_id_column_that_matches_is_the_one_used(read_text):
    reading = read_text(workbook(["A", "A", "7"], patients={"id": [1, 2], **PATIENTS}))
    assert scores_of(reading.patients) == {"A": [3, 5], "7": [4]}


def test_a_problem_names_its_sheet(read_text):
    reading = read_text(workbook(["A", "Z", "7"], scores=(55, 3, 4)))
    bad, stray = reading.problems
    assert str(bad).startswith('Row 2 of "Visits" (ID "A"), column "BASDAI"')
    assert str(stray).startswith('Row 3 of "Visits" (ID "Z"): No patient on the sheet "People"')
    assert scores_of(reading.patients) == {"7": [4]}


def test_sheets_of_different_people_are_a_question(read_text):
    data = workbook(["X", "Y", "7"])
    assert "--set sheet=People" in str(read_text(data).questions[0])
    assert scores_of(read_text(data, constants=["sheet=People"]).patients) == {"A": [], "7": []}
