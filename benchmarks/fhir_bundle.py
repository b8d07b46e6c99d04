"""Patients with RA as one FHIR bundle, with an entry for each condition, result and medicine."""

from collections.abc import Iterator
from datetime import date, timedelta

from rheumdash.clinical.codes import BY_LOINC, DISEASES
from rheumdash.clinical.patients import Patients, Record
from tests.intake import fhir_builders as fhir

_LOINC_OF = {
    each.field.name: code
    for code, each in reversed(BY_LOINC.items())
    if each.field.kind == "number" and each.field.unit and code in each.loinc
}
_UNIT_OF = {name: BY_LOINC[code].field.unit for name, code in _LOINC_OF.items()}


def as_bundle(patients: Patients) -> Record:
    return fhir.bundle(*(resource for record in patients.records() for resource in _resources(record)))


def _resources(record: Record) -> Iterator[Record]:
    today, own = date.today(), {"subject": {"reference": f"Patient/{record['id']}"}}
    born = today - timedelta(round(365.25 * record["age"]) + 30)
    yield fhir.patient(id=record["id"], gender=record["sex"], birthDate=str(born))
    for disease in DISEASES:
        if disease.snomed and record.get(disease.name) == disease.value:
            yield fhir.condition(disease.snomed[0], recordedDate=str(today)) | own
    for position, (name, code) in enumerate(_LOINC_OF.items()):
        if name in record:
            taken = today - timedelta((born.toordinal() + position // 8) % 150)
            yield fhir.result(code, record[name], _UNIT_OF[name], effectiveDateTime=str(taken)) | own
    if record.get("prednisolone_mg"):
        dose = fhir.dose(record["prednisolone_mg"], "mg")
        yield fhir.order("Prednisolone", dose, authoredOn=str(today)) | own
