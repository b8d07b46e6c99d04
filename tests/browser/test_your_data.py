import io
from dataclasses import replace

import numpy as np
from playwright.sync_api import expect
from pypdf import PdfReader

import rheumdash
from rheumdash import intake

LOCAL = "recalibrated on a local cohort of 1,500 patients"


def registry():
    """Patients of the visitor's own, with a third of the infections that the model expects."""
    patients = rheumdash.simulate_cohort("infection", 1500, 9)
    kept = np.random.default_rng(0).random(1500) < 1 / 3
    ids = np.array([f"p{row}" for row in range(1500)], dtype=object)
    return intake.write_csv(replace(patients.with_columns(infection=patients["infection"] * kept), ids=ids))


def load_model(user, name, content):
    if not (box := user.page.locator(".st-key-model_drop input")).count():
        user.page.get_by_role("button", name="Load a model").click()
    box.set_input_files({"name": name, "mimeType": "application/zip", "buffer": content})
    user.settle()


def test_a_recalibrated_model_serves_its_visitor_alone_and_can_be_loaded_again(visit):
    user = visit("clinic-list")
    listed_before = user.download("Export to CSV")
    user.go("Your data")
    expect(user.answer).to_contain_text("simulated patients")
    user.upload("registry.csv", registry())
    expect(user.answer).to_contain_text("Of 1,500 patients")
    expect(user.main).to_contain_text("too high for these patients")
    user.press("Recalibration", "tab")
    user.press("Recalibrate")
    user.press("Use this model")
    model = user.download("Download this model")

    user.go("Drug choice")
    expect(user.main).to_contain_text(LOCAL)
    own_answer = user.answer.inner_text()
    pages = PdfReader(io.BytesIO(user.download("PDF for the record"))).pages
    assert LOCAL in " ".join(" ".join(page.extract_text() for page in pages).split())
    user.go("Clinic list")
    expect(user.main).to_contain_text(LOCAL)
    assert user.download("Export to CSV") != listed_before

    other = visit("drug-choice")
    shipped_answer = other.answer.inner_text()
    assert shipped_answer != own_answer
    expect(other.main).not_to_contain_text("recalibrated")
    other.go("Your data")
    load_model(other, "cut.zip", model[:-200])
    expect(other.page.get_by_role("alert")).to_contain_text("cut.zip cannot be used")
    load_model(other, "whole.zip", model)
    other.go("Drug choice")
    expect(other.answer).to_have_text(own_answer)

    user.go("Your data")
    user.press("Back to the shipped models")
    user.go("Drug choice")
    expect(user.answer).to_have_text(shipped_answer)


def test_training_outlasts_a_change_of_page_and_can_be_cancelled(visit):
    user = visit("your-data")
    user.press("Training", "tab")
    user.page.get_by_text("The paper's method").click()
    user.settle()
    user.press("Train")
    user.go("Patient")
    user.go("Your data")
    expect(user.main).to_contain_text("Training (Serious infection)")
    user.press("Cancel")
    user.press("Training", "tab")
    expect(user.main).to_contain_text("Cancelled. Nothing was changed.")
    expect(user.page.get_by_role("button", name="Train", exact=True)).to_be_enabled()
